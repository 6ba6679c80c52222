// Transforms with sd::fft and sd::rfft, and their check.
#include "workloads/fft.hpp"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>
#include <type_traits>
#include <vector>

#include <streamdsl/fft.hpp>

#include "harness/bench.hpp"

namespace bench {
namespace {

using Weight = std::complex<double>;

template <class In, class Out, int N>
void transform(Trial& trial, const Fourier& problem, sd::Shape<N> from, sd::Shape<N> to, const auto& call) {
  const sd::Stream<In, N> input(from, elements_in<In>(problem.input), device_of(trial));
  sd::Stream<Out, N> output(to, device_of(trial));
  trial.measure(problem.work(), [&] { call(output, input); });
  problem.check(trial, std::as_bytes(fetch(output)));
}

template <class T>
void transform_complex(Trial& trial, const Fourier& problem) {
  const std::size_t n = problem.side;
  if (problem.rank == 1) {
    const sd::Shape shape{problem.batch, n};
    transform<T, T>(trial, problem, shape, shape, [](auto& out, const auto& x) { sd::fft(out, x); });
  } else if (problem.rank == 2) {
    const sd::Shape shape{n, n};
    transform<T, T>(trial, problem, shape, shape, [](auto& out, const auto& x) { sd::fft(out, x, {0, 1}); });
  } else {
    const sd::Shape shape{n, n, n};
    transform<T, T>(trial, problem, shape, shape, [](auto& out, const auto& x) { sd::fft(out, x, {0, 1, 2}); });
  }
}

void fft_with_streamdsl(Trial& trial, const Fourier& problem) {
  switch (problem.points) {
    case Points::complex_float:
      return transform_complex<std::complex<float>>(trial, problem);
    case Points::complex_double:
      return transform_complex<std::complex<double>>(trial, problem);
    case Points::real_float:
      return transform<float, std::complex<float>>(trial, problem, sd::Shape{problem.side, problem.side},
                                                   sd::Shape{problem.side, problem.last_result_side()},
                                                   [](auto& out, const auto& x) {
                                                     sd::rfft(out, x, {0, 1});
                                                   });
  }
}

// A chirp for each axis, and its transform, which Gauss's sum gives. Both have a constant magnitude.
struct Chirps {
  Chirps(const Fourier& problem, std::int64_t skew)
      : weights(scratch<Weight>(problem.rank * problem.side, 1)), transformed(scratch<Weight>(weights.size(), 2)) {
    const auto n = static_cast<std::int64_t>(problem.side);
    const auto eighths = [&](double magnitude, std::int64_t count) {
      return std::polar(magnitude,
                        std::numbers::pi * static_cast<double>(count % (8 * n)) / static_cast<double>(4 * n));
    };
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const auto k = static_cast<std::int64_t>(i % problem.side);
      // It tells the axes apart, and forward from backward. The sum needs it to have the parity of n.
      const std::int64_t shift = n + 2 + 2 * skew * static_cast<std::int64_t>(i / problem.side);
      weights[i] = eighths(1, 4 * k * (k + shift));
      transformed[i] = eighths(std::sqrt(problem.side), n - (shift - 2 * k) * (shift - 2 * k));
    }
  }

  std::span<Weight> weights;
  std::span<Weight> transformed;
};

// A line runs along the last axis, and has the product of the other axes' weights.
Weight weighted_line(const Fourier& problem, std::span<const Weight> weights, std::size_t line, const auto& point_at) {
  Weight sum = 0;
  for (std::size_t k = 0; k < problem.side; ++k) {
    sum += weights[k] * Weight(point_at(k));
  }
  for (std::size_t axis = 1; axis < problem.rank; ++axis, line /= problem.side) {
    sum *= weights[axis * problem.side + line % problem.side];
  }
  return sum;
}

// The transform's matrix is symmetric, so w . fft(x) = fft(w) . x, in which every element takes part.
template <class In, class Part>
std::size_t count_wrong_transforms(const Fourier& problem, std::span<const std::byte> spectra, std::int64_t skew = 1) {
  const auto input = elements_in<In>(problem.input);
  const auto output = elements_in<std::complex<Part>>(spectra);
  const std::size_t n = problem.side;
  const std::size_t kept = problem.last_result_side();
  const Chirps chirps(problem, skew);
  std::vector<Weight> gaps(input.size() / n);
#pragma omp parallel for schedule(static)
  for (std::size_t line = 0; line < gaps.size(); ++line) {
    // What the half spectrum of a square leaves out is the conjugate of the opposite point.
    const auto result_at = [&](std::size_t k) {
      return k < kept ? output[line * kept + k] : std::conj(output[(n - line) % n * kept + n - k]);
    };
    gaps[line] = weighted_line(problem, chirps.weights, line, result_at) -
                 weighted_line(problem, chirps.transformed, line, [&](std::size_t k) { return input[line * n + k]; });
  }
  const std::size_t lines = gaps.size() / problem.batch;
  const auto points = static_cast<double>(lines * n);
  const double typical_sum = points * std::sqrt(std::is_same_v<In, Part> ? 1.0 / 3 : 2.0 / 3);
  const double tolerance = 4 * std::log2(points) * std::numeric_limits<Part>::epsilon() * typical_sum;
  return count_failures(problem.batch, [&](std::size_t number) {
    const std::span own = std::span(gaps).subspan(number * lines, lines);
    const auto add = [](std::complex<long double> sum, Weight gap) { return sum + std::complex<long double>(gap); };
    return std::abs(std::accumulate(own.begin(), own.end(), std::complex<long double>(), add)) <= tolerance;
  });
}

const CaseWorkloads<Fourier> fourier_workloads(fourier_cases, fft_with_streamdsl);

}  // namespace

Fourier::Fourier(const Trial& trial, const FourierCase& chosen)
    : points(chosen.points), rank(chosen.rank), side(chosen.length) {
  std::size_t count = trial.size();
  if (side == 0) {
    side = static_cast<std::size_t>(std::lround(std::pow(count, 1.0 / static_cast<double>(rank))));
  } else {
    batch = (count / side + batch_step - 1) / batch_step * batch_step;
    count = batch * side;
  }
  const std::size_t parts = points == Points::real_float ? count : 2 * count;
  const bool is_double = points == Points::complex_double;
  input =
      is_double ? std::as_bytes(random<double>(parts, {.seed = 1})) : std::as_bytes(random<float>(parts, {.seed = 1}));
  result_bytes = count / side * last_result_side() * 2 * (is_double ? sizeof(double) : sizeof(float));
}

void Fourier::check(Trial& trial, std::span<const std::byte> spectra) const {
  switch (points) {
    case Points::complex_float:
      return trial.check(count_wrong_transforms<std::complex<float>, float>(*this, spectra));
    case Points::complex_double:
      return trial.check(count_wrong_transforms<std::complex<double>, double>(*this, spectra));
    case Points::real_float:
      // An error may cancel with that of the opposite point, but hardly under two sets of weights.
      return trial.check(count_wrong_transforms<float, float>(*this, spectra) +
                         count_wrong_transforms<float, float>(*this, spectra, 390));
  }
}

}  // namespace bench
