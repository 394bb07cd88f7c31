// Solves A x = b for a sparse matrix, by conjugate gradients. The dot products stay on the device, and the
// host reads one number in ten iterations.
#include <cleat/cleat.hpp>

#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

namespace {

/// Compressed sparse rows: row r has the entries from row_starts[r] up to row_starts[r + 1].
struct Matrix {
    std::vector<float> values;
    std::vector<int> columns;
    std::vector<int> row_starts{0};
};

/// The Laplacian of a square of points.
Matrix laplacian(int side) {
    Matrix matrix;
    for (int row = 0; row < side * side; ++row) {
        for (const int column : {row - side, row - 1, row, row + 1, row + side}) {
            if (column >= 0 && column < side * side &&
                (column / side == row / side || column % side == row % side)) {
                matrix.values.push_back(column == row ? 4 : -1);
                matrix.columns.push_back(column);
            }
        }
        matrix.row_starts.push_back(static_cast<int>(matrix.values.size()));
    }
    return matrix;
}

/// |b - A x| / |b|, on the host.
double relative_residual(const Matrix& matrix, const std::vector<float>& x, const std::vector<float>& b) {
    double residual = 0;
    double size = 0;
    for (std::size_t row = 0, entry = 0; row < b.size(); ++row) {
        double rest = b[row];
        for (; std::cmp_less(entry, matrix.row_starts[row + 1]); ++entry) {
            rest -= double{matrix.values[entry]} * x[static_cast<std::size_t>(matrix.columns[entry])];
        }
        residual = std::hypot(residual, rest);
        size = std::hypot(size, b[row]);
    }
    return residual / size;
}

} // namespace

int main() try {
    const cleat::Queue queue{cleat::Device::best()};
    const Matrix matrix = laplacian(40);
    const std::size_t size = matrix.row_starts.size() - 1;
    const auto values = queue.upload(matrix.values);
    const auto columns = queue.upload(matrix.columns);
    const auto row_starts = queue.upload(matrix.row_starts);

    const cleat::Buffer<float> x{queue, size};
    const cleat::Buffer<float> r{queue, size}; // b - A x
    const cleat::Buffer<float> p{queue, size}; // the direction of the next step
    const cleat::Buffer<float> q{queue, size}; // A p
    cleat::DeviceValue<float> rr{queue};
    cleat::DeviceValue<float> last_rr{queue};
    const cleat::DeviceValue<float> pq{queue};
    const auto lazy = [&](const char* text) {
        return cleat::Lazy<float>{text}
            .with("x", x)
            .with("r", r)
            .with("p", p)
            .with("q", q)
            .with("rr", rr)
            .with("pq", pq);
    };
    const auto products = lazy("values[i] * p[columns[i]]").with("values", values).with("columns", columns);

    cleat::fill(queue, x, 0);
    cleat::assign(queue, r, lazy("random_normal(7, i)"));
    const std::vector b = queue.download(r);
    queue.copy(r, p);
    cleat::dot(queue, r, r, rr);

    const float first_rr = rr.get(queue);
    int iterations = 0;
    for (float left = first_rr; left > 1e-10F * first_rr && iterations < 1000; left = rr.get(queue)) {
        for (const int end = iterations + 10; iterations < end; ++iterations) {
            cleat::reduce_segments(queue, products, row_starts, q, 0);
            cleat::dot(queue, p, q, pq);
            cleat::assign(queue, x, lazy("x[i] + rr / pq * p[i]"));
            cleat::assign(queue, r, lazy("r[i] - rr / pq * q[i]"));
            std::swap(rr, last_rr);
            cleat::dot(queue, r, r, rr);
            cleat::assign(queue, p, lazy("r[i] + rr / last_rr * p[i]").with("last_rr", last_rr));
        }
    }

    const double residual = relative_residual(matrix, queue.download(x), b);
    std::printf("%zu unknowns: a relative residual of %.1e after %d iterations\n", size, residual,
                iterations);
    return residual < 1e-4 && iterations < 200 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
