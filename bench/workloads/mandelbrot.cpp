// Mandelbrot in the library and in OpenMP.
#include "workloads/mandelbrot.hpp"

#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr auto escape = sd::kernel([](sd::Instance it, sd::Uniform<float> step, sd::Out<int> result) {
  auto real = Mandelbrot::left + step * sd::cast<float>(it.index(1));
  auto imaginary = Mandelbrot::top + step * sd::cast<float>(it.index(0));
  auto x = it.var(0.f);
  auto y = it.var(0.f);
  auto count = it.var(0);
  sd::while_([&] { return count < Mandelbrot::limit && x * x + y * y <= 4.f; },
             [&] {
               auto next_x = x * x - y * y + real;
               y = 2.f * x * y + imaginary;
               x = next_x;
               count += 1;
             });
  result = count;
});

void mandelbrot_with_streamdsl(Trial& trial) {
  const Mandelbrot problem(trial);
  sd::Stream<int, 2> counts(sd::Shape{problem.side, problem.side}, device_of(trial));
  trial.measure(problem.work(), [&] { escape(problem.step, counts); });
  problem.check(trial, fetch(counts));
}

int escape_on_host(float step, std::size_t row, std::size_t column) {
  const float real = Mandelbrot::left + step * static_cast<float>(column);
  const float imaginary = Mandelbrot::top + step * static_cast<float>(row);
  float x = 0;
  float y = 0;
  int count = 0;
  while (count < Mandelbrot::limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
    ++count;
  }
  return count;
}

void mandelbrot_with_openmp(Trial& trial) {
  const Mandelbrot problem(trial);
  const std::span<int> counts = scratch<int>(problem.side * problem.side);
  trial.measure(problem.work(), [&] {
#pragma omp parallel for schedule(dynamic)
    for (std::size_t row = 0; row < problem.side; ++row) {
      for (std::size_t column = 0; column < problem.side; ++column) {
        counts[row * problem.side + column] = escape_on_host(problem.step, row, column);
      }
    }
  });
  problem.check(trial, counts);
}

const Workload mandelbrot_workload("mandelbrot", mandelbrot_with_streamdsl, Mandelbrot::sweep);
const Peer mandelbrot_peer("mandelbrot", "OpenMP", mandelbrot_with_openmp, on_host, {.cpu = 4});

}  // namespace

// Near the set's edge the count is chaotic, and depends on which multiplies were fused.
void Mandelbrot::check(Trial& trial, std::span<const int> counts) const {
  const auto expected_at = [&](std::size_t i) { return escape_on_host(step, i / side, i % side); };
  trial.check(count_wrong(counts, 0, expected_at), counts.size() / 200);
}

}  // namespace bench
