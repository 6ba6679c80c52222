// A block of one device's memory.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail {

class Backend;

// Every buffer starts at a multiple of this, so an element is as aligned as its size allows.
inline constexpr std::uint64_t buffer_alignment = 256;

class Buffer;

// Every buffer that a device has. A graph knows its work only by addresses, and finds here what to keep alive.
class BufferList {
 public:
  template <class Visit>
  void visit(const Visit& visit);

 private:
  friend class Buffer;

  std::mutex mutex_;
  Buffer* newest_ = nullptr;
};

// A backend derives from this, and takes the memory back in its destructor, even with work pending.
class Buffer : public std::enable_shared_from_this<Buffer> {
 public:
  bool is_split = false;  // It holds one rank's rows of an mpi::Stream.

  STREAMDSL_DETAIL_COLD Buffer(std::shared_ptr<Backend> backend, BufferList& list, std::uint64_t address,
                               std::uint64_t bytes)
      : backend_(std::move(backend)), address_(address), bytes_(bytes), list_(list) {
    const std::lock_guard lock(list_.mutex_);
    older_ = std::exchange(list_.newest_, this);
    if (older_ != nullptr) {
      older_->newer_ = this;
    }
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  STREAMDSL_DETAIL_COLD virtual ~Buffer() {
    const std::lock_guard lock(list_.mutex_);
    (newer_ != nullptr ? newer_->older_ : list_.newest_) = older_;
    if (older_ != nullptr) {
      older_->newer_ = newer_;
    }
  }

  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }

  // Where the device's kernels find the first byte. It is valid even when the buffer is empty.
  [[nodiscard]] std::uint64_t address() const { return address_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  // Forgets the end of a buffer that turned out too long. The memory stays with it.
  void shorten(std::uint64_t bytes) {
    const std::lock_guard lock(list_.mutex_);
    bytes_ = bytes;
  }

 private:
  friend class BufferList;

  std::shared_ptr<Backend> backend_;
  std::uint64_t address_;
  std::uint64_t bytes_;
  BufferList& list_;
  Buffer* older_ = nullptr;
  Buffer* newer_ = nullptr;
};

template <class Visit>
void BufferList::visit(const Visit& visit) {
  const std::lock_guard lock(mutex_);
  for (Buffer* buffer = newest_; buffer != nullptr; buffer = buffer->older_) {
    visit(*buffer);
  }
}

}  // namespace streamdsl::detail
