// What sees a device's work before it is done, while a tape holds a recording. autodiff/ has the only one.
#pragma once

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/platform/process_state.hpp"

namespace streamdsl::detail {

class Primitive;

// A method that is named after one of the backend's takes its place, and calls it with the thread unobserved.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void launch(const Launch& launch) = 0;
  virtual void run(const Primitive& primitive) = 0;
  virtual void zero(Buffer& buffer) = 0;
  virtual void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
  virtual void copy(Buffer& to, const Buffer& from) = 0;

  // These may throw.
  virtual void before_download(const Buffer& from, std::uint64_t offset, std::uint64_t bytes) = 0;
  virtual void before_lending(const Region& elements) = 0;
  virtual void before_graph() = 0;
};

// Whether a tape records this thread's calls. They must then take the plain ways, which it knows how to follow.
inline bool is_taping() {
  return thread_state().tapes_recording != 0;
}

}  // namespace streamdsl::detail
