// The state of which a process must have one copy, however many shared libraries hold these headers.
#pragma once

#include <cstdint>  // It defines __GLIBC__.

#include "streamdsl/core/config.hpp"
#include "streamdsl/platform/library.hpp"

namespace streamdsl::detail {

class DrainList;
class Recorder;
class Registry;

namespace vulkan {
class Capture;
}  // namespace vulkan

struct ProcessState {
  Registry* registry;
  DrainList* drain_list;
  std::uint64_t thread_count;
  bool drains_at_exit;
  unsigned char build;  // See backend/same_build.hpp.
  bool has_started_vulkan;
  bool had_threads_at_fork;
  bool has_lost_threads;
  bool has_inherited_vulkan;
};

struct ThreadState {
  Recorder* recorder;
  vulkan::Capture* capture;
  std::uint64_t number;
  int trace_track;
  int tapes_recording;
  bool is_unobserved;  // See backend/observer.hpp.
  bool is_exiting;
  bool destroys_statics;
};

// Libraries opened with RTLD_LOCAL share only the symbols that are marked unique. g++ marks every inline variable, and
// clang none, so for clang they are defined by hand.
#if defined(__clang__) && defined(__GLIBC__)

// clang-format off
#define STREAMDSL_DETAIL_UNIQUE(name, section, flags, type)                              \
  asm(".ifndef " name "\n"                                                               \
      ".pushsection " section "." name ", \"" flags "\", %nobits, " name ", comdat\n"    \
      ".weak " name "\n"                                                                 \
      ".type " name ", %gnu_unique_object\n"                                             \
      ".type " name ", %" type "\n"                                                      \
      ".size " name ", 64\n"                                                             \
      ".balign 8\n"                                                                      \
      name ": .zero 64\n"                                                                \
      ".popsection\n"                                                                    \
      ".endif")
// clang-format on

static_assert(sizeof(ProcessState) <= 64 && sizeof(ThreadState) <= 64);
STREAMDSL_DETAIL_UNIQUE("streamdsl_process_state", ".bss", "awG", "object");
STREAMDSL_DETAIL_UNIQUE("streamdsl_thread_state", ".tbss", "awTG", "tls_object");
#undef STREAMDSL_DETAIL_UNIQUE

extern "C" {
STREAMDSL_DETAIL_EXPORT extern ProcessState streamdsl_process_state;
STREAMDSL_DETAIL_EXPORT extern constinit thread_local ThreadState streamdsl_thread_state;
}

#else

extern "C" {
STREAMDSL_DETAIL_EXPORT inline constinit ProcessState streamdsl_process_state{};
STREAMDSL_DETAIL_EXPORT inline constinit thread_local ThreadState streamdsl_thread_state{};
}

#endif

inline ProcessState& own_process_state() {
  return streamdsl_process_state;
}

inline ThreadState& own_thread_state() {
  return streamdsl_thread_state;
}

inline ProcessState& process_state() {
  return one_copy<&own_process_state>("process")();
}

inline ThreadState& thread_state() {
  return one_copy<&own_thread_state>("thread")();
}

// Unlike a system's id for a thread, it is never used again.
inline std::uint64_t thread_number() {
  std::uint64_t& number = thread_state().number;
  number = number != 0 ? number : __atomic_add_fetch(&process_state().thread_count, 1, __ATOMIC_RELAXED);
  return number;
}

// The object in a slot of the process's state. The first caller makes it, and nothing destroys it.
template <class T>
STREAMDSL_DETAIL_COLD T& made_once(T*& slot) {
  T* present = __atomic_load_n(&slot, __ATOMIC_ACQUIRE);
  if (present != nullptr) {
    return *present;
  }
  T* const made = new T;
  if (__atomic_compare_exchange_n(&slot, &present, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    return *made;
  }
  delete made;
  return *present;
}

}  // namespace streamdsl::detail
