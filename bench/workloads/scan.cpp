// Running sums, in the library and in the standard library.
#include "workloads/scan.hpp"

#include <cstdint>
#include <functional>
#include <numeric>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {

template <class T>
void Scan<T>::check(Trial& trial, std::span<const T> sums) const {
  trial.check(count_failures(count, [&](std::size_t i) { return sums[i] == (i == 0 ? 0 : sums[i - 1]) + x[i]; }));
}

template struct Scan<std::uint32_t>;
template struct Scan<float>;

namespace {

template <class T>
void scan_with_streamdsl(Trial& trial) {
  const Scan<T> problem(trial);
  const sd::Stream<T> x(problem.x, device_of(trial));
  sd::Stream<T> sums(problem.count, device_of(trial));
  trial.measure(problem.work(), [&] { sd::inclusive_scan(sums, x, 0, std::plus<>{}); });
  problem.check(trial, fetch(sums));
}

template <class T>
void with_standard_library(Trial& trial) {
  const Scan<T> problem(trial);
  const std::span<T> sums = scratch<T>(problem.count);
  trial.measure(problem.work(), [&] { std::inclusive_scan(problem.x.begin(), problem.x.end(), sums.begin()); });
  problem.check(trial, sums);
}

const Workload words("scan_uint32", scan_with_streamdsl<std::uint32_t>, algorithm_sweep);
const Workload floats("scan_float", scan_with_streamdsl<float>, algorithm_sweep);

const Peer words_peer("scan_uint32", "std::inclusive_scan", with_standard_library<std::uint32_t>, on_host,
                      {.cpu = 1.2});
const Peer floats_peer("scan_float", "std::inclusive_scan", with_standard_library<float>, on_host, {.cpu = 1.2});

}  // namespace
}  // namespace bench
