// The words through which a shader tells the host that it did not run correctly.
#pragma once

#include <cstdint>
#include <cstring>

#include "streamdsl/backend/diagnostics.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/context.hpp"

namespace streamdsl::detail::vulkan {

// Word 0 is the flag. Word 1 is the trip count of the loop that closes a shader: the driver cannot know it when it
// compiles, so that loop is cut if any before it was.
class FaultWords {
 public:
  FaultWords(const Context& context, const Place& place, Diagnostics& diagnostics)
      : context_(context), place_(place), diagnostics_(diagnostics) {
    const std::uint32_t words[] = {0, 2};
    std::memcpy(place.on_host(), words, sizeof words);
  }

  [[nodiscard]] std::uint64_t address() const { return place_.address; }

  // Follows each wait of the user's. A fault is reported once.
  STREAMDSL_DETAIL_COLD void check() const {
    auto* const flag = reinterpret_cast<std::uint32_t*>(place_.on_host());
    if (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != 0 && __atomic_exchange_n(flag, 0, __ATOMIC_ACQ_REL) != 0) {
      fail(ErrorCode::device_fault,
           {"the driver of ", context_.adapter().name,
            " ended a loop early, after 65,535 iterations, so a kernel's results are wrong. Split the loop over "
            "several launches, or use a GPU or the native CPU backend (STREAMDSL_DEVICE=cpu)."});
    }
    diagnostics_.deliver();
  }

 private:
  const Context& context_;
  Place place_;
  Diagnostics& diagnostics_;
};

}  // namespace streamdsl::detail::vulkan
