#pragma once
int from_part(void) {
#ifdef BREAK_PART
    return undeclared_in_part;
#endif
    return 40;
}
