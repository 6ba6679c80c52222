// Waits for pending work before the process's exit destroys the driver's static objects under it.
#pragma once

#include <mutex>

#include "streamdsl/backend/process_state.hpp"
#include "streamdsl/core/config.hpp"

namespace streamdsl::detail::vulkan {

// A link in the list of everything that may have work pending.
struct Drainable {
  void (*drain)(void* owner);
  void* owner;
  Drainable* next;
};

class DrainList {
 public:
  STREAMDSL_DETAIL_COLD void add(Drainable& item) {
    const std::lock_guard lock(mutex_);
    item.next = first_;
    first_ = &item;
  }

  STREAMDSL_DETAIL_COLD void remove(const Drainable& item) {
    const std::lock_guard lock(mutex_);
    Drainable** link = &first_;
    while (*link != &item) {
      link = &(*link)->next;
    }
    *link = item.next;
  }

  STREAMDSL_DETAIL_COLD void drain() {
    const std::lock_guard lock(mutex_);
    for (const Drainable* item = first_; item != nullptr; item = item->next) {
      item->drain(item->owner);
    }
  }

 private:
  std::mutex mutex_;
  Drainable* first_ = nullptr;
};

inline DrainList& drain_list() {
  return made_once(streamdsl_process_state.drain_list);
}

// True once this thread's guard has run. The driver and its layers may be half destroyed from then on.
STREAMDSL_DETAIL_EXPORT inline bool& thread_is_exiting() {
  thread_local bool exiting = false;
  return exiting;
}

// exit() destroys its thread's thread_local objects before any static one. A static guard or atexit() would run too
// late: the driver creates static objects as it works, and those go first.
STREAMDSL_DETAIL_EXPORT inline void guard_this_thread() {
  struct Guard {
    ~Guard() {
      drain_list().drain();
      thread_is_exiting() = true;
    }
  };
  if (!thread_is_exiting()) {
    thread_local const Guard guard;
  }
}

// The main thread needs a guard even if only other threads submit work.
inline const bool main_thread_is_guarded = (guard_this_thread(), true);

}  // namespace streamdsl::detail::vulkan
