// One epoch of batch training. The host defines the shape of the search: see tuning.hpp.
//
// Rows and units are stored as `quads` float4 each. NaN is a missing value. Rows are padded with NaN, and
// units with 0.

#define NO_UNIT UINT_MAX

#if TENSOR_SEARCH
#include "search_tensors.cl"
#else
#include "search_vectors.cl"
#endif

#include "pack.cl"
#include "refine.cl"
#include "smooth.cl"
#include "tally.cl"

#if SCREEN_TILE
#include "screen.cl"
#endif
