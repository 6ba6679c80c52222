// The blurs that halide_schedule.cpp compiles.
#include <HalideBuffer.h>

#include "harness/registry.hpp"
#include "workloads/blur.hpp"

extern "C" int halide_blur_uint16(halide_buffer_t* image, halide_buffer_t* result);
extern "C" int halide_blur_float(halide_buffer_t* image, halide_buffer_t* result);

namespace bench {
namespace {

template <class T, int (*blur)(halide_buffer_t*, halide_buffer_t*)>
void blur_with_halide(Trial& trial) {
  const Blur<T> problem(trial);
  const std::span<T> result = scratch<T>(problem.image.size());
  const auto side = static_cast<int>(problem.side);
  Halide::Runtime::Buffer<const T> from(problem.image.data(), side, side);
  Halide::Runtime::Buffer<T> to(result.data(), side, side);
  trial.measure(problem.work(), [&] { blur(from, to); });
  problem.check(trial, result);
}

const Peer shorts_peer("blur_uint16", "Halide", blur_with_halide<std::uint16_t, halide_blur_uint16>, on_host,
                       {.cpu = 0.9});
const Peer wide_sums_peer("blur_uint16_in_int", "Halide", blur_with_halide<std::uint16_t, halide_blur_uint16>, on_host,
                          {.cpu = 0.9});
const Peer floats_peer("blur_float", "Halide", blur_with_halide<float, halide_blur_float>, on_host, {.cpu = 0.9});

}  // namespace
}  // namespace bench
