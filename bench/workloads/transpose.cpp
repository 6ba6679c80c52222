// The tiled transpose in the library and in OpenMP.
#include "workloads/transpose.hpp"

#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr int tile_side = Transpose::tile_side;
constexpr int group_rows = Transpose::group_rows;

constexpr auto transpose =
    sd::kernel([](sd::Group<group_rows, tile_side> group, sd::Gather<float, 2> source, sd::Scatter<float, 2> result) {
      // The extra column puts the elements of a column in different banks.
      auto tile = group.shared<float, tile_side, tile_side + 1>(sd::uninitialized);
      auto top = group.id(0) * tile_side;
      auto left = group.id(1) * tile_side;
      auto column = group.index(1);
      for (int offset = 0; offset < tile_side; offset += group_rows) {
        auto row = group.index(0) + offset;
        tile(row, column) = source(top + row, left + column);
      }
      group.barrier();
      for (int offset = 0; offset < tile_side; offset += group_rows) {
        auto row = group.index(0) + offset;
        result(left + row, top + column) = tile(column, row);
      }
    });

void transpose_with_streamdsl(Trial& trial) {
  const Transpose problem(trial);
  const sd::Stream<float, 2> matrix(sd::Shape{problem.side, problem.side}, problem.matrix, device_of(trial));
  sd::Stream<float, 2> result(matrix.shape(), device_of(trial));
  const sd::Shape instances{problem.side / tile_side * group_rows, problem.side};
  trial.measure(problem.work(), [&] { transpose.over(instances)(matrix, result); });
  problem.check(trial, fetch(result));
}

void transpose_on_host(const float* source, float* result, std::size_t side) {
#pragma omp parallel for collapse(2) schedule(static)
  for (std::size_t top = 0; top < side; top += tile_side) {
    for (std::size_t left = 0; left < side; left += tile_side) {
      for (std::size_t row = top; row < top + tile_side; ++row) {
        for (std::size_t column = left; column < left + tile_side; ++column) {
          result[row * side + column] = source[column * side + row];
        }
      }
    }
  }
}

void transpose_with_openmp(Trial& trial) {
  const Transpose problem(trial);
  const std::span<float> result = scratch<float>(problem.matrix.size());
  trial.measure(problem.work(), [&] { transpose_on_host(problem.matrix.data(), result.data(), problem.side); });
  problem.check(trial, result);
}

const Workload transpose_workload("transpose", transpose_with_streamdsl, Transpose::sweep);
const Peer transpose_peer("transpose", "OpenMP", transpose_with_openmp, on_host);

}  // namespace

void Transpose::check(Trial& trial, std::span<const float> result) const {
  const std::span<float> restored = scratch<float>(matrix.size(), 1);
  transpose_on_host(result.data(), restored.data(), side);
  trial.check(count_wrong(restored, 0, [&](std::size_t i) { return matrix[i]; }));
}

}  // namespace bench
