// A block of one device's memory.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

namespace streamdsl::detail {

class Backend;

// Every buffer starts at a multiple of this, so an element is as aligned as its size allows.
inline constexpr std::uint64_t buffer_alignment = 256;

// A backend derives from this, and takes the memory back in its destructor, even with work pending.
class Buffer {
 public:
  Buffer(std::shared_ptr<Backend> backend, std::uint64_t address, std::uint64_t bytes)
      : backend_(std::move(backend)), address_(address), bytes_(bytes) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }

  // Where the device's kernels find the first byte. It is valid even when the buffer is empty.
  [[nodiscard]] std::uint64_t address() const { return address_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  // Forgets the end of a buffer that turned out too long. The memory stays with it.
  void shorten(std::uint64_t bytes) { bytes_ = bytes; }

 private:
  std::shared_ptr<Backend> backend_;
  std::uint64_t address_;
  std::uint64_t bytes_;
};

}  // namespace streamdsl::detail
