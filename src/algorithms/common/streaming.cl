// STORE(target, value) writes a result. With STREAMING it goes past a CPU's caches, where the compiler can do
// that, which spares reading each line before it is overwritten.
#pragma once

#if STREAMING && __clang_major__ >= 4
#define STORE(target, value) __builtin_nontemporal_store(value, target)
#else
#define STORE(target, value) (*(target) = (value))
#endif
