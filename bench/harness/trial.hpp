// One implementation of one workload, at one size on one device: its timing, and the verdict on its result.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "harness/place.hpp"
#include "harness/work.hpp"

namespace bench {

/// How long a trial spends on its timing.
struct Effort {
  std::size_t samples = 1;
  double shortest_sample_seconds = 0;
  double patience_seconds = 0;  ///< Once the samples have taken this long, three are enough.
};

class Trial {
 public:
  using Action = std::function<void()>;

  /// What the timing needs from the device.
  struct Hooks {
    Action wait;
    std::function<std::uint64_t()> shaders_compiled;
  };

  Trial(Place place, std::size_t size, Effort effort, Hooks hooks)
      : place_(std::move(place)), size_(size), effort_(effort), hooks_(std::move(hooks)) {}

  [[nodiscard]] const Place& place() const { return place_; }

  /// How many elements to work on.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The side of a square of that many elements.
  [[nodiscard]] std::size_t side() const { return static_cast<std::size_t>(std::sqrt(static_cast<double>(size_))); }

  /// Warms up, then takes the median of several samples by wall clock. A sample is a batch of launches and one wait.
  void measure(Work work, const Action& launch) { measure(work, launch, hooks_.wait); }
  void measure(Work work, const Action& launch, const Action& wait);

  /// For a launch that spoils its input. Each follows a call of `restore`, which is timed alone too, and subtracted.
  void measure_restoring(Work work, const Action& restore, const Action& launch) {
    measure_restoring(work, restore, launch, hooks_.wait);
  }
  void measure_restoring(Work work, const Action& restore, const Action& launch, const Action& wait);

  /// Times a single call on the host, for one that may take seconds and has nothing to warm up.
  void measure_once(Work work, const Action& call);

  /// Adds to the measurement the most memory that a call took besides its arguments.
  void report_scratch(double bytes_per_element) { measurement_.value().scratch_per_element = bytes_per_element; }

  /// Throws if more than `allowed` results are wrong.
  void check(std::size_t wrong, std::size_t allowed = 0);

  /// Throws unless the trial was both measured and checked.
  [[nodiscard]] Measurement result() const;

 private:
  [[nodiscard]] std::optional<double> warm_up(const Action& launch, const Action& wait) const;

  Place place_;
  std::size_t size_;
  Effort effort_;
  Hooks hooks_;
  std::optional<Measurement> measurement_;
  bool checked_ = false;
};

}  // namespace bench
