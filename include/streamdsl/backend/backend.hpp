// What streams need from a device.
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <new>

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/backend/journal.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/observer.hpp"
#include "streamdsl/backend/trace.hpp"
#include "streamdsl/core/error.hpp"

namespace streamdsl::detail {

class Recorder;

namespace vulkan {
class Runtime;
}  // namespace vulkan

// For users to ask. The library itself leaves every choice of method to the backend.
enum class Hardware { cpu, emulated_gpu, gpu };

STREAMDSL_DETAIL_COLD inline bool environment_asks_for_checks() {
  const char* const value = std::getenv("STREAMDSL_CHECK");
  if (value == nullptr || *value == '\0' || std::strcmp(value, "0") == 0) {
    return false;
  }
  if (std::strcmp(value, "1") != 0) {
    fail(ErrorCode::invalid_argument, {"STREAMDSL_CHECK is \"", value, "\"; set it to 1 or 0, or unset it"});
  }
  return true;
}

// Calls take effect in program order, and may come from any thread. Their arguments are already checked, and any
// size may be zero.
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  const Hardware hardware;
  std::string id;  // As STREAMDSL_DEVICE spells it.
  bool checking = environment_asks_for_checks();
  TraceFile* trace;  // Null when tracing is off.
  BufferList buffers;
  Journal journal;

  Backend(Hardware what, TraceFile* trace_file) : hardware(what), trace(trace_file) {}
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  // Whether its kernels can load and store that type.
  [[nodiscard]] virtual bool stores(Type /*type*/) const { return true; }

  // The contents are unspecified.
  virtual std::shared_ptr<Buffer> allocate(std::uint64_t bytes) = 0;
  STREAMDSL_DETAIL_COLD void zero(Buffer& buffer) { is_observed() ? observer_->zero(buffer) : start_zero(buffer); }

  // Offsets are in bytes, with any alignment. Both transfers are done with the host's memory when they return.
  STREAMDSL_DETAIL_COLD void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) {
    is_observed() ? observer_->upload(to, offset, from, bytes) : start_upload(to, offset, from, bytes);
  }
  STREAMDSL_DETAIL_COLD void download(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes) {
    if (is_observed()) {
      observer_->before_download(from, offset, bytes);
    }
    start_download(from, offset, to, bytes);
  }
  // Copies all of `from` to the start of another buffer.
  STREAMDSL_DETAIL_COLD void copy(Buffer& to, const Buffer& from) {
    is_observed() ? observer_->copy(to, from) : start_copy(to, from);
  }
  // Whether a kernel with no native code is as fast as any other.
  [[nodiscard]] virtual bool compiles_kernels() const { return false; }
  // Otherwise a kernel is the faster way.
  [[nodiscard]] virtual bool copies_quickly(std::uint64_t bytes) const = 0;
  // The longest row that stays in a group or a cache while it is folded, if each position holds this many bytes. In a
  // dense row they are neighbours in memory.
  [[nodiscard]] virtual std::int64_t longest_row(bool /*is_dense*/, std::int64_t /*bytes*/) const { return 0; }

  STREAMDSL_DETAIL_COLD void launch(const Launch& launch) {
    is_observed() ? observer_->launch(launch) : start_launch(launch);
  }
  // Calls back the method that suits this backend.
  STREAMDSL_DETAIL_COLD void run(const Primitive& primitive) {
    is_observed() ? observer_->run(primitive) : start_primitive(primitive);
  }
  // Likewise. The caller brings both makers, so that only the files which record a graph compile them.
  virtual Recorder* choose_recorder(Recorder* (*plain)(Backend&), Recorder* (* /*gpu*/)(vulkan::Runtime&)) {
    return plain(*this);
  }

  // Null until it is first set, and from then on the same.
  [[nodiscard]] Observer* observer() const { return observer_.get(); }
  void set_observer(std::shared_ptr<Observer> observer) { observer_ = std::move(observer); }
  void count_observations(int change) { __atomic_add_fetch(&observations_, change, __ATOMIC_RELEASE); }
  [[nodiscard]] bool is_observed() const {
    return __atomic_load_n(&observations_, __ATOMIC_ACQUIRE) != 0 && !thread_state().is_unobserved;
  }

  // Whether a launch takes the way through launch_with_report.
  [[nodiscard]] bool instruments(const Launch& launch) const {
    const ir::Profile& profile = launch.kernel->profile;
    return (profile.prints || (checking && profile.may_fault)) && launch.site != nullptr &&
           !launch.site->is_instrumented;
  }

  // Starts all the work so far, and returns the point after it.
  virtual Ticket flush() = 0;
  virtual bool ready(Ticket ticket) = 0;

  STREAMDSL_DETAIL_COLD void wait(Ticket ticket) {
    reach(ticket);
    if (journal.is_watching()) {
      journal.check_own_calls(completed());
    }
  }

  // As `wait`, but it does not throw the faults of this thread's calls.
  virtual void reach(Ticket ticket) = 0;

  // The point after all the work so far, started or not, and the last that the device is known to have reached.
  virtual Ticket latest() = 0;
  virtual Ticket completed() = 0;

  // The host sees what work wrote to it as soon as that work has finished.
  virtual HostBuffer allocate_on_host(std::uint64_t bytes) = 0;

  // Adds a call to the journal. It is on trial if it has evidence, which the work so far writes.
  STREAMDSL_DETAIL_COLD void file(const std::shared_ptr<const Flow>& flow, HostBuffer evidence = {}) {
    const Ticket ticket = evidence.buffer ? latest() : 0;
    journal.add(flow, std::move(evidence), ticket, completed());
    if (hardware == Hardware::cpu && journal.is_watching()) {
      check_lent(*flow);
    }
  }

  // For a call that failed. Its pending work must not write into what has become another call's evidence.
  STREAMDSL_DETAIL_COLD void keep_until_finished(HostBuffer evidence) noexcept {
    try {
      if (evidence.buffer) {
        const std::shared_ptr<Flow> nothing(new Flow(nullptr, 0));
        file(nothing, std::move(evidence));
      }
    } catch (const std::bad_alloc&) {
      return;
    }
  }

  // Visits the locks that a forked child needs. No thread holds two of them at once.
  STREAMDSL_DETAIL_COLD virtual void visit_locks(void (*visit)(std::mutex&)) {
    visit(buffers.mutex());
    visit(journal.mutex());
  }

 protected:
  std::shared_ptr<Backend> unowned() { return {std::shared_ptr<Backend>(), this}; }

 private:
  virtual void start_zero(Buffer& buffer) = 0;
  virtual void start_upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
  virtual void start_download(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes) = 0;
  virtual void start_copy(Buffer& to, const Buffer& from) = 0;
  virtual void start_launch(const Launch& launch) = 0;
  virtual void start_primitive(const Primitive& primitive) = 0;

  // The host reads memory that is lent with no call of ours, so the call that damages it must throw.
  STREAMDSL_DETAIL_COLD void check_lent(const Flow& flow) {
    for (const Touch& touch : flow.touches()) {
      bool is_lent = false;
      buffers.visit([&](const Buffer& buffer) {
        is_lent = is_lent || (buffer.is_lent() && touch.region.address - buffer.address() < buffer.bytes());
      });
      if (is_lent && touch.use != Use::reads) {
        const Touch read[] = {{touch.region, Use::reads}};
        journal.check_read(read, completed());
      }
    }
  }

  std::shared_ptr<Observer> observer_;
  int observations_ = 0;
};

}  // namespace streamdsl::detail
