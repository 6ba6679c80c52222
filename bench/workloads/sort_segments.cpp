// Sorts of rows and of segments, and the greatest of each row, beside PyTorch and the standard library.
#include "workloads/sort_segments.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "harness/bench.hpp"
#include "harness/pytorch.hpp"

namespace bench {
namespace {

using Floats = sd::Stream<float>;

constexpr Sweep segment_sweep{.first = 1 << 14};

void sort_segments_with_streamdsl(Trial& trial, SegmentShape shape) {
  const SortSegments problem(trial, shape);
  const Floats unsorted(problem.unsorted, device_of(trial));
  const sd::Stream<int> offsets(problem.offsets, device_of(trial));
  Floats keys = unsorted;
  const auto rows = keys.reshaped(sd::Shape{problem.count / problem.length, problem.length});
  const auto restore = [&] { keys = unsorted; };
  const auto sort = [&] { shape.varies ? sd::sort_segments(keys, offsets) : sd::sort_along(rows, -1); };
  trial.measure_restoring(problem.work(), restore, sort);
  problem.check(trial, fetch(keys));
}

void sort_segments_with_standard_library(Trial& trial, SegmentShape shape) {
  const SortSegments problem(trial, shape);
  const auto keys = scratch<float>(problem.count);
  std::copy(problem.unsorted.begin(), problem.unsorted.end(), keys.begin());
  trial.measure_once(problem.work(), [&] {
#pragma omp parallel for schedule(guided)
    for (std::size_t i = 1; i < problem.offsets.size(); ++i) {
      std::sort(keys.begin() + problem.offsets[i - 1], keys.begin() + problem.offsets[i]);
    }
  });
  problem.check(trial, keys);
}

std::string torch_matrix(std::size_t count, std::size_t length) {
  return "x = torch.rand(" + std::to_string(count / length) + ", " + std::to_string(length) + ") * 2 - 1";
}

// It also finds the positions, which it cannot be told to leave out.
void sort_rows_with_pytorch(Trial& trial, SegmentShape shape) {
  const std::size_t length = std::min(static_cast<std::size_t>(shape.length), trial.size());
  measure_pytorch(
      trial, keys(trial.size() / length * length),
      {torch_matrix(trial.size(), length), "y = torch.sort(x, stable=True).values", "(y[:, 1:] >= y[:, :-1]).all()"});
}

template <void (*run)(Trial&, SegmentShape), SegmentShape shape>
void at_segment_shape(Trial& trial) {
  run(trial, shape);
}

const bool has_segment_workloads = for_each_segment_shape([]<SegmentShape shape>(AtShape<shape>) {
  const Workload own(shape.name(), at_segment_shape<sort_segments_with_streamdsl, shape>, segment_sweep);
  const Peer host(shape.name(), "std::sort", at_segment_shape<sort_segments_with_standard_library, shape>, on_host);
  if (!shape.varies) {
    const Peer torch(shape.name(), "PyTorch", at_segment_shape<sort_rows_with_pytorch, shape>, on_pytorch_device,
                     {.gpu = 0.8});
  }
});

// The values are the k greatest if they fall, lie at their positions, and have fewer than k above the last of them.
void check_top(Trial& trial, std::span<const float> all, std::span<const float> values,
               std::span<const std::int64_t> positions, std::size_t k) {
  const std::size_t length = all.size() / (values.size() / k);
  const auto place_of = [&](std::size_t i) { return i / k * length + static_cast<std::size_t>(positions[i]); };
  const auto precedes = [&](std::size_t left, std::size_t right) {
    return all[left] > all[right] || (all[left] == all[right] && left < right);
  };
  trial.check(count_failures(values.size(), [&](std::size_t i) {
    return static_cast<std::size_t>(positions[i]) < length && all[place_of(i)] == values[i];
  }));
  trial.check(count_failures(values.size(),
                             [&](std::size_t i) { return i % k == 0 || precedes(place_of(i - 1), place_of(i)); }));
  const std::size_t ahead =
      count_failures(all.size(), [&](std::size_t i) { return !precedes(i, place_of(i / length * k + k - 1)); });
  trial.check(ahead == values.size() / k * (k - 1) ? 0 : 1);
}

void top_k_with_streamdsl(Trial& trial, std::size_t length, std::size_t k) {
  const std::span<const float> all = random<float>(trial.size() / length * length);
  const sd::Stream<float, 2> x(sd::Shape{all.size() / length, length}, all, device_of(trial));
  auto top = sd::top_k(x, k);
  trial.measure(bytes(all.size_bytes()), [&] { top = sd::top_k(x, k); });
  check_top(trial, all, fetch(top.values, 0), fetch(top.positions, 1), k);
}

void top_k_with_pytorch(Trial& trial, std::size_t length, std::size_t k) {
  measure_pytorch(trial, bytes(trial.size() / length * length * sizeof(float)),
                  {torch_matrix(trial.size(), length), "y = torch.topk(x, " + std::to_string(k) + ").values",
                   "(y[:, 0] == x.amax(1)).all()"});
}

template <std::size_t longest_row, std::size_t k>
struct TopKWorkload {
  template <void (*run)(Trial&, std::size_t, std::size_t)>
  static void in_rows(Trial& trial) {
    run(trial, std::min(longest_row, trial.size()), k);
  }

  const char* name;
  std::size_t on_gpu;
  Workload own{name,
               in_rows<top_k_with_streamdsl>,
               {.full = {.gpu = on_gpu, .cpu = 1 << 24, .software = 1 << 18}, .first = 1 << 14}};
  Peer torch{name, "PyTorch", in_rows<top_k_with_pytorch>, on_pytorch_device, {.gpu = 1}};
};

const TopKWorkload<SIZE_MAX, 10> top_10{"top_10", 1 << 26};
const TopKWorkload<SIZE_MAX, 1000> top_1000{"top_1000", 1 << 26};
const TopKWorkload<32'768, 10> top_10_of_rows{"top_10_of_rows", 1 << 27};
const TopKWorkload<32'768, 1000> top_1000_of_rows{"top_1000_of_rows", 1 << 27};

// The same for any order of the same floats.
std::uint64_t fingerprint_of(std::span<const float> floats) {
  std::uint64_t total = 0;
  for (const float value : floats) {
    const std::uint64_t bits = std::bit_cast<std::uint32_t>(value) * 0x9e3779b97f4a7c15;
    total += (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  }
  return total;
}

}  // namespace

SortSegments::SortSegments(const Trial& trial, SegmentShape shape)
    : length(std::min(static_cast<std::size_t>(shape.length), trial.size())),
      count(trial.size() / length * length),
      unsorted(random<float>(trial.size()).first(count)) {
  std::uint64_t noise = 0;
  for (std::size_t end = 0; end < count;) {
    noise = noise * 6364136223846793005U + 1442695040888963407U;
    end = std::min(count, end + (shape.varies ? (noise >> 32) * (2 * length + 1) >> 32 : length));
    offsets.push_back(static_cast<int>(end));
  }
}

void SortSegments::check(Trial& trial, std::span<const float> sorted) const {
  trial.check(count_failures(offsets.size() - 1, [&](std::size_t i) {
    const auto first = static_cast<std::size_t>(offsets[i]);
    const auto size = static_cast<std::size_t>(offsets[i + 1] - offsets[i]);
    const auto segment = sorted.subspan(first, size);
    return std::is_sorted(segment.begin(), segment.end()) &&
           fingerprint_of(segment) == fingerprint_of(unsorted.subspan(first, size));
  }));
}

}  // namespace bench
