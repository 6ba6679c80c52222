// Softmax, layer norm and sums along each axis, each as one assignment.
#include "workloads/along.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "harness/bench.hpp"
#include "harness/pytorch.hpp"

namespace bench {

void RowMatrix::check_row_sums(Trial& trial, std::span<const float> sums) const {
  trial.check(count_wrong(sums, 0, [&](std::size_t i) { return std::accumulate(row(i).begin(), row(i).end(), 0.0); }));
}

namespace {

constexpr Sweep along_sweep{.full = {.gpu = 1 << 26, .cpu = 1 << 24, .software = 1 << 18}, .first = 1 << 12};

sd::Stream<float, 2> stream_of(const RowMatrix& matrix, const Trial& trial) {
  return {sd::Shape{matrix.rows, matrix.columns}, matrix.values, device_of(trial)};
}

// `formula_for(row)` gives what becomes of each of that row's elements.
void check_rows(Trial& trial, const RowMatrix& matrix, std::span<const float> results, const auto& formula_for) {
  trial.check(count_failures(matrix.rows, [&](std::size_t number) {
    const std::span<const float> row = matrix.row(number);
    const auto formula = formula_for(row);
    return std::equal(
        row.begin(), row.end(), results.subspan(number * matrix.columns).begin(),
        [&](float x, float result) { return std::abs(formula(x) - result) <= 1e-5F * (1 + std::abs(result)); });
  }));
}

void check_softmax(Trial& trial, const RowMatrix& matrix, std::span<const float> results) {
  check_rows(trial, matrix, results, [](std::span<const float> row) {
    const double total =
        std::accumulate(row.begin(), row.end(), 0.0, [](double sum, float x) { return sum + std::exp(x); });
    return [scale = static_cast<float>(1 / total)](float x) { return std::exp(x) * scale; };
  });
}

void softmax(Trial& trial, const RowMatrix& matrix) {
  const sd::Stream<float, 2> z = stream_of(matrix, trial);
  sd::Stream<float, 2> p(z.shape(), z.device());
  trial.measure(matrix.work(2), [&] {
    const auto e = sd::exp(z - sd::max_along(z, -1));
    p = e / sd::sum_along(e, -1);
  });
  check_softmax(trial, matrix, fetch(p));
}

// One group for each row, whose instances hold four elements each.
constexpr auto softmax_in_groups =
    sd::kernel([](sd::Instance it, sd::Group<1, 256> group, sd::Gather<float, 2> z, sd::Scatter<float, 2> p) {
      const auto row = it.index(0);
      const auto column = [&](int part) { return group.index(1) + 256 * part; };
      const auto top = group.reduce(
          sd::max(sd::max(z(row, column(0)), z(row, column(1))), sd::max(z(row, column(2)), z(row, column(3)))),
          sd::maximum{});
      const auto raised = [&](int part) { return sd::exp(z(row, column(part)) - top); };
      const std::array e = {raised(0), raised(1), raised(2), raised(3)};
      const auto scale = 1 / group.reduce(e[0] + e[1] + e[2] + e[3], std::plus<>{});
      for (int part = 0; const auto& each : e) {
        p(row, column(part++)) = each * scale;
      }
    });

void group_softmax(Trial& trial) {
  const RowMatrix matrix(trial, RowLength::of_1024);
  const sd::Stream<float, 2> z = stream_of(matrix, trial);
  sd::Stream<float, 2> p(z.shape(), z.device());
  trial.measure(matrix.work(2), [&] { softmax_in_groups.over({matrix.rows, 256})(z, p); });
  check_softmax(trial, matrix, fetch(p));
}

const Workload group_softmax_workload("group_softmax", group_softmax, along_sweep);

void layer_norm(Trial& trial, const RowMatrix& matrix) {
  const sd::Stream<float, 2> x = stream_of(matrix, trial);
  const sd::Stream<float> gain(std::vector<float>(matrix.columns, 2), x.device());
  const sd::Stream<float> bias(std::vector<float>(matrix.columns, 1), x.device());
  sd::Stream<float, 2> y(x.shape(), x.device());
  trial.measure(matrix.work(2), [&] {
    const auto centred = x - sd::mean_along(x, -1);
    y = centred * sd::rsqrt(sd::mean_along(centred * centred, -1) + 1e-5F) * gain + bias;
  });
  check_rows(trial, matrix, fetch(y), [](std::span<const float> row) {
    const auto count = static_cast<double>(row.size());
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / count;
    const double variance = std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / count - mean * mean;
    return [mean, scale = 2 / std::sqrt(variance + 1e-5)](float value) {
      return static_cast<float>((value - mean) * scale + 1);
    };
  });
}

std::span<const float> measure_sums(Trial& trial, const RowMatrix& matrix, int axis) {
  const sd::Stream<float, 2> x = stream_of(matrix, trial);
  sd::Stream<float, 2> sums;
  trial.measure(matrix.work(1), [&] { sums = sd::sum_along(x, axis); });
  return fetch(sums);
}

void sum_rows(Trial& trial, const RowMatrix& matrix) {
  matrix.check_row_sums(trial, measure_sums(trial, matrix, 1));
}

void sum_columns(Trial& trial, const RowMatrix& matrix) {
  const std::span<const float> sums = measure_sums(trial, matrix, 0);
  std::vector<double> expected(matrix.columns);
  for (std::size_t number = 0; number < matrix.rows; ++number) {
    std::transform(expected.begin(), expected.end(), matrix.row(number).begin(), expected.begin(), std::plus<>{});
  }
  trial.check(count_wrong(sums, 0, [&](std::size_t column) { return expected[column]; }));
}

struct AlongCase {
  const char* stem;
  void (*run)(Trial&, const RowMatrix&);
  std::size_t passes;
  double target;
  const char* torch_call;
  const char* torch_check;
};

constexpr AlongCase along_cases[] = {
    {"softmax", softmax, 2, 1, "y = torch.softmax(x, -1)", "(y.sum(-1) - 1).abs().max() < 1e-4"},
    {"layer_norm", layer_norm, 2, 1, "y = torch.layer_norm(x, gain.shape, gain, bias)",
     "(y.mean(-1) - 1).abs().max() < 1e-3"},
    {"sum_along_rows", sum_rows, 1, 0.95, "y = x.sum(1, keepdim=True)", "y.double().sum() == x.double().sum()"},
    {"sum_along_columns", sum_columns, 1, 0.95, "y = x.sum(0, keepdim=True)", "y.double().sum() == x.double().sum()"},
};

void with_pytorch(Trial& trial, const AlongCase& chosen, const RowMatrix& matrix) {
  const std::string shape = std::to_string(matrix.rows) + ", " + std::to_string(matrix.columns);
  measure_pytorch(trial, matrix.work(chosen.passes),
                  {"x = torch.randint(-4, 5, (" + shape +
                       ")).float()\ngain = torch.full(x.shape[1:], 2.0)\nbias = torch.ones(x.shape[1:])",
                   chosen.torch_call, chosen.torch_check});
}

#if defined(BENCH_HAS_LIBMVEC)
void softmax_with_libmvec(Trial& trial, const RowMatrix& matrix) {
  const std::span<float> results = scratch<float>(matrix.values.size());
  trial.measure(matrix.work(2), [&] { matrix.softmax_with_libmvec(results.data()); });
  check_softmax(trial, matrix, results);
}

const Peer group_softmax_peer("group_softmax", "libmvec",
                              [](Trial& trial) {
                                softmax_with_libmvec(trial, {trial, RowLength::of_1024});
                              },
                              on_host, {.cpu = 0.6});
#endif

const bool along_is_registered = [] {
  for (const RowLength length : {RowLength::of_1024, RowLength::of_32, RowLength::of_3, RowLength::odd}) {
    for (const AlongCase& chosen : along_cases) {
      const std::string name = name_with(chosen.stem, length);
      Workload(
          name,
          [&chosen, length](Trial& trial) {
            chosen.run(trial, {trial, length});
          },
          along_sweep);
      peers().push_back({name,
                         "PyTorch",
                         [&chosen, length](Trial& trial) {
                           with_pytorch(trial, chosen, {trial, length});
                         },
                         {},
                         on_pytorch_device,
                         {.gpu = chosen.target}});
    }
#if defined(BENCH_HAS_LIBMVEC)
    peers().push_back({name_with("softmax", length),
                       "libmvec",
                       [length](Trial& trial) {
                         softmax_with_libmvec(trial, {trial, length});
                       },
                       {},
                       on_host,
                       {.cpu = 0.9}});
#endif
  }
  return true;
}();

}  // namespace
}  // namespace bench
