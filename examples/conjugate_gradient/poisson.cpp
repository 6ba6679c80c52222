// The outer halos stay zero, and so supply the top and the bottom of the boundary.
#include "conjugate_gradient/poisson.hpp"

#include <stdexcept>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto five_points = sd::kernel([](sd::Instance it, sd::Gather<double, 2> x, sd::Out<double> product) {
  const auto row = it.index(0) + 1;
  const auto column = it.index(1);
  product = 4 * x(row, column) - x(row - 1, column) - x(row + 1, column) - x.get_or(0.0, row, column - 1) -
            x.get_or(0.0, row, column + 1);
});

constexpr auto draw_hill =
    sd::kernel([](sd::Instance it, sd::Uniform<int> first_row, sd::Uniform<int> rows, sd::Out<double> height) {
      const auto down = (first_row + it.index(0) + 1.0) / (rows + 1.0);
      const auto across = (it.index(1) + 1.0) / (it.extent(1) + 1.0);
      height = 16 * down * (1 - down) * across * (1 - across) * (1 + sd::fract(7 * down + 3 * across) / 8);
    });

}  // namespace

void apply_laplacian(Grid& x, Grid& product) {
  if (x.halo() != 1 || x.shape() != product.shape()) {
    throw std::invalid_argument("apply_laplacian: x needs a halo of one row, and the shape of the product");
  }
  x.sweep(sd::mpi::Edges::fixed,
          [&](sd::Index<2> begin, sd::Index<2> end) { five_points.over(begin, end)(x.with_halo(), product.local()); });
}

Grid rippled_hill(MPI_Comm communicator, int rows, int columns) {
  Grid hill(communicator, sd::Shape{rows, columns}, 1);
  draw_hill(hill.offset(), rows, hill.local());
  return hill;
}

}  // namespace examples
