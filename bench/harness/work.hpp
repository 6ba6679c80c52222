// What one call of a workload does, and what a trial finds out about it.
#pragma once

#include <cstddef>
#include <optional>

namespace bench {

/// The bytes that a caller moves to the device and back, if the inputs start on the host and the results end there.
struct Traffic {
  double uploaded = 0;
  double downloaded = 0;
};

/// Give whichever count limits the call, or none if only its time matters.
struct Work {
  double bytes = 0;
  double flops = 0;
  double keys = 0;
  std::optional<Traffic> traffic{};

  /// Takes bytes. Leave out a result that the call itself brings to the host.
  [[nodiscard]] Work with_transfers(std::size_t uploaded, std::size_t downloaded) const {
    return {bytes, flops, keys, Traffic{static_cast<double>(uploaded), static_cast<double>(downloaded)}};
  }
};

inline Work bytes(std::size_t count) {
  return {.bytes = static_cast<double>(count)};
}

inline Work flops(std::size_t count) {
  return {.flops = static_cast<double>(count)};
}

inline Work keys(std::size_t count) {
  return {.keys = static_cast<double>(count)};
}

struct Measurement {
  Work work;
  double seconds = 0;                           ///< For one call.
  std::optional<double> first_call_seconds{};   ///< Only if that call had to compile a shader.
  std::optional<double> scratch_per_element{};  ///< In bytes.
};

}  // namespace bench
