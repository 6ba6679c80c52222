// A recording among all the calls of its device, and what it must know of those that it does not follow.
#pragma once

#include "streamdsl/autodiff/tape/recording.hpp"

namespace streamdsl::detail::derivative {

// Whether what a call writes depends on an active float, given that it reads one.
using Depends = std::function<bool(Recording&)>;

class OpenRecording : public Recording {
 public:
  using Recording::Recording;

  const ThreadState* thread = nullptr;  // The one that is recording.
  bool has_failed = false;              // A call has thrown, and may be on it in part.
  bool has_gap = false;                 // An active float has been overwritten outside record.

  [[nodiscard]] bool follows_this_thread() const { return thread == &thread_state(); }

  STREAMDSL_DETAIL_COLD void refuse_strays(const Region& read) {
    if (has_strays(read)) {
      fail(ErrorCode::invalid_argument, {"Tape: this stream was computed from a watched one, but outside record or on "
                                         "another thread; record that call "
                                         "too, or give it sd::stop_gradient(x) if it is a constant"});
    }
  }

  // Comes before the rule for a call that it follows.
  STREAMDSL_DETAIL_COLD void check_inputs(const std::vector<Touch>& touches) {
    for (const Touch& touch : touches) {
      if (touch.use != Use::replaces) {
        refuse_strays(touch.region);
        memories.place_of(touch.region).memory->was_read = true;
      }
    }
    forget_replaced(touches);
  }

  // For any other call.
  STREAMDSL_DETAIL_COLD void pass_by(const std::vector<Touch>& touches, const Depends& depends) {
    const auto reads = [&](const auto& test) {
      return std::any_of(touches.begin(), touches.end(),
                         [&](const Touch& touch) { return touch.use != Use::replaces && test(touch.region); });
    };
    const bool is_stray = reads([&](const Region& region) { return has_strays(region); }) ||
                          (reads([&](const Region& region) { return memories.is_active(region); }) && depends(*this));
    forget_replaced(touches);
    for (const Touch& touch : touches) {
      has_gap = (touch.use != Use::reads && overwrite(touch.region)) || has_gap;
      if (touch.use != Use::reads && is_stray && !has_strays(touch.region)) {
        memories.place_of(touch.region).memory->strays.push_back(touch.region);
      }
    }
  }

 private:
  STREAMDSL_DETAIL_COLD bool has_strays(const Region& region) {
    const std::shared_ptr<Memory> memory = memories.find(region);
    return memory && std::any_of(memory->strays.begin(), memory->strays.end(),
                                 [&](const Region& stray) { return overlap(stray, region); });
  }

  STREAMDSL_DETAIL_COLD void forget_replaced(const std::vector<Touch>& touches) {
    for (const Touch& touch : touches) {
      if (const std::shared_ptr<Memory> memory = touch.use == Use::replaces ? memories.find(touch.region) : nullptr) {
        const bool is_all = memory->is_all(touch.region);
        memory->was_read = memory->was_read && !is_all;
        std::erase_if(memory->strays, [&](const Region& stray) { return is_all || stray.is_same_as(touch.region); });
      }
    }
  }
};

}  // namespace streamdsl::detail::derivative
