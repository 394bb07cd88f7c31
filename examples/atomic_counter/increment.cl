__kernel void increment(__global int* counter) {
    atomic_inc(counter);
}
