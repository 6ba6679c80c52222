// One implementation of one workload on one device: its timing, and the verdict on its result.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "harness/place.hpp"

namespace bench {

/// What one call does. Give whichever limits it, or neither if only its time matters.
struct Work {
  double bytes = 0;
  double flops = 0;
};

inline Work bytes(std::size_t count) {
  return {.bytes = static_cast<double>(count)};
}

inline Work flops(std::size_t count) {
  return {.flops = static_cast<double>(count)};
}

struct Measurement {
  Work work;
  double seconds = 0;  ///< For one call.
};

class Trial {
 public:
  using Action = std::function<void()>;

  Trial(Place place, Action wait) : place_(std::move(place)), wait_(std::move(wait)) {}

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] std::size_t size(PerKind<std::size_t> sizes) const { return sizes.on(place_); }

  /// Warms up, then takes the median of several samples by wall clock. A sample is a batch of launches and one wait.
  void measure(Work work, const Action& launch) { measure(work, launch, wait_); }
  void measure(Work work, const Action& launch, const Action& wait);

  /// Throws if more than `allowed` results are wrong.
  void check(std::size_t wrong, std::size_t allowed = 0);

  /// Throws unless the trial was both measured and checked.
  [[nodiscard]] Measurement result() const;

 private:
  Place place_;
  Action wait_;
  std::optional<Measurement> measurement_;
  bool checked_ = false;
};

}  // namespace bench
