// Random numbers on the device. Each is a function of a seed and an index, so there is no state to keep:
//
//     uint   random_bits(ulong seed, ulong index)
//     ulong  random_below(ulong seed, ulong index, ulong end)
//     float  random_uniform(ulong seed, ulong index)             from 0 up to, and without, 1
//     float  random_normal(ulong seed, ulong index)              mean 0, deviation 1
//     double random_uniform_double(...), random_normal_double(...)
//     uint4  philox(uint4 counter, uint2 key)                    Philox4x32-10, which they all come from
//
// An expression can call them as they are.
#pragma once

#include <string>

namespace cleat {

/// Their OpenCL C, for a kernel of your own. Put it before the program's source.
std::string random_functions();

} // namespace cleat
