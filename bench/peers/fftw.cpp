// The transforms in FFTW, with measured plans. OpenMP shares out a batch, and FFTW's threads a single transform.
#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include "harness/data.hpp"
#include "workloads/fft.hpp"

namespace bench {
namespace {

// When the time is up FFTW falls back on an estimate, which can be ten times slower.
constexpr double planning_seconds = 8;

void plan_for(int threads) {
  static const bool has_threads = fftwf_init_threads() != 0 && fftw_init_threads() != 0;
  if (!has_threads) {
    throw std::runtime_error("FFTW cannot start its threads");
  }
  fftwf_plan_with_nthreads(threads);
  fftw_plan_with_nthreads(threads);
  fftwf_set_timelimit(planning_seconds);
  fftw_set_timelimit(planning_seconds);
}

// On a cache line's boundary, so that no vector straddles two.
void* aligned_scratch(std::size_t size, int slot) {
  std::size_t room = size + 64;
  void* start = scratch_bytes(room, slot).data();
  return std::align(64, size, start, room);
}

// A plan for a few transforms is soon measured, and serves the whole batch.
Trial::Action plan_batch(const Fourier& problem, fftwf_complex* from, fftwf_complex* to) {
  const auto n = static_cast<int>(problem.side);
  plan_for(1);
  const std::shared_ptr<fftwf_plan_s> plan(fftwf_plan_many_dft(1, &n, Fourier::batch_step, from, nullptr, 1, n, to,
                                                               nullptr, 1, n, FFTW_FORWARD, FFTW_MEASURE),
                                           fftwf_destroy_plan);
  return [=, &problem] {
#pragma omp parallel for schedule(static)
    for (std::size_t row = 0; row < problem.batch; row += Fourier::batch_step) {
      fftwf_execute_dft(plan.get(), from + row * problem.side, to + row * problem.side);
    }
  };
}

Trial::Action launch_of(fftwf_plan made) {
  return [plan = std::shared_ptr<fftwf_plan_s>(made, fftwf_destroy_plan)] { fftwf_execute(plan.get()); };
}

Trial::Action launch_of(fftw_plan made) {
  return [plan = std::shared_ptr<fftw_plan_s>(made, fftw_destroy_plan)] { fftw_execute(plan.get()); };
}

Trial::Action plan_single(const Fourier& problem, void* from, void* to) {
  const std::vector<int> sides = problem.sides();
  const auto rank = static_cast<int>(problem.rank);
  plan_for(omp_get_max_threads());
  switch (problem.points) {
    case Points::complex_float:
      break;
    case Points::complex_double:
      return launch_of(fftw_plan_dft(rank, sides.data(), static_cast<fftw_complex*>(from),
                                     static_cast<fftw_complex*>(to), FFTW_FORWARD, FFTW_MEASURE));
    case Points::real_float:
      return launch_of(fftwf_plan_dft_r2c(rank, sides.data(), static_cast<float*>(from),
                                          static_cast<fftwf_complex*>(to), FFTW_MEASURE));
  }
  return launch_of(fftwf_plan_dft(rank, sides.data(), static_cast<fftwf_complex*>(from),
                                  static_cast<fftwf_complex*>(to), FFTW_FORWARD, FFTW_MEASURE));
}

void with_fftw(Trial& trial, const Fourier& problem) {
  void* const from = aligned_scratch(problem.input.size(), 3);
  void* const to = aligned_scratch(problem.result_bytes, 0);
  const double start = omp_get_wtime();
  const Trial::Action launch =
      problem.batch == 1 ? plan_single(problem, from, to)
                         : plan_batch(problem, static_cast<fftwf_complex*>(from), static_cast<fftwf_complex*>(to));
  if (omp_get_wtime() - start >= planning_seconds) {
    std::cerr << "FFTW ran out of time for planning, so the next figure understates it\n";
  }
  // Planning writes over both arrays.
  std::copy(problem.input.begin(), problem.input.end(), static_cast<std::byte*>(from));
  trial.measure(problem.work(), launch);
  problem.check(trial, {static_cast<const std::byte*>(to), problem.result_bytes});
}

const CasePeers<Fourier> fftw_peers(fourier_cases, "FFTW", with_fftw, on_host);

}  // namespace
}  // namespace bench
