// Each algorithm beside itself at a tenth of the size. Linear growth shows as equal rates, and as no more scratch
// memory for each element. The data is made and checked on the device.
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/bench.hpp"
#include "harness/footprint.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;
using Words = sd::Stream<Word>;

// A bijection that looks random.
constexpr auto scramble = [](auto word) {
  word = (word + 1u) * 0x9e3779b9u;
  word = (word ^ (word >> 16u)) * 0x85ebca6bu;
  return word ^ (word >> 13u);
};

auto scrambled(const auto& words) {
  return sd::map(scramble, words);
}

auto without_first(const Words& words) {
  return words.domain(1, words.size());
}

auto without_last(const Words& words) {
  return words.domain(0, words.size() - 1);
}

// One algorithm at one size.
class Run {
 public:
  Run(Trial& trial, std::size_t count) : trial_(trial), count_(count), watched_(trial.place()) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Words zeros(std::size_t count) const { return Words(count, watched_.device()); }
  [[nodiscard]] auto noise(std::size_t count) const { return scrambled(sd::iota<Word>(count, watched_.device())); }

  void measure(
      Work work, const Trial::Action& launch, const Trial::Action& restore = [] {}) {
    const auto peak_bytes = watched_.peak_bytes_of(launch);
    trial_.measure_restoring(work, restore, launch, [&] { watched_.device().finish(); });
    if (peak_bytes) {
      trial_.report_scratch(static_cast<double>(*peak_bytes) / static_cast<double>(count_));
    }
  }

  void expect(bool condition) { trial_.check(condition ? 0 : 1); }
  void expect_none(const auto& mistakes) { trial_.check(static_cast<std::size_t>(sd::count(mistakes))); }

 private:
  Trial& trial_;
  std::size_t count_;
  WatchedDevice watched_;
};

void scan(Run& run) {
  const Words x = run.noise(run.count());
  Words sums = run.zeros(run.count());
  run.measure(bytes(2 * run.count() * sizeof(Word)), [&] { sd::exclusive_scan(sums, x, 0, std::plus<>{}); });
  run.expect_none(sums.domain(0, 1));
  run.expect_none(without_first(sums) != without_last(sums) + without_last(x));
}

// The result is new memory, so it counts as scratch.
void filter(Run& run) {
  constexpr auto is_kept = [](auto word) { return word < 1u << 31; };
  const Words x = run.noise(run.count());
  Words kept = run.zeros(0);
  run.measure(bytes(run.count() * sizeof(Word) * 3 / 2), [&] { kept = sd::filter(x, is_kept); });
  Words positions = run.zeros(run.count());
  sd::exclusive_scan(positions, is_kept(x), 0, std::plus<>{});
  run.expect(std::ssize(kept) == sd::count(is_kept(x)));
  run.expect_none(is_kept(x) && sd::gather(kept, positions) != x);
}

void sort(Run& run) {
  Words words = run.noise(run.count());
  const std::uint64_t fingerprint = sd::sum(scrambled(words));
  const auto restore = [&] { words = run.noise(run.count()); };
  const auto launch = [&] { sd::sort(words); };
  run.measure(keys(run.count()), launch, restore);
  run.expect_none(without_last(words) >= without_first(words));
  run.expect(sd::sum(scrambled(words)) == fingerprint);
}

void merge_sort(Run& run) {
  Words words = run.noise(run.count());
  const std::uint64_t fingerprint = sd::sum(scrambled(words));
  const auto restore = [&] { words = run.noise(run.count()); };
  const auto launch = [&] { sd::sort(words, [](auto left, auto right) { return left < right; }); };
  run.measure(keys(run.count()), launch, restore);
  run.expect_none(without_last(words) >= without_first(words));
  run.expect(sd::sum(scrambled(words)) == fingerprint);
}

// Each segment is twice as long as the one before, so the last holds half of the keys.
void sort_segments(Run& run) {
  Words words = run.noise(run.count());
  std::vector<int> ends;
  for (int halvings = 31; halvings >= 0; --halvings) {
    ends.push_back(static_cast<int>(run.count() >> halvings));
  }
  const sd::Stream<int> offsets(ends, words.device());
  const auto restore = [&] { words = run.noise(run.count()); };
  const auto launch = [&] { sd::sort_segments(words, offsets); };
  run.measure(keys(run.count()), launch, restore);
  const Words unsorted = run.noise(run.count());
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (ends[i - 1] != ends[i]) {
      const Words segment = words.domain(ends[i - 1], ends[i]);
      run.expect_none(without_last(segment) >= without_first(segment));
      run.expect(sd::sum(scrambled(segment)) == sd::sum(scrambled(unsorted.domain(ends[i - 1], ends[i]))));
    }
  }
}

// With equal keys, every digit has to be counted.
void top_k(Run& run) {
  constexpr std::size_t k = 1000;
  const Words zeros = run.zeros(run.count());
  run.measure(keys(run.count()), [&] { static_cast<void>(sd::top_k(zeros, k)); });
  const std::vector<std::int64_t> positions = sd::top_k(zeros, k).positions.to_vector();
  run.expect(count_failures(k, [&](std::size_t i) { return positions[i] == static_cast<std::int64_t>(i); }) == 0);
}

// Adds each word to the bin that it names, and checks the totals by weights.
void scatter(Run& run) {
  constexpr Word bins = 1 << 16;
  const Words words = run.noise(run.count());
  Words totals = run.zeros(bins);
  const auto launch = [&] { sd::scatter(totals, words % bins, words, std::plus<>{}); };
  run.measure(keys(run.count()), launch);
  totals.fill(0);
  launch();
  run.expect(static_cast<Word>(sd::sum(totals * run.noise(bins))) ==
             static_cast<Word>(sd::sum(words * scrambled(words % bins))));
}

// Each bin has a random weight, so a wrong count changes the weighted total.
void histogram(Run& run) {
  constexpr Word bins = 256;
  const Words samples = run.noise(run.count()) % bins;
  Words counts = run.zeros(bins);
  run.measure(bytes(run.count() * sizeof(Word)), [&] { sd::histogram(counts, samples); });
  run.expect(sd::sum(sd::cast<std::uint64_t>(counts) * run.noise(bins)) == sd::sum(scrambled(samples)));
}

// Column sums, checked by weights as well.
void reduce_into(Run& run) {
  constexpr std::size_t columns = 1000;
  const Words x = run.noise(run.count());
  const Words odd_numbers = run.noise(columns) | 1u;
  Words totals = run.zeros(columns);
  const auto matrix = x.reshaped(sd::Shape{run.count() / columns, columns});
  const auto weights = odd_numbers.reshaped(sd::Shape{1, columns});
  const auto sums = totals.reshaped(sd::Shape{1, columns});
  run.measure(bytes(run.count() * sizeof(Word)), [&] { sd::reduce_into(sums, matrix, 0, std::plus<>{}); });
  run.expect(static_cast<Word>(sd::sum(sums * weights)) == static_cast<Word>(sd::sum(matrix * weights)));
}

template <void (*algorithm)(Run&), std::size_t divisor>
void at_size_over(Trial& trial) {
  Run run(trial, trial.size() / divisor);
  algorithm(run);
}

constexpr Sweep sweep{.full = {.gpu = 1'000'000'000, .cpu = 20'000'000, .software = 200'000},
                      .first = 200'000,
                      .last = 200'000,
                      .slow = true};

// The CPU has no target, since its caches hold the smaller size and not the larger.
template <void (*algorithm)(Run&)>
struct Growth {
  const char* name;
  Workload workload{name, at_size_over<algorithm, 1>, sweep};
  Peer peer{name, "a_tenth", at_size_over<algorithm, 10>, anywhere, {.gpu = 0.9}};
};

const Growth<scan> scan_growth{"growth_scan"};
const Growth<filter> filter_growth{"growth_filter"};
const Growth<sort> sort_growth{"growth_sort"};
const Growth<sort_segments> sort_segments_growth{"growth_sort_segments"};
const Growth<top_k> top_k_growth{"growth_top_k"};
const Growth<scatter> scatter_growth{"growth_scatter"};
const Growth<histogram> histogram_growth{"growth_histogram"};
const Growth<reduce_into> reduce_into_growth{"growth_reduce_into"};

// Ten times the keys take three or four more passes.
const Workload merge_sort_growth("growth_merge_sort", at_size_over<merge_sort, 1>, sweep);
const Peer shorter_merge_sort("growth_merge_sort", "a_tenth", at_size_over<merge_sort, 10>, anywhere, {.gpu = 0.8});

}  // namespace
}  // namespace bench
