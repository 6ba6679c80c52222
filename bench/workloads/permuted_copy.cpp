// Copies of transposed, permuted and reversed views, beside the library's own copy of as many dense floats.
#include <array>
#include <cmath>

#include "harness/bench.hpp"

namespace bench {
namespace {

using Three = std::array<std::size_t, 3>;

struct Permutation {
  Three (*shape_for)(std::size_t size);
  Three order;
  bool of_destination = false;
};

Three square_of(std::size_t size) {
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(size)));
  return {1, side, side};
}

Three odd_square_of(std::size_t size) {
  return {1, square_of(size)[1] - 1, square_of(size)[1] - 1};
}

Three triples_of(std::size_t size) {
  return {1, size / 3, 3};
}

Three three_rows_of(std::size_t size) {
  return {1, 3, size / 3};
}

Three cube_of(std::size_t size) {
  const auto side = static_cast<std::size_t>(std::cbrt(static_cast<double>(size)));
  return {side, side, side};
}

Three picture_of(std::size_t size) {
  return {square_of(size / 3)[1], square_of(size / 3)[1], 3};
}

void copy_permuted(Trial& trial, const Permutation& permutation) {
  const Three shape = permutation.shape_for(trial.size());
  const Three& order = permutation.order;
  const Three strides{shape[1] * shape[2], shape[2], 1};
  const std::span<const float> values = random<float>(trial.size()).first(shape[0] * strides[0]);
  const sd::Stream<float, 3> source(sd::Shape{shape[0], shape[1], shape[2]}, values, device_of(trial));
  const sd::View<const float, 3> turned = source.permuted({order[0], order[1], order[2]});
  sd::Stream<float, 3> result(turned.shape(), sd::uninitialized, device_of(trial));
  // It is for swaps of two axes, which undo themselves.
  const sd::View<float, 3> turned_result = result.permuted({order[0], order[1], order[2]});
  trial.measure(bytes(2 * values.size_bytes()), [&] {
    permutation.of_destination ? turned_result.assign(source) : sd::View<float, 3>(result).assign(turned);
  });
  trial.check(count_wrong(fetch(result), 0, [&](std::size_t i) {
    const std::size_t row = i / shape[order[2]];
    return values[row / shape[order[1]] * strides[order[0]] + row % shape[order[1]] * strides[order[1]] +
                  i % shape[order[2]] * strides[order[2]]];
  }));
}

template <bool Reverses>
void copy_line(Trial& trial) {
  const std::span<const float> values = random<float>(trial.size());
  const sd::Stream<float> source(values, device_of(trial));
  const sd::View<const float> view = Reverses ? source.reversed(0) : source.flat();
  sd::Stream<float> result(source.shape(), sd::uninitialized, device_of(trial));
  trial.measure(bytes(2 * values.size_bytes()), [&] { result = view; });
  trial.check(
      count_wrong(fetch(result), 0, [&](std::size_t i) { return values[Reverses ? values.size() - 1 - i : i]; }));
}

struct BesideDenseCopy {
  BesideDenseCopy(const char* name, const std::function<void(Trial&)>& run) {
    const Workload workload(name, run,
                            {.full = {.gpu = 1 << 26, .cpu = 1 << 26, .software = 1 << 18}, .first = 1 << 18});
    const Peer peer(name, "dense_copy", copy_line<false>, anywhere, {.gpu = 0.85});
  }
  BesideDenseCopy(const char* name, const Permutation& permutation)
      : BesideDenseCopy(name, [permutation](Trial& trial) { copy_permuted(trial, permutation); }) {}
};

const BesideDenseCopy permuted_copies[] = {
    {"copy_transposed", Permutation{square_of, {0, 2, 1}}},
    {"copy_transposed_odd", Permutation{odd_square_of, {0, 2, 1}}},
    {"copy_to_transposed_odd", Permutation{odd_square_of, {0, 2, 1}, true}},
    {"copy_transposed_nx3", Permutation{triples_of, {0, 2, 1}}},
    {"copy_transposed_3xn", Permutation{three_rows_of, {0, 2, 1}}},
    {"copy_permuted_210", Permutation{cube_of, {2, 1, 0}}},
    {"copy_permuted_120", Permutation{cube_of, {1, 2, 0}}},
    {"copy_permuted_to_planes", Permutation{picture_of, {2, 0, 1}}},
    {"copy_reversed", copy_line<true>},
};

}  // namespace
}  // namespace bench
