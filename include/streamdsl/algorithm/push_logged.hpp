// Runs a kernel whose pushes may differ from run to run. They go to a log in any order, and are then put in place.
//
// A run that overflows a log is undone, and made again with a longer one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "streamdsl/algorithm/push_job.hpp"
#include "streamdsl/expr/kernel.hpp"
#include "streamdsl/expr/sequence.hpp"

namespace streamdsl::detail {
inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, class Count>
struct PlaceResult {
  constexpr void operator()(In<T> value, In<Vec<Count, 2>> origin, Gather<Count> starts, Scatter<T> results) const {
    results(starts(origin.x) + origin.y) = value;
  }
};

// Pushed lists the element type of each of the job's targets.
template <class Count, class... Pushed>
class LoggedRun {
  using Job = PushJob<Count>;
  using Target = typename Job::Target;
  using Origin = Vec<Count, 2>;

 public:
  explicit LoggedRun(Job& job) : job_(job) {}

  void run() {
    number_instances();
    save_side_effects();
    try {
      run_until_logs_suffice();
      job_.move_cursors_to_starts();
      job_.find_room_for_results();
      std::size_t number = 0;
      (place_results<Pushed>(number++), ...);
    } catch (...) {
      undo_side_effects();
      throw;
    }
  }

 private:
  struct Log {
    std::int64_t capacity = 0;
    Window values;
    Window origins;
    Window used;
  };

  static constexpr std::size_t log_count = sizeof...(Pushed);
  static constexpr std::int64_t least_capacity = 4096;

  void number_instances() {
    instances_ = job_.allocate(sizeof(Count), job_.instance_count());
    View<Count>(instances_).assign(streamdsl::iota<Count>(job_.instance_count()));
  }

  void save_side_effects() {
    for (auto& effect : job_.side_effects) {
      effect.spare = job_.allocate_like(effect.original);
      job_.copy(effect, effect.spare.region, effect.original);
    }
  }

  void undo_side_effects() {
    for (const auto& effect : job_.side_effects) {
      job_.copy(effect, effect.original, effect.spare.region);
    }
  }

  // A kernel that prints or is checked first learns the sizes in silence, so as not to report twice.
  void run_until_logs_suffice() {
    if (job_.reports()) {
      open_logs();
      job_.rehearse();
      job_.count_results();
      undo_side_effects();
    }
    run_once();
    while (has_overflowed()) {
      undo_side_effects();
      run_once();
    }
  }

  void run_once() {
    open_logs();
    job_.run();
    job_.count_results();
  }

  void open_logs() {
    job_.reset_cursors();
    for (std::size_t number = 0; number < log_count; ++number) {
      open_log(logs_[number], job_.targets[number]);
    }
  }

  [[nodiscard]] bool has_overflowed() const {
    bool overflowed = false;
    for (std::size_t number = 0; number < log_count; ++number) {
      overflowed = overflowed || job_.targets[number].total > logs_[number].capacity;
    }
    return overflowed;
  }

  // The first guess goes by the domain, and by the stream's size, which in a loop is that of the last call's results.
  // A later one leaves a margin, since the next run may push more than the last.
  [[nodiscard]] std::int64_t capacity_for(const Log& log, const Target& target) const {
    const std::int64_t expected = log.capacity == 0 ? target.stream->region.size() : target.total;
    const std::int64_t at_least = most(log.capacity, most(job_.instance_count(), least_capacity));
    return least(most(expected + expected / 2, at_least), max_extent);
  }

  void open_log(Log& log, const Target& target) {
    log = {capacity_for(log, target), {}, {}, {}};
    log.values = job_.allocate(target.stream->region.element_size, log.capacity);
    log.origins = job_.allocate(sizeof(Origin), log.capacity);
    log.used = job_.zeros(1);
    job_.bind(target, PushParameter::values, log.values.region);
    job_.bind(target, PushParameter::instance, instances_.region);
    job_.bind(target, PushParameter::origins, log.origins.region);
    job_.bind(target, PushParameter::used, log.used.region);
  }

  template <class T>
  void place_results(std::size_t number) const {
    const Target& target = job_.targets[number];
    const Log& log = logs_[number];
    Kernel<PlaceResult<T, Count>>{}.over(0, target.total)(View<T>(log.values), View<Origin>(log.origins),
                                                          View<Count>(target.cursors), View<T>(target.results));
  }

  Job& job_;
  Window instances_;
  Log logs_[log_count];
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
