// What streams need from a device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "streamdsl/backend/buffer.hpp"

namespace streamdsl::detail {

struct Launch;

enum class BackendKind { cpu, vulkan };

// A point in a device's work. Later points compare greater.
using Ticket = std::uint64_t;

// Calls take effect in program order, and may come from any thread. Their arguments are already checked, and any
// size may be zero.
//
// Algorithms are not virtual here: every user file would then compile all of them. They branch on kind().
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  std::string id;  // As STREAMDSL_DEVICE spells it.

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

  // Starts all the work so far, and returns the point after it.
  virtual Ticket flush() = 0;
  virtual bool ready(Ticket ticket) = 0;
  virtual void wait(Ticket ticket) = 0;
};

}  // namespace streamdsl::detail
