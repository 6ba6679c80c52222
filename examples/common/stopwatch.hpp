// Times work on a device.
#pragma once

#include <chrono>
#include <concepts>

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// Runs the work twice, and times the second run: the first also compiles the kernels.
template <std::invocable Work>
double seconds_of(const streamdsl::Device& device, Work&& work) {
  work();
  device.finish();
  const auto start = std::chrono::steady_clock::now();
  work();
  device.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace examples
