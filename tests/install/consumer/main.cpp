// Prints the sum of the squares below 1,000, through a kernel of its own and one of the library's.
#include "squares.cl.hpp"

#include <cleat/cleat.hpp>

#include <iostream>

int main() {
    const cleat::Queue queue{cleat::Device::best()};
    const cleat::Buffer<int> squares{queue, 1000};
    queue.run(cleat::Program{queue, kernels::squares}.kernel("squares"), squares.size(), squares);
    std::cout << cleat::sum(queue, squares) << '\n';
}
