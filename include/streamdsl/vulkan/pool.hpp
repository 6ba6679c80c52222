// Hands out memory from cached blocks, because the driver takes milliseconds to allocate.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/context.hpp"
#include "streamdsl/vulkan/queue.hpp"
#include "streamdsl/vulkan/runtime_tuning.hpp"

namespace streamdsl::detail::vulkan {

inline std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

// Four sizes to each doubling, so that similar buffers share blocks. Large ones are barely rounded, so that one can
// fill the device.
inline std::uint64_t slot_bytes_for(std::uint64_t bytes) {
  std::uint64_t step = buffer_alignment;
  while (step * 8 < bytes && step * 8 < runtime_tuning::largest_shared_slot) {
    step *= 2;
  }
  return bytes == 0 ? step : round_up(bytes, step);
}

inline std::uint32_t slots_per_block_for(std::uint64_t slot_bytes) {
  if (slot_bytes > runtime_tuning::largest_shared_slot) {
    return 1;
  }
  std::uint64_t bytes = slot_bytes * runtime_tuning::slots_per_block;
  bytes = bytes < runtime_tuning::smallest_block ? runtime_tuning::smallest_block : bytes;
  bytes = bytes > runtime_tuning::largest_shared_block ? runtime_tuning::largest_shared_block : bytes;
  return static_cast<std::uint32_t>(bytes / slot_bytes);
}

// An allocation cut into equal slots.
struct MemoryBlock {
  [[nodiscard]] std::uint64_t bytes() const { return slot_bytes * free_slots.size(); }
  [[nodiscard]] bool unused() const { return free_count == free_slots.size(); }
  [[nodiscard]] bool can_serve(std::uint64_t wanted) const {
    return free_count != 0 && slot_bytes >= wanted && slot_bytes - wanted <= wanted / 8;
  }

  std::uint64_t slot_bytes;
  std::vector<std::uint32_t> free_slots;  // A stack with room for every slot, so that freeing never allocates.
  std::uint32_t free_count = 0;
  Ticket last_use = 0;
  Allocation allocation{};
  MemoryBlock* next = nullptr;
};

struct Slot {
  MemoryBlock* block;
  std::uint32_t index;
  Place place;
};

// A freed slot is reused at once, even with work pending on it: hazards are tracked by address, so the next user
// gets a barrier. Only giving a block back to the driver has to wait. Callers hold the queue's lock.
class Pool {
 public:
  Pool(Queue& queue, Residence residence)
      : queue_(queue), residence_(residence), heap_bytes_(heap_bytes(queue.context().adapter(), residence)) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  STREAMDSL_DETAIL_COLD ~Pool() {
    while (first_ != nullptr) {
      destroy(first_);
    }
  }

  [[nodiscard]] Queue& queue() const { return queue_; }

  STREAMDSL_DETAIL_COLD Slot acquire(std::uint64_t bytes) {
    if (bytes > heap_bytes_) {
      refuse(bytes);
    }
    const std::uint64_t slot_bytes = slot_bytes_for(bytes);
    MemoryBlock* block = first_;
    while (block != nullptr && !block->can_serve(slot_bytes)) {
      block = block->next;
    }
    if (block == nullptr) {
      block = grow(bytes);
    }
    if (block->unused()) {
      cached_bytes_ -= block->bytes();
    }
    const std::uint32_t index = block->free_slots[--block->free_count];
    // Drivers promise less alignment than buffers do, so each allocation has room to spare.
    const Place& start = block->allocation.start();
    const std::uint64_t padding = round_up(start.address, buffer_alignment) - start.address;
    return {block, index, start + (padding + index * block->slot_bytes)};
  }

  STREAMDSL_DETAIL_COLD void release(const Slot& slot) noexcept {
    MemoryBlock& block = *slot.block;
    block.free_slots[block.free_count++] = slot.index;
    block.last_use = queue_.latest();
    if (block.unused()) {
      cached_bytes_ += block.bytes();
      trim();
    }
  }

  // Gives back what is over the cache's limit, as far as that needs no wait.
  void trim() noexcept { trim_to(cache_limit()); }

  // Waits for the device, and gives back every unused block.
  STREAMDSL_DETAIL_COLD void empty_cache() {
    if (cached_bytes_ != 0) {
      queue_.timeline().wait(queue_.flush());
      trim_to(0);
    }
  }

 private:
  [[nodiscard]] std::uint64_t cache_limit() const { return heap_bytes_ / runtime_tuning::heap_per_cached_byte; }

  STREAMDSL_DETAIL_COLD void trim_to(std::uint64_t limit) noexcept {
    while (cached_bytes_ > limit) {
      MemoryBlock** const oldest = find_oldest_unused();
      if ((*oldest)->last_use > queue_.timeline().completed()) {
        return;
      }
      destroy(*oldest);
    }
  }

  // There must be one.
  MemoryBlock** find_oldest_unused() {
    MemoryBlock** oldest = nullptr;
    for (MemoryBlock** link = &first_; *link != nullptr; link = &(*link)->next) {
      if ((*link)->unused() && (oldest == nullptr || (*link)->last_use <= (*oldest)->last_use)) {
        oldest = link;
      }
    }
    return oldest;
  }

  STREAMDSL_DETAIL_COLD void destroy(MemoryBlock*& link) noexcept {
    const MemoryBlock* const block = link;
    link = block->next;
    cached_bytes_ -= block->unused() ? block->bytes() : 0;
    delete block;
  }

  MemoryBlock* grow(std::uint64_t bytes) {
    // A program that never waits, and never asks for the same size twice, would otherwise pile up blocks.
    if (cached_bytes_ > cache_limit()) {
      queue_.timeline().wait(queue_.flush());
      trim();
    }
    const std::uint64_t slot_bytes = slot_bytes_for(bytes);
    if (!add_block(slot_bytes, slots_per_block_for(slot_bytes))) {
      empty_cache();
      if (!add_block(slot_bytes, 1)) {
        refuse(bytes);
      }
    }
    return first_;
  }

  // False if there is no memory for it.
  STREAMDSL_DETAIL_COLD bool add_block(std::uint64_t slot_bytes, std::uint32_t slots) {
    const std::uint64_t bytes = slot_bytes * slots + buffer_alignment;
    if (bytes > heap_bytes_) {
      return false;
    }
    auto* const block = new MemoryBlock{slot_bytes, std::vector<std::uint32_t>(slots)};
    for (; block->free_count < slots; ++block->free_count) {
      block->free_slots[block->free_count] = slots - 1 - block->free_count;
    }
    block->next = first_;
    first_ = block;
    cached_bytes_ += block->bytes();
    const VkResult result = block->allocation.create(queue_.context(), residence_, bytes);
    if (result != VK_SUCCESS) {
      destroy(first_);
    }
    if (is_out_of_memory(result)) {
      return false;
    }
    queue_.context().check(result, "allocate memory");
    return true;
  }

  [[noreturn]] STREAMDSL_DETAIL_COLD void refuse(std::uint64_t bytes) const {
    fail(ErrorCode::out_of_memory,
         {"cannot allocate ", bytes, " bytes on ", queue_.context().adapter().name, ", which has ", heap_bytes_,
          " bytes in all. Free some streams, use smaller ones, or choose another device."});
  }

  Queue& queue_;
  Residence residence_;
  std::uint64_t heap_bytes_;
  std::uint64_t cached_bytes_ = 0;  // In unused blocks.
  MemoryBlock* first_ = nullptr;    // Newest first.
};

}  // namespace streamdsl::detail::vulkan
