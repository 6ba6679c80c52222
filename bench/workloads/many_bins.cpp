// Adds or counts by atomics into many bins, beside PyTorch and OpenMP. PyTorch's indices are 32-bit too, wherever it
// takes such.
#include <omp.h>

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

  // The totals are those of random_whole_floats.
  template <class T>
  void check(Trial& trial, std::span<T> totals) const {
    const auto values = random_whole_floats(trial.size());
    std::vector<float> expected(count());
    for (std::size_t i = 0; const std::int32_t index : indices(trial)) {
      expected[static_cast<std::size_t>(index)] += values[i++];
    }
    trial.check(count_wrong(totals, 0, [&](std::size_t bin) { return expected[bin]; }));
  }

  [[nodiscard]] std::string in_python(const Trial& trial) const {
    return "n, bins = " + std::to_string(trial.size()) + ", " + std::to_string(count()) +
           "\nindices = torch.randint(0, " + std::to_string(1 << used) + ", (n,), dtype=torch.int32)\n";
  }
};

template <class T, BinChoice bins>
void add_into_bins(Trial& trial) {
  const sd::Stream<std::int32_t> indices(bins.indices(trial), device_of(trial));
  const sd::Stream<T> values = sd::cast<T>(sd::Stream<float>(random_whole_floats(trial.size()), device_of(trial)));
  sd::Stream<T> totals(bins.count(), device_of(trial));
  const auto add = [&] { sd::scatter(totals, indices, values, std::plus<>{}, sd::unordered); };
  trial.measure(keys(trial.size()), add);
  totals.fill(0);
  add();
  bins.check(trial, fetch(totals));
}

constexpr auto add_atomically = sd::kernel([](sd::In<std::int32_t> index, sd::In<float> value,
                                              sd::Scatter<float> totals) { sd::atomic_add(totals(index), value); });

template <BinChoice bins>
void add_in_a_kernel(Trial& trial) {
  const sd::Stream<std::int32_t> indices(bins.indices(trial), device_of(trial));
  const sd::Stream<float> values(random_whole_floats(trial.size()), device_of(trial));
  sd::Stream<float> totals(bins.count(), device_of(trial));
  trial.measure(keys(trial.size()), [&] { add_atomically(indices, values, totals); });
  totals.fill(0);
  add_atomically(indices, values, totals);
  bins.check(trial, fetch(totals));
}

using HostAdd = void (*)(std::span<const std::int32_t> indices, const float* values, std::span<float> totals);

void add_by_omp_atomics(std::span<const std::int32_t> indices, const float* values, std::span<float> totals) {
#pragma omp parallel for schedule(static) firstprivate(indices, values, totals)
  for (std::size_t i = 0; i < indices.size(); ++i) {
#pragma omp atomic
    totals[static_cast<std::size_t>(indices[i])] += values[i];
  }
}

void add_by_private_bins(std::span<const std::int32_t> indices, const float* values, std::span<float> totals) {
  static std::vector<std::vector<float>> tables(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel firstprivate(indices, values, totals)
  {
    std::vector<float>& own = tables[static_cast<std::size_t>(omp_get_thread_num())];
    own.assign(totals.size(), 0);
#pragma omp for schedule(static)
    for (std::size_t i = 0; i < indices.size(); ++i) {
      own[static_cast<std::size_t>(indices[i])] += values[i];
    }
    for (const std::vector<float>& table : tables) {
#pragma omp for simd schedule(static) nowait
      for (std::size_t bin = 0; bin < totals.size(); ++bin) {
        totals[bin] += table[bin];
      }
    }
  }
}

template <HostAdd add, BinChoice bins>
void add_with_openmp(Trial& trial) {
  const auto indices = bins.indices(trial);
  const float* const values = random_whole_floats(trial.size()).data();
  std::vector<float> totals(bins.count());
  trial.measure(keys(trial.size()), [&] { add(indices, values, totals); });
  totals.assign(totals.size(), 0);
  add(indices, values, totals);
  bins.check(trial, std::span(totals));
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

constexpr Sweep host_bins_sweep{.full = {1 << 26, 1 << 24, 1 << 18}, .first = 1 << 18, .last = 1 << 22, .factor = 16};
const Workload floats_into_1k("scatter_floats_1k", add_into_bins<float, BinChoice{10}>, host_bins_sweep);
const Workload floats_into_1m("scatter_floats_1m", add_into_bins<float, BinChoice{20}>, host_bins_sweep);
const Workload float_atomics("atomic_add_float", add_in_a_kernel<BinChoice{20}>, host_bins_sweep);
const Peer host_bin_peers[] = {
    {"scatter_floats_1k", "OpenMP", add_with_openmp<add_by_private_bins, BinChoice{10}>, on_host, {.cpu = 0.8}},
    {"scatter_floats_1m", "OpenMP", add_with_openmp<add_by_private_bins, BinChoice{20}>, on_host, {.cpu = 0.8}},
    {"atomic_add_float", "OpenMP", add_with_openmp<add_by_omp_atomics, BinChoice{20}>, on_host, {.cpu = 0.9}}};

const ManyCounts<BinChoice{22}> counts_into_4m{"histogram_4m"};

}  // namespace
}  // namespace bench
