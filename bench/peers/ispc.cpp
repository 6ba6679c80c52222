// Mandelbrot in ISPC, with 16 instances to a gang, and OpenMP over the rows.
#include "harness/data.hpp"
#include "harness/registry.hpp"
#include "workloads/mandelbrot.hpp"

extern "C" void escape_row(float left, float imaginary, float step, int limit, int length, int* counts);

namespace bench {
namespace {

void mandelbrot_with_ispc(Trial& trial) {
  const Mandelbrot problem(trial);
  const std::span<int> counts = scratch<int>(problem.side * problem.side);
  trial.measure(problem.work(), [&] {
#pragma omp parallel for schedule(dynamic)
    for (std::size_t row = 0; row < problem.side; ++row) {
      escape_row(Mandelbrot::left, Mandelbrot::top + problem.step * static_cast<float>(row), problem.step,
                 Mandelbrot::limit, static_cast<int>(problem.side), &counts[row * problem.side]);
    }
  });
  problem.check(trial, counts);
}

const Peer ispc_peer("mandelbrot", "ISPC", mandelbrot_with_ispc, on_host, {.cpu = 0.95});

}  // namespace
}  // namespace bench
