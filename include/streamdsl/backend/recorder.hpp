// Where a thread's work goes while it records a graph.
#pragma once

#include <memory>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/window.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/platform/process_state.hpp"

namespace streamdsl::detail {

// A verdict's word, and then the trip count of the loop that closes a shader on a driver which cuts loops short. The
// driver cannot know the count when it compiles, so that loop is cut if any before it was.
inline constexpr std::uint32_t blank_verdict[] = {0, 2};

// One piece of a graph.
class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  virtual void run() = 0;
};

template <class Work>
std::shared_ptr<Step> make_step(Work work) {
  struct Calling final : Step {
    Work work;
    explicit Calling(Work&& given) : work(std::move(given)) {}
    void run() override { work(); }
  };
  return std::make_shared<Calling>(std::move(work));
}

// Its methods are virtual so that only the files which record a graph compile them.
class Recorder {
 public:
  Backend& backend;

  explicit Recorder(Backend& recorded) : backend(recorded) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  // Returns all the work as one step. A recorder that is destroyed without this leaves every stream as it was.
  virtual std::shared_ptr<Step> finish() = 0;

  virtual void add(std::shared_ptr<Step> step) = 0;
  // Keeps the buffer at an address alive, if there is one.
  virtual void keep(std::uint64_t address) = 0;
  virtual void keep_arguments(const Launch& launch) = 0;
  // Comes before a stream gets other storage.
  virtual void note(Owner& owner) = 0;

  // Words that each run sets to `blank_verdict`.
  virtual Window take_verdict_words() = 0;
  // Each run adds the flow to the journal. It is on trial if the verdict has a buffer.
  virtual void follow(std::shared_ptr<const Flow> flow, const Window& verdict) = 0;

  // Each adds a step that calls the backend.
  virtual void launch(const Launch& launch) = 0;
  virtual void run(const Primitive& primitive) = 0;
  virtual void zero(Buffer& buffer) = 0;
  virtual void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
  virtual void copy(Buffer& to, const Buffer& from) = 0;
};

inline Recorder*& current_recorder() {
  return thread_state().recorder;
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

[[gnu::noinline]] inline void refuse_while_recording(const char* call, const char* alternative = "") {
  if (current_recorder() != nullptr) {
    fail(ErrorCode::invalid_argument,
         {call,
          ": this call waits for the device or marks its progress, so it cannot be recorded in a graph; "
          "make it after the graph has run",
          alternative});
  }
}

}  // namespace streamdsl::detail
