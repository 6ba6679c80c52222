// Structs that several test files use as elements.
#pragma once

#include <cstdint>

#include <streamdsl/streamdsl.hpp>

namespace support {

struct Particle {
  streamdsl::float3 position;
  float mass;

  bool operator==(const Particle&) const = default;
};

// It has padding after each small member.
struct Reading {
  std::int8_t channel;
  double level;
  std::uint16_t flags;

  bool operator==(const Reading&) const = default;
};

// Its last members follow the tail padding of a nested struct.
struct Record {
  bool valid;
  Reading reading;
  streamdsl::uchar3 colour;
  std::int64_t time;

  bool operator==(const Record&) const = default;
};

// The function x -> scale * x + shift.
struct Affine {
  std::uint32_t scale;
  std::uint32_t shift;

  bool operator==(const Affine&) const = default;
};

}  // namespace support

STREAMDSL_STRUCT(support::Particle, position, mass);
STREAMDSL_STRUCT(support::Reading, channel, level, flags);
STREAMDSL_STRUCT(support::Record, valid, reading, colour, time);
STREAMDSL_STRUCT(support::Affine, scale, shift);

namespace support {

// Associative, and sensitive to any change of order.
inline constexpr auto compose = [](auto first, auto second) {
  return streamdsl::make<Affine>(first.scale * second.scale, first.shift * second.scale + second.shift);
};

inline constexpr Affine unchanged{1, 0};

// The same in plain C++, to check it against.
inline Affine compose_on_host(Affine first, Affine second) {
  return {first.scale * second.scale, first.shift * second.scale + second.shift};
}

// Each scale is odd, so that no step forgets those before it.
inline Affine numbered_step(int number) {
  const auto bits = static_cast<std::uint32_t>(number) * 2654435761U;
  return {bits >> 7 | 1U, bits + 1};
}

}  // namespace support
