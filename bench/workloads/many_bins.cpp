// Adds or counts by atomics into many bins, beside PyTorch. Its indices are 32-bit too, wherever it takes such.
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/bench.hpp"
#include "harness/pytorch.hpp"

namespace bench {
namespace {

// The indices are uniform over the first 2^used bins of 2^bits.
struct BinChoice {
  int bits;
  int used = bits;

  [[nodiscard]] std::size_t count() const { return std::size_t{1} << bits; }

  [[nodiscard]] std::span<const std::int32_t> indices(const Trial& trial) const {
    return random<std::int32_t>(trial.size(), {.seed = 2, .low = 0, .high = static_cast<double>(1 << used)});
  }

  [[nodiscard]] std::string in_python(const Trial& trial) const {
    return "n, bins = " + std::to_string(trial.size()) + ", " + std::to_string(count()) +
           "\nindices = torch.randint(0, " + std::to_string(1 << used) + ", (n,), dtype=torch.int32)\n";
  }
};

template <class T, BinChoice bins>
void add_into_bins(Trial& trial) {
  const auto host_indices = bins.indices(trial);
  const auto host_values = random_whole_floats(trial.size());
  const sd::Stream<std::int32_t> indices(host_indices, device_of(trial));
  const sd::Stream<T> values = sd::cast<T>(sd::Stream<float>(host_values, device_of(trial)));
  sd::Stream<T> totals(bins.count(), device_of(trial));
  const auto add = [&] { sd::scatter(totals, indices, values, std::plus<>{}, sd::unordered); };
  trial.measure(keys(trial.size()), add);
  totals.fill(0);
  add();
  std::vector<T> expected(bins.count());
  for (std::size_t i = 0; i < host_indices.size(); ++i) {
    expected[static_cast<std::size_t>(host_indices[i])] += static_cast<T>(host_values[i]);
  }
  trial.check(count_wrong(fetch(totals), 0, [&](std::size_t bin) { return expected[bin]; }));
}

template <class T, BinChoice bins>
void index_add_with_pytorch(Trial& trial) {
  const std::string type = std::integral<T> ? "torch.int32" : "torch.float32";
  measure_pytorch(trial, keys(trial.size()),
                  {bins.in_python(trial) + "values = torch.randint(-4, 5, (n,)).to(" + type +
                       ")\ntotals = torch.zeros(bins, dtype=values.dtype)",
                   "totals.index_add_(0, indices, values)",
                   "totals.zero_().index_add_(0, indices, values).long().sum() == values.long().sum()"});
}

template <BinChoice bins>
void count_into_bins(Trial& trial) {
  const auto host_indices = bins.indices(trial);
  const sd::Stream<std::int32_t> indices(host_indices, device_of(trial));
  sd::Stream<std::int32_t> counts(bins.count(), device_of(trial));
  trial.measure(keys(trial.size()), [&] { sd::histogram(counts, indices); });
  std::vector<std::int32_t> expected(bins.count());
  for (const std::int32_t index : host_indices) {
    ++expected[static_cast<std::size_t>(index)];
  }
  trial.check(count_wrong(fetch(counts), 0, [&](std::size_t bin) { return expected[bin]; }));
}

template <BinChoice bins>
void histc_with_pytorch(Trial& trial) {
  measure_pytorch(trial, keys(trial.size()),
                  {bins.in_python(trial), "counts = torch.histc(indices, bins, 0, bins)", "counts.sum() == n"});
}

template <BinChoice bins>
void bincount_with_pytorch(Trial& trial) {
  measure_pytorch(trial, keys(trial.size()),
                  {bins.in_python(trial), "counts = torch.bincount(indices, minlength=bins)", "counts.sum() == n"});
}

constexpr Sweep many_bins_sweep{.first = 1 << 18, .last = 1 << 22, .factor = 16};

template <class T, BinChoice bins>
struct ScatterAdd {
  const char* name;
  Workload workload{name, add_into_bins<T, bins>, many_bins_sweep};
  Peer peer{name, "index_add_", index_add_with_pytorch<T, bins>, on_pytorch_device, {.gpu = 0.9}};
};

template <BinChoice bins>
struct ManyCounts {
  const char* name;
  Workload workload{name, count_into_bins<bins>, many_bins_sweep};
  Peer histc{name, "histc", histc_with_pytorch<bins>, on_pytorch_device, {.gpu = 0.9}};
  Peer bincount{name, "bincount", bincount_with_pytorch<bins>, on_pytorch_device, {.gpu = 0.9}};
};

const ScatterAdd<std::int32_t, BinChoice{16}> ints_into_64k{"scatter_ints_64k"};
const ScatterAdd<std::int32_t, BinChoice{22}> ints_into_4m{"scatter_ints_4m"};
const ScatterAdd<float, BinChoice{16}> floats_into_64k{"scatter_floats_64k"};
const ScatterAdd<float, BinChoice{22}> floats_into_4m{"scatter_floats_4m"};
const ScatterAdd<float, BinChoice{22, 3}> floats_into_eight{"scatter_floats_eight"};
const ScatterAdd<float, BinChoice{22, 0}> floats_into_one{"scatter_floats_equal"};
const ManyCounts<BinChoice{22}> counts_into_4m{"histogram_4m"};

}  // namespace
}  // namespace bench
