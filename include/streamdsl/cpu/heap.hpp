// Host memory for streams. Large blocks ask for huge pages, and the last few freed are kept for reuse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>

#if __has_include(<sys/mman.h>) && __has_include(<unistd.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {

class Heap {
 public:
  struct Block {
    void* data = nullptr;
    std::uint64_t bytes = 0;
  };

  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() { trim(0); }

  STREAMDSL_DETAIL_COLD Block acquire(std::uint64_t bytes) {
    const std::uint64_t alignment = bytes < tuning::huge_page_bytes ? buffer_alignment : tuning::huge_page_bytes;
    Block block{nullptr, bytes == 0 ? alignment : (bytes + alignment - 1) / alignment * alignment};
    if (alignment == tuning::huge_page_bytes && reuse(block)) {
      return block;
    }
    // The system may promise more than it has, and end the program when the pages are touched.
    if (block.bytes <= physical_bytes_) {
      block.data = std::aligned_alloc(alignment, block.bytes);
    }
    if (block.data == nullptr) {
      fail(ErrorCode::out_of_memory,
           {"Stream: the CPU cannot allocate ", bytes, " bytes; free other streams, or work in pieces"});
    }
#ifdef MADV_HUGEPAGE
    if (alignment == tuning::huge_page_bytes) {
      madvise(block.data, block.bytes, MADV_HUGEPAGE);
    }
#endif
    return block;
  }

  STREAMDSL_DETAIL_COLD void release(Block block) {
    if (block.bytes < tuning::huge_page_bytes) {
      std::free(block.data);
      return;
    }
    const std::lock_guard lock(mutex_);
    std::free(cached_[oldest_].data);
    cached_[oldest_] = block;
    oldest_ = (oldest_ + 1) % tuning::cached_blocks;
    trim(physical_bytes_ / 16);
  }

 private:
  static std::uint64_t find_physical_bytes() {
#ifdef _SC_PHYS_PAGES
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
#else
    return std::uint64_t{1} << 40;
#endif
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
        std::free(block.data);
        block = {};
      }
      limit -= block.bytes;
    }
  }

  std::uint64_t physical_bytes_ = find_physical_bytes();
  std::mutex mutex_;
  Block cached_[tuning::cached_blocks];
  int oldest_ = 0;
};

}  // namespace streamdsl::detail::cpu
