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
  double keys = 0;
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
  std::optional<double> scratch_per_element{};  ///< In bytes.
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

  /// For a launch that spoils its input. Each follows a call of `restore`, which is timed alone too, and subtracted.
  void measure_restoring(Work work, const Action& restore, const Action& launch) {
    measure_restoring(work, restore, launch, wait_);
  }
  void measure_restoring(Work work, const Action& restore, const Action& launch, const Action& wait);

  /// Times a single call on the host, for one that takes seconds and has nothing to warm up.
  void measure_once(Work work, const Action& call);

  /// Adds to the measurement the most memory that a call took besides its arguments.
  void report_scratch(double bytes_per_element) { measurement_.value().scratch_per_element = bytes_per_element; }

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
