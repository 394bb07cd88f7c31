// What the host and the kernels agree on. This file is both C++ and OpenCL C.
//
// The rules use integers only, and no outcome depends on which ant moves first. So a seed gives the same
// state on every device.
#pragma once

#ifdef __cplusplus
namespace cleat::ants {
#endif

/// A cell of ground is one byte: a wall, the nest, or open ground with up to `full_food` crumbs on it.
enum Ground { open_ground = 0, full_food = 0x3f, nest = 0x40, wall = 0x80 };

/// What an ant is looking for. An ant that looks for the nest carries a crumb.
///
/// A cell's scent is one word, with a 16-bit strength for each target: the nest's in the low half. A strength
/// is the logarithm of a concentration, so thinning by a factor is a subtraction.
enum Target { to_nest = 0, to_food = 1 };

enum Rule {
    cell_bits = 12, ///< positions are in 4,096ths of a cell
    frame = 8,      ///< the wall around the world: thicker than an antenna is long, so no index needs a check
    strip = 8,      ///< the cells that one work-item takes side by side; a row is whole strips

    full_scent = 0xffff,
    spreading_loss = 5000, ///< from a cell to its neighbour
    worth_marking = 4,     ///< an ant marks a cell if it knows a way that is better by so many steps

    // A full turn is 65,536.
    antenna_length = 4,
    antenna_angle = 6000,
    steering = 2600,
    wavering = 2048, ///< the largest random turn in a step

    slowest = 160, ///< in 256ths of a cell per step. No ant makes a whole cell, so none can jump a wall
    fastest = 255,

    roaming_odds = 2048, ///< an ant that looks for food leaves the trails once in so many steps
    roaming_steps = 200,
    groping_steps = 24
};

struct __attribute__((aligned(16))) Ant {
    int x; ///< from the outer corner of the frame
    int y;
    unsigned short heading;
    unsigned short mark; ///< the strength of the trail that it lays, which leads back to where it came from
    unsigned char speed;
    unsigned char target;
    unsigned char roaming; ///< steps left of ignoring all scent
    unsigned char groping; ///< steps left of feeling only the next cell, so as not to smell through a wall
};

#ifdef __cplusplus
} // namespace cleat::ants
#endif
