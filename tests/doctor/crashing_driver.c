// A driver that takes down whatever loads it.
#include <stdlib.h>

__attribute__((constructor)) static void crash(void) {
    abort();
}
