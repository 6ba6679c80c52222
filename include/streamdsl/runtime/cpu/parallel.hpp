// Spreads tasks over OpenMP's threads. Without OpenMP, the calling thread runs them all.
#pragma once

#include <atomic>
#include <cstring>
#include <new>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "streamdsl/backend/region.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/platform/process.hpp"
#include "streamdsl/runtime/cpu/crowding.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {

constexpr std::int64_t aligned(std::int64_t bytes) {
  return round_up(bytes, tuning::alignment);
}

inline int thread_count() {
#ifdef _OPENMP
  return has_lost_threads() || omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#else
  return 1;
#endif
}

// Among how many threads it pays to share the elements.
inline std::int64_t threads_for(std::int64_t count) {
  return most(1, least(thread_count(), count / tuning::parallel_elements));
}

// Aligned bytes with unspecified contents.
class Scratch {
 public:
  STREAMDSL_DETAIL_COLD explicit Scratch(std::int64_t bytes)
      : data_(::operator new(static_cast<std::size_t>(bytes), alignment, std::nothrow)) {
    if (data_ == nullptr) {
      fail(ErrorCode::out_of_memory,
           {"the CPU backend cannot allocate ", bytes, " bytes to work in; free some memory"});
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { ::operator delete(data_, alignment); }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  static constexpr std::align_val_t alignment{tuning::alignment};

  void* data_;
};

struct Schedule {
  std::int64_t count = 0;
  bool parallel = false;
  bool uneven = false;             // Items take unequal times, so threads draw small tasks as they go.
  std::int64_t granularity = 1;    // Every task but the last holds a multiple of this.
  std::int64_t scratch_bytes = 0;  // For each thread.
};

using Task = void (*)(const void* work, std::int64_t first, std::int64_t last, std::byte* scratch);

STREAMDSL_DETAIL_COLD inline void run_tasks(const Schedule& schedule, Task task, const void* work) {
  const std::int64_t threads =
      schedule.parallel ? least(thread_count(), divide_up(schedule.count, schedule.granularity)) : 1;
  const std::int64_t share = aligned(schedule.scratch_bytes + std::int64_t{sizeof(double)});
  const Scratch scratch(most(threads, 1) * share);
  if (threads <= 1) {
    task(work, 0, schedule.count, scratch.data());
    return;
  }
#ifdef _OPENMP
  const int offered = crowding.threads_among(thread_count());
  const std::int64_t tasks = least(threads, offered) * (schedule.uneven ? tuning::tasks_per_thread : 1);
  const std::int64_t length = divide_up(schedule.count, tasks * schedule.granularity) * schedule.granularity;
  const auto busy_time_of = [&](std::int64_t thread) -> double& {
    return reinterpret_cast<double*>(scratch.data() + (thread + 1) * share)[-1];
  };
  std::atomic<std::int64_t> drawn{0};
  std::int64_t workers = 0;
  const double start = omp_get_wtime();
#pragma omp parallel num_threads(offered)
  {
    // A thread's first task is always the same one, so it finds its own pages and cache again.
    const std::int64_t self = omp_get_thread_num();
    const std::int64_t team = least(threads, omp_get_num_threads());
    if (self < team) {
      const double began = omp_get_wtime();
      for (std::int64_t first = self * length; first < schedule.count;
           first = tasks <= team ? schedule.count : (team + drawn++) * length) {
        task(work, first, least(first + length, schedule.count), scratch.data() + self * share);
      }
      busy_time_of(self) = omp_get_wtime() - began;
    }
    if (self == 0) {
      workers = team;
    }
  }
  crowding.note(start, omp_get_wtime(), workers, busy_time_of);
#endif
}

// Calls `work(first, last, scratch)`, which must not throw, on ranges that cover the items once.
template <class Work>
void in_parallel(const Schedule& schedule, const Work& work) {
  run_tasks(
      schedule,
      [](const void* erased, std::int64_t first, std::int64_t last, std::byte* scratch) {
        (*static_cast<const Work*>(erased))(first, last, scratch);
      },
      &work);
}

// Writes zeros if `from` is null.
STREAMDSL_DETAIL_COLD inline void copy_in_parallel(std::byte* to, const std::byte* from, std::uint64_t bytes,
                                                   std::int64_t most_threads = INT32_MAX) {
  const auto count = static_cast<std::int64_t>(bytes);
  const auto copy = [=](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    const auto length = static_cast<std::size_t>(last - first);
    from == nullptr ? std::memset(to + first, 0, length) : std::memcpy(to + first, from + first, length);
  };
  // Whole pages, and an odd one over, so that the threads are not a power of two apart.
  const std::int64_t share = round_up(count / most_threads + 1, 4096);
  count < tuning::parallel_bytes ? copy(0, count, nullptr) : in_parallel({count, true, false, share}, copy);
}

}  // namespace streamdsl::detail::cpu
