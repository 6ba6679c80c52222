// Softmax beside itself at a tenth of the size, as in growth.cpp: on rows that fuse, and on columns that do not.
#include "harness/bench.hpp"
#include "harness/footprint.hpp"

namespace bench {
namespace {

template <int Axis, std::size_t Divisor>
void grow_softmax(Trial& trial) {
  const sd::Shape shape{trial.size() / Divisor / 1000, 1000};
  const WatchedDevice watched(trial.place());
  sd::Stream<float, 2> z(shape, watched.device());
  const auto launch = [&] {
    const auto e = sd::exp(z - sd::max_along(z, Axis));
    z = e / sd::sum_along(e, Axis);
  };
  const auto peak_bytes = watched.peak_bytes_of(launch);
  trial.measure(bytes(2 * z.size() * sizeof(float)), launch, [&] { watched.device().finish(); });
  if (peak_bytes) {
    trial.report_scratch(static_cast<double>(*peak_bytes) / static_cast<double>(z.size()));
  }
  trial.check(static_cast<std::size_t>(sd::count(!(sd::abs(z * static_cast<float>(shape[Axis]) - 1) < 1e-4F))));
}

constexpr Sweep softmax_growth_sweep{.full = {.gpu = 1'000'000'000, .cpu = 20'000'000, .software = 200'000},
                                     .first = 200'000,
                                     .last = 200'000,
                                     .slow = true};

const Workload softmax_rows_growth("growth_softmax_rows", grow_softmax<1, 1>, softmax_growth_sweep);
const Peer fewer_softmax_rows("growth_softmax_rows", "a_tenth", grow_softmax<1, 10>, anywhere, {.gpu = 0.9});
const Workload softmax_columns_growth("growth_softmax_columns", grow_softmax<0, 1>, softmax_growth_sweep);
const Peer shorter_softmax_columns("growth_softmax_columns", "a_tenth", grow_softmax<0, 10>, anywhere, {.gpu = 0.9});

}  // namespace
}  // namespace bench
