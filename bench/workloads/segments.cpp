// The segmented algorithms at three mean lengths, and scans along each axis.
#include "workloads/segments.hpp"

#include <functional>
#include <string>
#include <tuple>

#include "harness/bench.hpp"
#include "harness/footprint.hpp"
#include "harness/pytorch.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

using Numbers = sd::Stream<std::uint32_t>;

template <class T>
struct SegmentData : Segments {
  SegmentData(const Segments& sizes, const sd::Device& device) : Segments(sizes) {
    keys = sd::map([](auto... given) { return segment_of(given...); }, sd::iota<std::uint32_t>(count, device), mean,
                   segments);
    offsets = sd::map([](auto... given) { return segment_start(given...); },
                      sd::iota<std::uint32_t>(segments + 1, device), mean, segments);
    values = sd::cast<T>(sd::iota<std::uint32_t>(count, device) % 3u == 0u);
  }

  [[nodiscard]] std::size_t wrong_keys(const Numbers& found) const {
    return static_cast<std::size_t>(sd::count(found != sd::iota<std::uint32_t>(segments)));
  }

  [[nodiscard]] std::size_t wrong_totals(const sd::Stream<T>& found) const {
    const auto expected = sum_between(offsets.domain(0, segments), offsets.domain(1, segments + 1));
    return static_cast<std::size_t>(sd::count(sd::cast<std::uint32_t>(found) != expected));
  }

  [[nodiscard]] std::size_t wrong_sums(const sd::Stream<T>& found) const {
    const auto expected = sum_between(sd::gather(offsets, keys), sd::iota<std::uint32_t>(count) + 1u);
    return static_cast<std::size_t>(sd::count(sd::cast<std::uint32_t>(found) != expected));
  }

  Numbers keys;
  Numbers offsets;
  sd::Stream<T> values;
};

void time_unique(Trial& trial, std::uint32_t mean) {
  const SegmentData<std::uint32_t> data({trial.size(), mean}, device_of(trial));
  Numbers keys;
  trial.measure(data.work(1, 1), [&] { keys = sd::unique(data.keys); });
  trial.check(data.wrong_keys(keys));
}

template <class T>
void time_reduce_by_key(Trial& trial, std::uint32_t mean) {
  const SegmentData<T> data({trial.size(), mean}, device_of(trial));
  Numbers keys;
  sd::Stream<T> totals;
  trial.measure(data.work(2, 2),
                [&] { std::tie(keys, totals) = sd::reduce_by_key(data.keys, data.values, std::plus<>{}); });
  trial.check(data.wrong_keys(keys) + data.wrong_totals(totals));
}

template <class T>
void time_reduce_segments(Trial& trial, std::uint32_t mean) {
  const SegmentData<T> data({trial.size(), mean}, device_of(trial));
  sd::Stream<T> totals(data.segments, device_of(trial));
  trial.measure(data.work(1, 2), [&] { sd::reduce_segments(totals, data.values, data.offsets, 0, std::plus<>{}); });
  trial.check(data.wrong_totals(totals));
}

template <class T>
void time_scan_by_key(Trial& trial, std::uint32_t mean) {
  const SegmentData<T> data({trial.size(), mean}, device_of(trial));
  sd::Stream<T> sums(data.count, device_of(trial));
  trial.measure(data.work(3, 0), [&] { sd::inclusive_scan_by_key(sums, data.keys, data.values, 0, std::plus<>{}); });
  trial.check(data.wrong_sums(sums));
}

struct AtThreeLengths {
  AtThreeLengths(const std::string& name, void (*time)(Trial&, std::uint32_t)) {
    for (const std::uint32_t mean : Segments::means) {
      const Workload added(
          name + "_" + std::to_string(mean), [=](Trial& trial) { time(trial, mean); }, algorithm_sweep);
    }
  }
};

const AtThreeLengths segment_workloads[] = {{"unique", time_unique},
                                            {"reduce_by_key_uint32", time_reduce_by_key<std::uint32_t>},
                                            {"reduce_by_key_float", time_reduce_by_key<float>},
                                            {"reduce_segments_uint32", time_reduce_segments<std::uint32_t>},
                                            {"reduce_segments_float", time_reduce_segments<float>},
                                            {"scan_by_key_uint32", time_scan_by_key<std::uint32_t>},
                                            {"scan_by_key_float", time_scan_by_key<float>}};

// An algorithm beside itself at a tenth of the size, as in growth.cpp. New results count as scratch.
class SegmentGrowth {
 public:
  SegmentGrowth(Trial& trial, const Segments& sizes)
      : trial_(trial), watched_(trial.place()), data_(sizes, watched_.device()) {}

  void reduce_by_key() {
    Numbers totals;
    measure(data_.work(2, 2), [&] { totals = sd::reduce_by_key(data_.keys, data_.values, std::plus<>{}).second; });
    trial_.check(data_.wrong_totals(totals));
  }

  void reduce_segments() {
    Numbers totals(data_.segments, watched_.device());
    measure(data_.work(1, 2), [&] { sd::reduce_segments(totals, data_.values, data_.offsets, 0, std::plus<>{}); });
    trial_.check(data_.wrong_totals(totals));
  }

  void scan_by_key() {
    Numbers sums(data_.count, watched_.device());
    measure(data_.work(3, 0), [&] { sd::inclusive_scan_by_key(sums, data_.keys, data_.values, 0, std::plus<>{}); });
    trial_.check(data_.wrong_sums(sums));
  }

 private:
  void measure(Work work, const Trial::Action& launch) {
    const auto peak_bytes = watched_.peak_bytes_of(launch);
    trial_.measure(work, launch, [&] { watched_.device().finish(); });
    if (peak_bytes) {
      trial_.report_scratch(static_cast<double>(*peak_bytes) / data_.count);
    }
  }

  Trial& trial_;
  WatchedDevice watched_;
  SegmentData<std::uint32_t> data_;
};

constexpr Sweep to_a_billion{.full = {.gpu = 1'000'000'000, .cpu = 20'000'000, .software = 200'000},
                             .first = 200'000,
                             .last = 200'000,
                             .slow = true};

struct AtTwoSizes {
  AtTwoSizes(const std::string& name, void (SegmentGrowth::*run)(), std::uint32_t mean) {
    const auto at_size_over = [=](std::size_t divisor) {
      return [=](Trial& trial) { (SegmentGrowth(trial, Segments(trial.size() / divisor, mean)).*run)(); };
    };
    const Workload added(name, at_size_over(1), to_a_billion);
    peers().push_back({name, "a_tenth", at_size_over(10), {}, anywhere, {.gpu = 0.9}});
  }
};

const AtTwoSizes segment_growths[] = {{"growth_reduce_by_key_4", &SegmentGrowth::reduce_by_key, 4},
                                      {"growth_reduce_by_key_all", &SegmentGrowth::reduce_by_key, UINT32_MAX},
                                      {"growth_reduce_segments_4", &SegmentGrowth::reduce_segments, 4},
                                      {"growth_reduce_segments_all", &SegmentGrowth::reduce_segments, UINT32_MAX},
                                      {"growth_scan_by_key_4", &SegmentGrowth::scan_by_key, 4},
                                      {"growth_scan_by_key_all", &SegmentGrowth::scan_by_key, UINT32_MAX}};

// Running sums of ones along an axis of a matrix with so many columns.
template <std::size_t Columns, int Axis>
struct ScanOfMatrix {
  static std::size_t rows(const Trial& trial) { return std::max<std::size_t>(1, trial.size() / Columns); }
  static Work work(const Trial& trial) { return bytes(2 * sizeof(float) * rows(trial) * Columns); }

  static void with_streamdsl(Trial& trial) {
    const sd::Shape<2> shape{rows(trial), Columns};
    sd::Stream<float, 2> x(shape, device_of(trial));
    sd::Stream<float, 2> sums(shape, device_of(trial));
    x.fill(1);
    trial.measure(work(trial), [&] { sd::inclusive_scan(sums, x, 0, std::plus<>{}, Axis); });
    const sd::Stream<int, 2> positions = sd::indices(shape, Axis) + sd::cast<int>(x);
    trial.check(static_cast<std::size_t>(sd::count(sums != sd::cast<float>(positions))));
  }

  static void with_pytorch(Trial& trial) {
    const std::string axis = std::to_string(Axis);
    measure_pytorch(
        trial, work(trial),
        {"x = torch.ones(" + std::to_string(rows(trial)) + ", " + std::to_string(Columns) + "); y = x.clone()",
         "torch.cumsum(x, " + axis + ", out=y)", "y[-1, -1] == x.shape[" + axis + "]"});
  }

  std::string name = "scan_axis" + std::to_string(Axis) + "_of_" + std::to_string(Columns) + "_columns";
  Workload workload{name, with_streamdsl, {}};
  Peer peer{name, "PyTorch", with_pytorch, on_pytorch_device};
};

const std::tuple<ScanOfMatrix<5, 0>, ScanOfMatrix<5, 1>, ScanOfMatrix<1024, 1>, ScanOfMatrix<8191, 0>,
                 ScanOfMatrix<8191, 1>, ScanOfMatrix<1 << 18, 0>>
    matrix_scans;

}  // namespace
}  // namespace bench
