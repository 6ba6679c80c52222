// Inputs and result buffers on the host. They are made once, on all cores, because they run to gibibytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace bench {

struct Distribution {
  unsigned seed = 0;
  double low = -1;
  double high = 1;

  bool operator==(const Distribution&) const = default;
};

/// Uniform values, valid until exit. T is float, double, uint8_t, uint16_t, int32_t or uint32_t.
template <class T>
std::span<const T> random(std::size_t count, Distribution distribution = {});

/// Random in all 32 bits.
inline std::span<const std::uint32_t> random_words(std::size_t count) {
  return random<std::uint32_t>(count, {.seed = 1, .low = 0, .high = 0x1p32});
}

/// Small and of both signs, so that their sums are exact in any order. Valid until more are asked for.
std::span<const float> random_whole_floats(std::size_t count);

std::span<std::byte> scratch_bytes(std::size_t size, int slot);

/// Room for results, valid until the slot is asked for again. All its bits are set, so that no trial can pass on the
/// results of the one before.
template <class T>
std::span<T> scratch(std::size_t count, int slot = 0) {
  return {reinterpret_cast<T*>(scratch_bytes(count * sizeof(T), slot).data()), count};
}

}  // namespace bench
