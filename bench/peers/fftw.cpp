// The batch of transforms in FFTW, with a measured plan, and OpenMP over the rows.
#include <fftw3.h>

#include <algorithm>
#include <memory>

#include "harness/registry.hpp"
#include "workloads/fft.hpp"

namespace bench {
namespace {

void fft_with_fftw(Trial& trial) {
  constexpr std::size_t length = FftBatch::length;
  const FftBatch problem(trial);
  const std::span<float> signals = scratch<float>(problem.parts.size(), 1);
  const std::span<float> spectra = scratch<float>(problem.parts.size());
  auto* const from = reinterpret_cast<fftwf_complex*>(signals.data());
  auto* const to = reinterpret_cast<fftwf_complex*>(spectra.data());
  const std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)> plan(
      fftwf_plan_dft_1d(length, from, to, FFTW_FORWARD, FFTW_MEASURE), fftwf_destroy_plan);
  std::copy(problem.parts.begin(), problem.parts.end(), signals.begin());
  trial.measure(problem.work(), [&] {
#pragma omp parallel for schedule(static)
    for (std::size_t row = 0; row < problem.rows; ++row) {
      fftwf_execute_dft(plan.get(), from + row * length, to + row * length);
    }
  });
  problem.check(trial, spectra);
}

const Peer fftw_peer("fft", "FFTW", fft_with_fftw, on_host);

}  // namespace
}  // namespace bench
