// Two plates take turns. The kernel is the one that a single process would run.
#include "heat/heat.hpp"

#include <algorithm>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto draw_disc = sd::kernel([](sd::Instance it, sd::Uniform<int> first_row, sd::Uniform<sd::float2> centre,
                                         sd::Uniform<float> radius, sd::Out<float> temperature) {
  const auto offset = sd::make<sd::float2>(first_row + it.index(0), it.index(1)) - centre;
  temperature = sd::select(sd::dot(offset, offset) <= radius * radius, 1.f, 0.f);
});

}  // namespace

Plate hot_spot(MPI_Comm communicator, int rows, int columns) {
  Plate plate(communicator, sd::Shape{rows, columns}, 1);
  const auto centre = sd::cast<float>(sd::int2{rows / 4, columns / 2});
  draw_disc(plate.offset(), centre, static_cast<float>(std::min(rows, columns)) / 5, plate.local());
  return plate;
}

void diffuse(Plate& plate, int steps, sd::mpi::Edges edges) {
  Plate next = plate;
  for (int step = 0; step < steps; ++step) {
    plate.sweep(edges, [&](sd::Index<2> begin, sd::Index<2> end) {
      conduct.over(begin, end)(plate.with_halo(), next.local());
    });
    plate.swap(next);
  }
}

}  // namespace examples
