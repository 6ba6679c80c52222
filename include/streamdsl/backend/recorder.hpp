// Where a thread's work goes while it records a graph.
#pragma once

#include <cstdint>
#include <memory>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/process_state.hpp"
#include "streamdsl/core/error.hpp"

namespace streamdsl::detail {

// One piece of a graph.
class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  virtual void run() = 0;
};

// Its methods are virtual so that only the files which record a graph compile them.
class Recorder {
 public:
  Backend& backend;

  explicit Recorder(Backend& recorded) : backend(recorded) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  virtual void add(std::shared_ptr<Step> step) = 0;
  // Keeps the buffer at an address alive, if there is one.
  virtual void keep(std::uint64_t address) = 0;
  virtual void keep_arguments(const Launch& launch) = 0;

  // Each adds a step that calls the backend.
  virtual void launch(const Launch& launch) = 0;
  virtual void zero(Buffer& buffer) = 0;
  virtual void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
  virtual void copy(Buffer& to, const Buffer& from) = 0;
};

inline Recorder*& current_recorder() {
  return streamdsl_thread_state.recorder;
}

// Work for another device would run now and be missing from the graph, so it is refused.
[[gnu::noinline]] inline void check_recorded_device(const Backend& backend) {
  const Recorder* const recorder = current_recorder();
  if (recorder != nullptr && &recorder->backend != &backend) {
    fail(ErrorCode::device_mismatch, {"record: the graph is for ", recorder->backend.id, ", but this call works on ",
                                      backend.id, "; make the call outside the recording"});
  }
}

inline Recorder* recorder_for(const Backend& backend) {
  check_recorded_device(backend);
  return current_recorder();
}

[[gnu::noinline]] inline void refuse_while_recording(const char* call) {
  if (current_recorder() != nullptr) {
    fail(ErrorCode::invalid_argument,
         {call,
          ": this call waits for the device or marks its progress, so it cannot be recorded in a graph; "
          "make it after the graph has run"});
  }
}

}  // namespace streamdsl::detail
