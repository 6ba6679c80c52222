// Host memory for streams. The last few large blocks that were freed are kept for reuse, and the largest ask for huge
// pages.
#pragma once

#include <atomic>
#include <mutex>

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/platform/system.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {

class Heap {
 public:
  struct Block {
    void* data = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t address = 0;  // Of the bytes that were asked for.
  };

  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() { trim(0); }

  [[nodiscard]] std::mutex& mutex() { return mutex_; }

  // A load waits for an earlier store to the same place in another page, and a stencil's would all do so if its streams
  // started alike. So large blocks take turns among eight places in a page.
  STREAMDSL_DETAIL_COLD Block acquire(std::uint64_t bytes) {
    constexpr std::uint64_t page = 4096;
    const bool is_large = bytes >= tuning::staggered_bytes && bytes <= physical_bytes_;
    Block block = take(bytes, is_large ? page : 0);
    block.address = reinterpret_cast<std::uintptr_t>(block.data);
    block.address += is_large ? (turn_++ * (3 * page / 8) - block.address) % page : 0;
    return block;
  }

  STREAMDSL_DETAIL_COLD void release(Block block) {
    if (block.bytes < tuning::cached_bytes) {
      free_aligned(block.data);
      return;
    }
    const std::lock_guard lock(mutex_);
    free_aligned(cached_[oldest_].data);
    cached_[oldest_] = block;
    oldest_ = (oldest_ + 1) % tuning::cached_blocks;
    trim(is_short_ ? 0 : physical_bytes_ / 16);
  }

 private:
  STREAMDSL_DETAIL_COLD Block take(std::uint64_t bytes, std::uint64_t spare) {
    const std::uint64_t alignment = bytes < tuning::huge_page_bytes ? buffer_alignment : tuning::huge_page_bytes;
    Block block{nullptr, bytes == 0 ? alignment : (bytes + spare + alignment - 1) / alignment * alignment};
    if (block.bytes >= tuning::cached_bytes && reuse(block)) {
      return block;
    }
    // The system may promise more than it has, and end the program when the pages are touched.
    if (block.bytes <= physical_bytes_) {
      block.data = allocate(alignment, block.bytes);
    }
    if (block.data == nullptr) {
      fail(ErrorCode::out_of_memory,
           {"Stream: the CPU cannot allocate ", bytes, " bytes; free other streams, or work in pieces"});
    }
    if (alignment == tuning::huge_page_bytes) {
      ask_for_huge_pages(block.data, (bytes + alignment - 1) / alignment * alignment);
    }
    return block;
  }

  // It gives up the cached blocks before it fails.
  void* allocate(std::uint64_t alignment, std::uint64_t bytes) {
    void* data = allocate_aligned(alignment, bytes);
    if (data == nullptr) {
      const std::lock_guard lock(mutex_);
      trim(0);
      data = allocate_aligned(alignment, bytes);
    }
    if (data == nullptr || alignment == tuning::huge_page_bytes) {
      is_short_ = data == nullptr;
    }
    return data;
  }

  bool reuse(Block& wanted) {
    const std::lock_guard lock(mutex_);
    for (Block& block : cached_) {
      if (block.bytes == wanted.bytes) {
        wanted = block;
        block = {};
        return true;
      }
    }
    return false;
  }

  // Keeps the newest blocks that fit the limit together.
  STREAMDSL_DETAIL_COLD void trim(std::uint64_t limit) {
    for (int age = 1; age <= tuning::cached_blocks; ++age) {
      Block& block = cached_[(oldest_ + tuning::cached_blocks - age) % tuning::cached_blocks];
      if (block.bytes > limit) {
        free_aligned(block.data);
        block = {};
      }
      limit -= block.bytes;
    }
  }

  std::uint64_t physical_bytes_ = physical_memory_bytes();
  std::mutex mutex_;
  Block cached_[tuning::cached_blocks];
  int oldest_ = 0;
  std::atomic<std::uint64_t> turn_{0};
  std::atomic<bool> is_short_{false};  // From a refusal to the next large block. What is freed meanwhile is not kept.
};

}  // namespace streamdsl::detail::cpu
