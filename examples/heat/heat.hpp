// Heat that spreads through a plate, whose rows are split over the ranks.
#pragma once

#include <streamdsl/mpi.hpp>

namespace examples {

/// Temperatures, with a halo of one row.
using Plate = streamdsl::mpi::Stream<float, 2>;

/// One explicit step. `before` has a row more than `after` at either end, and clamping insulates the sides.
inline constexpr auto conduct =
    streamdsl::kernel([](streamdsl::Instance it, streamdsl::Gather<float, 2> before, streamdsl::Out<float> after) {
      const auto row = it.index(0) + 1;
      const auto column = it.index(1);
      const auto here = before(row, column);
      const auto around =
          before(row - 1, column) + before(row + 1, column) + before(row, column - 1) + before(row, column + 1);
      after = here + 0.2f * (around - 4 * here);
    });

/// A cold plate with a disc at 1 degree, above its middle.
Plate hot_spot(MPI_Comm communicator, int rows, int columns);

/// With fixed edges, the top and the bottom touch what the plate's outer halos hold. Periodic ones join into a tube.
void diffuse(Plate& plate, int steps, streamdsl::mpi::Edges edges);

}  // namespace examples
