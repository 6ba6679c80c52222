// Runs a repeatable kernel twice: once to count each instance's results, and once to store them in their places.
//
// Both runs are of the same compiled code, so they round alike and take the same branches.
#pragma once

#include "streamdsl/algorithm/push_job.hpp"

namespace streamdsl::detail {
inline namespace STREAMDSL_DETAIL_ISA {

template <class Job>
class CountedRun {
 public:
  explicit CountedRun(Job& job) : job_(job) {}

  void run() {
    run_dry();
    job_.count_results();
    job_.move_cursors_to_starts();
    job_.find_room_for_results();
    for (const auto& target : job_.targets) {
      job_.bind(target, PushParameter::values, target.results.region);
    }
    job_.run();
  }

 private:
  using SideEffect = typename Job::SideEffect;

  // Changes nothing but the cursors.
  void run_dry() {
    job_.reset_cursors();
    for (const auto& target : job_.targets) {
      job_.bind(target, PushParameter::values, emptied(target.stream->region));
    }
    for (SideEffect& effect : job_.side_effects) {
      job_.region(effect.parameter) = stand_in_for(effect);
    }
    job_.rehearse();
    for (SideEffect& effect : job_.side_effects) {
      job_.region(effect.parameter) = effect.original;
      effect.spare = {};
    }
  }

  // A repeatable kernel never reads a scatter, so only an InOut needs its elements.
  Region stand_in_for(SideEffect& effect) {
    const ir::Role role = job_.program().resources[effect.parameter].role;
    if (role == ir::Role::scatter && !asks_for_extent(effect.parameter)) {
      return emptied(effect.original);
    }
    effect.spare = job_.allocate_like(effect.original);
    if (role == ir::Role::in_out) {
      job_.copy(effect, effect.spare.region, effect.original);
    }
    return effect.spare.region;
  }

  [[nodiscard]] bool asks_for_extent(int parameter) const {
    for (const ir::Instruction& instruction : job_.program()) {
      if (instruction.op == Op::extent && instruction.resource == parameter) {
        return true;
      }
    }
    return false;
  }

  // A scatter that drops every store.
  static Region emptied(const Region& region) {
    return Region::dense(0, region.element_size, Axes::filled(region.extents.rank, 0));
  }

  Job& job_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
