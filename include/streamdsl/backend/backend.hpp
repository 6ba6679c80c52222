// What streams need from a device.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/trace.hpp"
#include "streamdsl/core/error.hpp"

namespace streamdsl::detail {

enum class BackendKind { cpu, vulkan };

// A point in a device's work. Later points compare greater.
using Ticket = std::uint64_t;

// Memory that both kernels and the host can reach. It does not keep its backend alive.
struct HostBuffer {
  std::shared_ptr<Buffer> buffer;
  void* data;
};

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
//
// Algorithms are not virtual here: every user file would then compile all of them. They branch on kind().
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  std::string id;  // As STREAMDSL_DEVICE spells it.
  bool checking = environment_asks_for_checks();
  TraceFile* trace = trace_file();  // Null when tracing is off.
  BufferList buffers;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual BackendKind kind() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;

  // The contents are unspecified.
  virtual std::shared_ptr<Buffer> allocate(std::uint64_t bytes) = 0;
  virtual void zero(Buffer& buffer) = 0;

  // Offsets are in bytes, with any alignment. Both transfers are done with the host's memory when they return.
  virtual void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
  virtual void download(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes) = 0;
  // Copies all of `from` to the start of another buffer.
  virtual void copy(Buffer& to, const Buffer& from) = 0;

  virtual void launch(const Launch& launch) = 0;

  // Whether a launch takes the way through Diagnostics.
  [[nodiscard]] bool instruments(const Launch& launch) const {
    const ir::Profile& profile = launch.kernel->profile;
    return (profile.prints || (checking && profile.may_fault)) && launch.site != nullptr &&
           !launch.site->is_instrumented;
  }

  // Starts all the work so far, and returns the point after it.
  virtual Ticket flush() = 0;
  virtual bool ready(Ticket ticket) = 0;
  virtual void wait(Ticket ticket) = 0;

  // For Diagnostics. After the ticket, the host sees what kernels wrote to a HostBuffer. `completed` may lag.
  virtual HostBuffer allocate_on_host(std::uint64_t bytes) = 0;
  virtual Ticket flush_for_host() = 0;
  virtual Ticket completed() = 0;

 protected:
  std::shared_ptr<Backend> unowned() { return {std::shared_ptr<Backend>(), this}; }
};

}  // namespace streamdsl::detail
