// Appended to a program on llvmpipe, as loop_guard.hpp explains. The host sets verdict to {2, 0}.
void cleat_try_a_loop(__global volatile uint* verdict) {
    uint turns = 0;
    while (turns < verdict[0]) {
        ++turns;
    }
    if (turns < 2) {
        atomic_or(&verdict[1], 1);
    }
}
