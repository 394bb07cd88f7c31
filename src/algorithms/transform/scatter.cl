// output[indexes_at(i)] = input_at(i).
#include "../common/tile.cl"

#define BATCH (SERIAL ? 1 : ITEMS)

GROUP_KERNEL void scatter(BOUND_FROM_HOST, ulong count, __global ELEMENT* output, ulong output_offset,
                          ulong output_size) {
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    for (uint start = item_id(); start < tile.size; start += BATCH * GROUP_SIZE) {
        ulong places[BATCH];
        ELEMENT elements[BATCH];
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            const ulong i =
                tile.first + (start + k * GROUP_SIZE < tile.size ? start + k * GROUP_SIZE : start);
            places[k] = indexes_at(i);
            elements[k] = input_at(i);
        }
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            if (places[k] >= output_size) {
                REPORT_FAULT(INDEX_FAULT, places[k], output_size);
            } else if (start + k * GROUP_SIZE < tile.size) {
                output[output_offset + places[k]] = elements[k];
            }
        }
    }
    REPORT_STRAY_READS();
}
