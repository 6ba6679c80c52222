// The convolution in the library and in OpenMP. Its width is a constant on every side, so the loops unroll.
#include "workloads/convolution.hpp"

#include <algorithm>

#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr int width = Convolution::width;
constexpr int radius = Convolution::radius;

constexpr auto convolve =
    sd::kernel([](sd::Instance it, sd::Gather<float, 2> image, sd::Gather<float, 2> weights, sd::Out<float> result) {
      auto total = it.var(0.f);
      for (int j = 0; j < width; ++j) {
        for (int k = 0; k < width; ++k) {
          total += weights(j, k) * image(it.index(0) + (j - radius), it.index(1) + (k - radius));
        }
      }
      result = total;
    });

void convolution_with_streamdsl(Trial& trial) {
  const Convolution problem(trial);
  const sd::Stream<float, 2> image(sd::Shape{problem.side, problem.side}, problem.image, device_of(trial));
  const sd::Stream<float, 2> weights(sd::Shape{width, width}, problem.weights, device_of(trial));
  sd::Stream<float, 2> result(image.shape(), device_of(trial));
  trial.measure(problem.work(), [&] { convolve(image, weights, result); });
  problem.check(trial, fetch(result));
}

void convolve_on_host(const float* image, const float* weights, float* __restrict result, int side) {
#pragma omp parallel for schedule(static)
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      float total = 0;
      for (int j = 0; j < width; ++j) {
        for (int k = 0; k < width; ++k) {
          const int y = std::clamp(row + j - radius, 0, side - 1);
          const int x = std::clamp(column + k - radius, 0, side - 1);
          total += weights[j * width + k] * image[y * side + x];
        }
      }
      result[row * side + column] = total;
    }
  }
}

void convolve_on_host(const Convolution& problem, std::span<float> result) {
  convolve_on_host(problem.image.data(), problem.weights.data(), result.data(), static_cast<int>(problem.side));
}

void convolution_with_openmp(Trial& trial) {
  const Convolution problem(trial);
  const std::span<float> result = scratch<float>(problem.image.size());
  trial.measure(problem.work(), [&] { convolve_on_host(problem, result); });
  problem.check(trial, result);
}

const Workload convolution_workload("convolution", convolution_with_streamdsl, Convolution::sweep);
const Peer convolution_peer("convolution", "OpenMP", convolution_with_openmp, on_host, {.cpu = 4});

}  // namespace

void Convolution::check(Trial& trial, std::span<const float> result) const {
  const std::span<float> expected = scratch<float>(image.size(), 1);
  convolve_on_host(*this, expected);
  trial.check(count_wrong(result, 2e-5, [&](std::size_t i) { return expected[i]; }));
}

}  // namespace bench
