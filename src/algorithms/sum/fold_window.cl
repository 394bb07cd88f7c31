// The fold for floating-point terms: a work-item adds them without any error in a few doubles, its window.
//
// A level of the window is a double that starts at 1.5 * 2^k, and never leaves that binade. Adding a term to
// it keeps the term's bits down to 2^(k - 52), and two subtractions give the exact rest, which goes to the
// next level. The window sits just above the largest recent term. Bits that fall through it, and terms too
// large for it, go to the accumulator, so the data decides only the speed.
#include "lanes.cl"
#include "tile.cl"

// A product of wide operands is two terms: the rounded one, and its error, which starts a level lower.
#define LEVELS (DEPTH + SPLIT_PRODUCTS)

// A level is emptied after 2^CAPACITY_BITS terms, and holds LEVEL_BITS bits of each.
#define CAPACITY_BITS 9
#define LEVEL_BITS (51 - CAPACITY_BITS)
#define TILES_PER_ROUND ((1 << CAPACITY_BITS) / (STEPS << SPLIT_PRODUCTS))

// Terms may grow by SLACK_BITS before the window has to move.
#define LARGEST_SIZE (((2046 - CAPACITY_BITS - SLACK_BITS - 2) << 20) - 1)

typedef struct {
    Reals levels[LEVELS];
    int top_field; // the exponent field of level 0
    uint limit;    // the largest size of a term that fits
} Window;

INLINE double level_start(int top_field, int level) {
    return as_double((long)(top_field - level * LEVEL_BITS) << 52 | 1L << 51);
}

INLINE void place_window(Window* window, uint largest) {
    const int lowest_top = 1 + (LEVELS - 1) * LEVEL_BITS;
    window->top_field = max((int)(largest >> 20) + 1 + SLACK_BITS + CAPACITY_BITS + 2, lowest_top);
    window->limit = min(((window->top_field - CAPACITY_BITS - 2) << 20) - 1, LARGEST_SIZE);
#pragma unroll
    for (int level = 0; level < LEVELS; ++level) {
        window->levels[level] = level_start(window->top_field, level);
    }
}

// Within one binade, the difference of two doubles' bits is their difference in units of the last place.
INLINE void empty_window(const Window* window, Words words) {
#pragma unroll
    for (int level = 0; level < LEVELS; ++level) {
        const Longs units = AS_LONGS(window->levels[level]) - as_long(level_start(window->top_field, level));
        deposit_long(words, SUM_OF_LANES(units), window->top_field - level * LEVEL_BITS - 1075);
    }
}

// Returns the bits that lie below the window.
INLINE Reals add_to_window(Window* window, int first_level, Reals term) {
#pragma unroll
    for (int level = first_level; level < first_level + DEPTH; ++level) {
        const Reals sum = window->levels[level] + term;
        term -= sum - window->levels[level];
        window->levels[level] = sum;
    }
    return term;
}

INLINE void deposit_double(Words words, double value) {
    const Number number = to_number(as_ulong(value), 8, FLOATING);
    deposit(words, number.negative, number.magnitude, number.exponent);
}

// Terms 0 to STEPS - 1 are elements or rounded products, and the rest are the products' errors.
#define TERMS (STEPS << SPLIT_PRODUCTS)

INLINE void load_terms(Reals* terms, BOUND_PARAMETERS, ulong start) {
#if PREFETCH_BYTES
#define PREFETCH_FROM(input) prefetch_later_tile(input + start, sizeof *input)
    FOR_STREAMED_ARRAYS(PREFETCH_FROM);
#endif
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
        const Reals a = REALS_AT(X_AT, RUN_AT(start, step));
#ifdef Y_BITS
        const Reals b = REALS_AT(Y_AT, RUN_AT(start, step));
        terms[step] = a * b;
#if SPLIT_PRODUCTS
        terms[STEPS + step] = fma(a, b, -terms[step]);
        // A tiny product's error underflows. As a NaN, it sends its tile the slow way.
        const Truths tiny = (terms[step] < 0x1p-960) & (terms[step] > -0x1p-960) & (a != 0) & (b != 0);
        terms[step] = tiny ? (Reals)as_double(-1L) : terms[step];
#endif
#else
        terms[step] = a;
#endif
    }
}

INLINE void add_terms(Window* window, Words words, Reals* terms) {
    Truths fell_through = 0;
#pragma unroll
    for (int term = 0; term < TERMS; ++term) {
        terms[term] = add_to_window(window, term / STEPS, terms[term]);
        fell_through |= terms[term] != 0;
    }
    if (ANY(fell_through)) {
#pragma unroll
        for (int term = 0; term < TERMS; ++term) {
            if (ANY(terms[term] != 0)) {
                FOR_EACH_LANE(deposit_double, words, terms[term]);
            }
        }
    }
}

INLINE uint fold_tiles(Words words, BOUND_PARAMETERS, ulong start, uint tiles) {
    uint not_finite = 0;
    Window window;
    place_window(&window, 0);
    Sizes largest_of_round = 0;
    for (uint tile = 0; tile < tiles; ++tile, start += TILE) {
        Reals terms[TERMS];
        load_terms(terms, BOUND, start);
        Sizes sizes = 0;
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            sizes = max(sizes, SIZES_OF(terms[step]));
        }

        const bool round_is_over = tile % TILES_PER_ROUND == 0;
        bool too_large = false;
        if (round_is_over || ANY_ABOVE(sizes, window.limit)) {
            too_large = ANY_ABOVE(sizes, LARGEST_SIZE);
            empty_window(&window, words);
            place_window(&window, max(LARGEST(largest_of_round), too_large ? 0 : LARGEST(sizes)));
            largest_of_round = round_is_over ? 0 : largest_of_round;
        }
        if (too_large) {
            not_finite |= deposit_tile(words, BOUND, start);
        } else {
            largest_of_round = max(largest_of_round, sizes);
            add_terms(&window, words, terms);
        }
        rejoin_warp();
    }
    empty_window(&window, words);
    return not_finite;
}
