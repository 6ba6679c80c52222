// Row sums, column sums and argmax of a square matrix, beside the library's own sum of it.
#include <algorithm>
#include <functional>
#include <vector>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

struct Matrix {
  Matrix(const Trial& trial, std::span<const float> elements)
      : values(elements), side(trial.side()), stream(sd::Shape{side, side}, elements, device_of(trial)) {}

  explicit Matrix(const Trial& trial) : Matrix(trial, random_whole_floats(trial.size())) {}

  [[nodiscard]] Work work(std::size_t results_on_device = 0) const {
    return bytes(values.size_bytes()).with_transfers(values.size_bytes(), results_on_device * sizeof(float));
  }

  std::span<const float> values;
  std::size_t side;
  sd::Stream<float, 2> stream;
};

float add_up(std::span<const float> values) {
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < values.size(); ++i) {
    total += values[i];
  }
  return total;
}

std::vector<float> add_up_columns(const Matrix& matrix) {
  std::vector<float> totals(matrix.side);
  for (auto row = matrix.values.begin(); row != matrix.values.end(); row += std::ssize(totals)) {
    std::transform(totals.begin(), totals.end(), row, totals.begin(), std::plus<>{});
  }
  return totals;
}

void row_sums(Trial& trial) {
  const Matrix matrix(trial);
  sd::Stream<float, 2> sums(sd::Shape{matrix.side, 1}, device_of(trial));
  trial.measure(matrix.work(matrix.side), [&] { sd::reduce_into(sums, matrix.stream, 0, std::plus<>{}); });
  trial.check(count_wrong(
      fetch(sums), 0, [&](std::size_t row) { return add_up(matrix.values.subspan(row * matrix.side, matrix.side)); }));
}

void column_sums(Trial& trial) {
  const Matrix matrix(trial);
  sd::Stream<float, 2> sums(sd::Shape{1, matrix.side}, device_of(trial));
  trial.measure(matrix.work(matrix.side), [&] { sd::reduce_into(sums, matrix.stream, 0, std::plus<>{}); });
  const std::vector<float> expected = add_up_columns(matrix);
  trial.check(count_wrong(fetch(sums), 0, [&](std::size_t column) { return expected[column]; }));
}

void argmax(Trial& trial) {
  const Matrix matrix(trial, random<float>(trial.size(), {.seed = 1}));
  std::int64_t position = -1;
  trial.measure(matrix.work(), [&] { position = sd::argmax(matrix.stream); });
  const auto expected = std::max_element(matrix.values.begin(), matrix.values.end()) - matrix.values.begin();
  trial.check(position == expected ? 0 : 1);
}

void whole_sum(Trial& trial) {
  const Matrix matrix(trial);
  float total = 0;
  trial.measure(matrix.work(), [&] { total = sd::sum(matrix.stream); });
  trial.check(total == add_up(matrix.values) ? 0 : 1);
}

const Workload rows_workload("row_sums", row_sums, algorithm_sweep);
const Workload columns_workload("column_sums", column_sums, algorithm_sweep);
const Workload argmax_workload("argmax", argmax, algorithm_sweep);

const Peer rows_peer("row_sums", "own_sum", whole_sum, anywhere, {.gpu = 0.85});
const Peer columns_peer("column_sums", "own_sum", whole_sum, anywhere, {.gpu = 0.85});
const Peer argmax_peer("argmax", "own_sum", whole_sum, anywhere, {.gpu = 0.85});

}  // namespace
}  // namespace bench
