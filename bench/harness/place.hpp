// A device as the harness sees it. Nothing here needs the library, so nvcc can read it.
#pragma once

#include <cstddef>
#include <string>

namespace bench {

enum class PlaceKind { gpu, cpu, software };

struct Place {
  std::size_t index = 0;  ///< In streamdsl::devices().
  std::string id;
  std::string name;
  PlaceKind kind = PlaceKind::cpu;
};

/// A value for each kind of device.
template <class T>
struct PerKind {
  T gpu{};
  T cpu{};
  T software{};

  [[nodiscard]] T on(const Place& place) const {
    if (place.kind == PlaceKind::gpu) {
      return gpu;
    }
    return place.kind == PlaceKind::cpu ? cpu : software;
  }
};

inline bool anywhere(const Place& /*place*/) {
  return true;
}

inline bool on_host(const Place& place) {
  return place.kind != PlaceKind::gpu;
}

}  // namespace bench
