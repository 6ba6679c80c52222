// Measures how much memory a call takes.
#pragma once

#include <cstddef>
#include <optional>

#include "harness/bench.hpp"

namespace bench {

/// A device of its own, whose pool starts empty. Whatever a call needs then has to come from the system.
class WatchedDevice {
 public:
  explicit WatchedDevice(const Place& place);

  [[nodiscard]] const sd::Device& device() const { return device_; }

  /// How far the memory in use rises during the call: the driver's allocations, or on the CPU the resident pages.
  /// Empty if the system does not tell.
  [[nodiscard]] std::optional<std::size_t> peak_bytes_of(const Trial::Action& call) const;

 private:
  sd::Device device_;
};

}  // namespace bench
