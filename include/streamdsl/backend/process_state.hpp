// The state of which a process must have one copy, however many shared libraries hold these headers.
#pragma once

#include <cstdint>  // It defines __GLIBC__.

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail {

class Recorder;
class Registry;

namespace vulkan {
class Capture;
class DrainList;
}  // namespace vulkan

struct ProcessState {
  Registry* registry;
  vulkan::DrainList* drain_list;
};

struct ThreadState {
  Recorder* recorder;
  vulkan::Capture* capture;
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
      ".size " name ", 16\n"                                                             \
      ".balign 8\n"                                                                      \
      name ": .zero 16\n"                                                                \
      ".popsection\n"                                                                    \
      ".endif")
// clang-format on

static_assert(sizeof(ProcessState) <= 16 && sizeof(ThreadState) <= 16);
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
