// Tells each tile the total of all tiles before it, through the CHAIN. A kernel named `sweep` has the
// CHAIN_PARAMETERS, a local `ticket` and CHAIN_CELLS local `cells`, and its whole group calls, in this order:
//
//     claim_tile()     which tile is this group's
//     offer_runs()     takes the total of each run; up_to_item() and total_of_first() then work on `cells`
//     before_tile()    the total of the earlier tiles
//
// Unless LOOK_BACK is set, a kernel named `summarize` has stored the total of each tile.
#pragma once

#include "prefetch.cl"

#define CHAIN_CELLS (2 * GROUP_SIZE)

#if LOOK_BACK
#include "chain_look_back.cl"
#else
#include "chain_passes.cl"
#endif
