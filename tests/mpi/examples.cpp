// The examples on several ranks, against one process.
#include <cmath>

#include "conjugate_gradient/poisson.hpp"
#include "heat/heat.hpp"
#include "mpi/world.hpp"

using namespace support;
using sd::mpi::Edges;

namespace {

// With plain streams, and the same kernel.
std::vector<float> diffuse_alone(int rows, int columns, const std::vector<float>& start, int steps, Edges edges) {
  sd::Stream<float, 2> plate(sd::Shape{rows + 2, columns}, own_device());
  sd::Stream<float, 2> next = plate;
  const auto inside = [&](sd::Stream<float, 2>& padded) { return padded.domain({1, 0}, {rows + 1, columns}); };
  inside(plate).upload(start);
  for (int step = 0; step < steps; ++step) {
    if (edges == Edges::periodic) {
      plate.row(0) = plate.row(rows);
      plate.row(rows + 1) = plate.row(1);
    }
    examples::conduct(plate, inside(next));
    plate.swap(next);
  }
  return inside(plate).to_vector();
}

std::vector<double> laplacian_on_host(int rows, int columns, const std::vector<double>& x) {
  const auto value = [&](int row, int column) {
    return row < 0 || row >= rows || column < 0 || column >= columns ? 0 : at(x, row * columns + column);
  };
  return tabulate(rows, columns, [&](int r, int c) {
    return 4 * value(r, c) - value(r - 1, c) - value(r + 1, c) - value(r, c - 1) - value(r, c + 1);
  });
}

}  // namespace

TEST_CASE("heat gives the very bits that one process does", "[mpi][examples]") {
  const auto size = GENERATE(sd::int2{1, 9}, sd::int2{2, 1}, sd::int2{5, 70}, sd::int2{131, 67});
  const Edges edges = GENERATE(Edges::fixed, Edges::periodic);
  const auto start = random_numbers<float>(size.x * size.y, 0, 1000, 1);
  examples::Plate plate = split(sd::Shape{size.x, size.y}, start, 1);
  examples::diffuse(plate, 15, edges);
  CHECK(has_part_of(plate, diffuse_alone(size.x, size.y, start, 15, edges)));
}

TEST_CASE("a step of heat passes a fifth to each neighbour, and none through the sides", "[mpi][examples]") {
  examples::Plate plate = split<float>(sd::Shape{3, 2}, {5, 0, 0, 0, 0, 0}, 1);
  examples::diffuse(plate, 1, Edges::fixed);
  const std::vector<float> expected{2, 1, 1, 0, 0, 0};
  const std::vector<float> actual = plate.collect(0);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    CHECK_THAT(actual[i], WithinAbs(expected[i], 1e-6));
  }
}

TEST_CASE("conjugate gradients finds the solution, in the iterations that one process takes", "[mpi][examples]") {
  const auto size = GENERATE(sd::int2{1, 1}, sd::int2{2, 9}, sd::int2{17, 11});
  const sd::Shape shape{size.x, size.y};
  const auto known = random_numbers<double>(shape.size(), 1, 9, 2);
  const auto solve_on = [&](MPI_Comm communicator) {
    examples::Grid b(communicator, shape);
    examples::Grid x(communicator, shape, 1);
    b.fill_from(0, laplacian_on_host(size.x, size.y, known));
    const auto reached = examples::conjugate_gradient(examples::apply_laplacian, b, x, 1e-12, 1000);
    CHECK(reached.residual <= 1e-12);
    const std::vector<double> found = x.collect(0);
    for (std::size_t i = 0; i < found.size(); ++i) {
      CHECK_THAT(found[i], WithinAbs(known[i], 1e-9));
    }
    return reached.iterations;
  };
  const int together = solve_on(everyone());
  CHECK(std::abs(together - solve_on(MPI_COMM_SELF)) <= 1);
}
