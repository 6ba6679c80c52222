// Forward and reverse mode are right on random smooth kernels. All are captured at run time, so the CPU interprets
// them.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include "differential/derivative_trial.hpp"
#include "differential/generate.hpp"
#include "differential/kernel.hpp"
#include "differential/sweep/shrink.hpp"
#include "support/features.hpp"

namespace differential {
namespace {

// A kernel's lambda cannot capture, so it finds its tree here.
struct Smooth {
  static inline Tree held;
  static constexpr const Tree& tree() { return held; }
};

template <int Position>
struct CaptureCase {
  static CapturedKernel run() {
    return {Signature<layout_count + Position>::template lambda<Smooth>(), Smooth::held.layout.rank};
  }
};

CapturedKernel capture() {
  return cases<CaptureCase, smooth_layout_count>[static_cast<std::size_t>(Smooth::held.seed % smooth_layout_count)]();
}

std::string failure_of_held(Tally& tally) {
  try {
    return DerivativeTrial(Smooth::held, capture().info(), tally).run();
  } catch (const std::exception& error) {
    return error.what() + std::string("\n");
  }
}

// Without some statement, a kernel may be one that does not compile.
bool still_fails() {
  try {
    Tally ignored;
    return !failure_of_held(ignored).empty();
  } catch (const Misused&) {
    return false;
  }
}

void check_seed(int seed, Tally& tally) {
  CAPTURE(seed);
  Smooth::held = generate_smooth(seed);
  const std::string failure = failure_of_held(tally);
  if (!failure.empty()) {
    shrink(Smooth::held, &Smooth::held.body, still_fails);
    Tally ignored;
    // Catch2 would wrap the shader's lines.
    std::printf("%s\nseed %d, shrunk: %.600s\n", capture().glsl().c_str(), seed, failure_of_held(ignored).c_str());
    ++tally.failed;
    FAIL_CHECK(failure.substr(0, failure.find('\n')));
  }
}

void check_coverage(const Tally& tally) {
  CHECK(tally.flowing >= tally.kernels * 3 / 4);
  CHECK(tally.carried >= tally.kernels / 4);
  CHECK(tally.turned >= tally.kernels / 200);
  CHECK(tally.refused <= tally.kernels / 8);
  CHECK(tally.singular <= tally.kernels / 100);
  CHECK(tally.jumps <= tally.elements / 200);
  CHECK(tally.out_of_range <= tally.elements / 20);
}

int from_environment(const char* variable, int otherwise) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : otherwise;
}

TEST_CASE("Random kernels have the right derivatives", "[differential][autodiff]") {
  NEEDS(double);
  Tally tally;
  for (int seed = 0; seed < (sd::default_device().is_cpu() ? 500 : 10); ++seed) {
    check_seed(seed, tally);
  }
  check_coverage(tally);
}

TEST_CASE("Any number of random kernels have the right derivatives", "[.derivative_sweep]") {
  NEEDS(double);
  const int first_seed = from_environment("FIRST_SEED", 0);
  const int kernels = from_environment("KERNELS", 1000);
  Tally tally;
  for (int done = 1; done <= kernels; ++done) {
    check_seed(first_seed + done - 1, tally);
    if (done % 100 == 0 || done == kernels) {
      std::printf(
          "%d kernels from seed %d on %s: %d failed, %d flow, %d keep checkpoints, %d turned, %d refused, %d singular; "
          "of %d results, %d at jumps and %d out of range\n",
          done, first_seed, sd::default_device().name().c_str(), tally.failed, tally.flowing, tally.carried,
          tally.turned, tally.refused, tally.singular, tally.elements, tally.jumps, tally.out_of_range);
    }
    std::fflush(stdout);
  }
  check_coverage(tally);
}

}  // namespace
}  // namespace differential
