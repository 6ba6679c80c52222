// A block of one device's memory.
#pragma once

#include <memory>
#include <mutex>

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail {

class Backend;
class Owner;

// Every buffer starts at a multiple of this, so an element is as aligned as its size allows.
inline constexpr std::uint64_t buffer_alignment = 256;

class Buffer;

// Every buffer that a device has. A graph knows its work only by addresses, and finds here what to keep alive.
class BufferList {
 public:
  template <class Visit>
  void visit(const Visit& visit);

  [[nodiscard]] std::mutex& mutex() { return mutex_; }

 private:
  friend class Buffer;

  std::mutex mutex_;
  Buffer* newest_ = nullptr;
};

// A backend derives from this, and takes the memory back in its destructor, even with work pending.
class Buffer : public std::enable_shared_from_this<Buffer> {
 public:
  bool is_split = false;     // It holds one rank's rows of an mpi::Stream.
  bool is_borrowed = false;  // It is a range of the host's, which may end at any time.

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

  // How many of the pointers that keep it alive are those of graphs and recordings.
  [[nodiscard]] int graph_holds() const { return __atomic_load_n(&graph_holds_, __ATOMIC_RELAXED); }
  void count_graph_holds(int change) { __atomic_add_fetch(&graph_holds_, change, __ATOMIC_RELAXED); }

  // Whether the application has been told where it is.
  [[nodiscard]] bool is_lent() const { return __atomic_load_n(&is_lent_, __ATOMIC_RELAXED); }
  void lend() { __atomic_store_n(&is_lent_, true, __ATOMIC_RELAXED); }

  // Calls `visit(Owner*&)` under a lock. The pointer is null while no stream has this storage.
  template <class Visit>
  void visit_owner(const Visit& visit) {
    const std::lock_guard lock(list_.mutex_);
    visit(owner_);
  }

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
  Owner* owner_ = nullptr;
  int graph_holds_ = 0;
  bool is_lent_ = false;
};

// Memory that both kernels and the host can reach. It does not keep its backend alive.
struct HostBuffer {
  std::shared_ptr<Buffer> buffer;
  void* data;
};

template <class Visit>
void BufferList::visit(const Visit& visit) {
  const std::lock_guard lock(mutex_);
  for (Buffer* buffer = newest_; buffer != nullptr; buffer = buffer->older_) {
    visit(*buffer);
  }
}

}  // namespace streamdsl::detail
