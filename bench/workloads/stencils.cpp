// A 3x3 blur, and a red-black sweep of Gauss and Seidel's method.
#include <algorithm>

#include "harness/bench.hpp"
#include "workloads/blur.hpp"

namespace bench {
namespace {

// Halide adds in the samples' own type. C++ would widen them to int.
template <class T, class Sum>
constexpr auto blur = sd::kernel([](sd::Instance it, sd::Gather<T, 2> image, sd::Out<T> result) {
  // Halide turns a division of floats into a product too.
  const auto third_of = [](const auto& sum) {
    if constexpr (std::integral<T>) {
      return sd::cast<Sum>(sum) / 3;
    } else {
      return sum * (1.f / 3);
    }
  };
  const auto across = [&](int down) {
    const auto row = it.index(0) + down;
    const auto column = it.index(1);
    return third_of(image(row, column - 1) + image(row, column) + image(row, column + 1));
  };
  result = sd::cast<T>(third_of(across(-1) + across(0) + across(1)));
});

template <class T, class Sum = T>
void blur_with_streamdsl(Trial& trial) {
  const Blur<T> problem(trial);
  const sd::Stream<T, 2> image(sd::Shape{problem.side, problem.side}, problem.image, device_of(trial));
  sd::Stream<T, 2> result(image.shape(), device_of(trial));
  trial.measure(problem.work(), [&] { blur<T, Sum>(image, result); });
  problem.check(trial, fetch(result));
}

const Workload blur_shorts("blur_uint16", blur_with_streamdsl<std::uint16_t>, blur_sweep);
const Workload blur_wide_sums("blur_uint16_in_int", blur_with_streamdsl<std::uint16_t, int>, blur_sweep);
const Workload blur_floats("blur_float", blur_with_streamdsl<float>, blur_sweep);

// Each cell of one colour becomes the mean of its neighbours, which have the other. The rim stays as it is.
constexpr auto relax = sd::kernel([](sd::Instance it, sd::Uniform<int> colour, sd::Scatter<float, 2> u) {
  const auto row = it.index(0) + 1;
  const auto column = 2 * it.index(1) + 1 + ((row + colour) & 1);
  u(row, column) = 0.25f * (u(row - 1, column) + u(row + 1, column) + u(row, column - 1) + u(row, column + 1));
});

struct RedBlack {
  explicit RedBlack(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const { return bytes(4 * start.size_bytes()); }

  void sweep_on_host(float* u) const {
    const std::size_t length = side;
    for (std::size_t colour = 0; colour < 2; ++colour) {
#pragma omp parallel for schedule(static)
      for (std::size_t row = 1; row < length - 1; ++row) {
        float* const cell = u + row * length + 1 + (row + colour) % 2;
        const float* const above = cell - length;
        const float* const before = cell - 1;
#pragma omp simd
        for (std::size_t i = 0; i < length - 2; i += 2) {
          cell[i] = 0.25f * (above[i] + cell[i + length] + before[i] + cell[i + 1]);
        }
      }
    }
  }

  [[nodiscard]] std::span<float> fresh_grid() const {
    const std::span<float> u = scratch<float>(start.size());
    std::copy(start.begin(), start.end(), u.begin());
    return u;
  }

  // After one sweep, the second colour is the mean of its new neighbours, and the first of its old ones.
  void check(Trial& trial, std::span<const float> u) const {
    trial.check(count_wrong(u, 1e-6, [&](std::size_t i) {
      const std::size_t row = i / side;
      const std::size_t column = i % side;
      const std::span<const float> seen = (row + column) % 2 == 0 ? u : start;
      const bool is_rim = row % (side - 1) == 0 || column % (side - 1) == 0;
      return is_rim ? start[i] : 0.25f * (seen[i - side] + seen[i + side] + seen[i - 1] + seen[i + 1]);
    }));
  }

  std::size_t side;
  std::span<const float> start = random<float>(side * side, {.seed = 1, .low = 1, .high = 2});
};

void red_black_with_streamdsl(Trial& trial) {
  const RedBlack problem(trial);
  sd::Stream<float, 2> u(sd::Shape{problem.side, problem.side}, problem.start, device_of(trial));
  const auto sweep = [&] {
    for (const int colour : {0, 1}) {
      relax.over({problem.side - 2, problem.side / 2 - 1})(colour, u);
    }
  };
  trial.measure(problem.work(), sweep);
  u.upload(problem.start);
  sweep();
  problem.check(trial, fetch(u));
}

void red_black_with_openmp(Trial& trial) {
  const RedBlack problem(trial);
  const std::span<float> timed = problem.fresh_grid();
  trial.measure(problem.work(), [&] { problem.sweep_on_host(timed.data()); });
  const std::span<float> u = problem.fresh_grid();
  problem.sweep_on_host(u.data());
  problem.check(trial, u);
}

const Workload red_black("red_black", red_black_with_streamdsl, blur_sweep);
const Peer red_black_peer("red_black", "OpenMP", red_black_with_openmp, on_host, {.cpu = 0.9});

}  // namespace
}  // namespace bench
