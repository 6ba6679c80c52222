// Hands out memory from cached blocks, because the driver takes milliseconds to allocate.
#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>

#include "streamdsl/backend/region.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/runtime/vulkan/device/context.hpp"
#include "streamdsl/runtime/vulkan/memory/allocation.hpp"
#include "streamdsl/runtime/vulkan/queue/queue.hpp"
#include "streamdsl/runtime/vulkan/tuning.hpp"

namespace streamdsl::detail::vulkan {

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
  [[nodiscard]] std::uint64_t bytes() const { return slot_bytes * slot_count; }
  // Drivers promise less alignment than buffers do, so each allocation has room to spare.
  [[nodiscard]] std::uint64_t padding() const {
    return round_up(allocation.start().address, buffer_alignment) - allocation.start().address;
  }
  [[nodiscard]] bool unused() const { return free_count == slot_count; }
  [[nodiscard]] bool can_serve(std::uint64_t wanted) const {
    return free_count != 0 && slot_bytes >= wanted && slot_bytes - wanted <= wanted / 8;
  }

  std::uint64_t slot_bytes;
  std::uint32_t slot_count;
  std::unique_ptr<std::uint32_t[]> free_slots;  // A stack with room for every slot, so that freeing never allocates.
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
      : queue_(queue),
        residence_(residence),
        heap_bytes_(heap_bytes(queue.context().adapter(), residence)),
        limit_(size_limit(queue.context().adapter())) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  STREAMDSL_DETAIL_COLD ~Pool() {
    while (first_ != nullptr) {
      destroy(first_);
    }
  }

  [[nodiscard]] Queue& queue() const { return queue_; }
  [[nodiscard]] std::uint64_t largest_slot() const { return largest_slot_; }

  // The two may draw on the same memory, so neither refuses while the other keeps unused blocks.
  void pair_with(Pool& other) {
    sibling_ = &other;
    other.sibling_ = this;
  }

  STREAMDSL_DETAIL_COLD Slot acquire(std::uint64_t bytes) {
    const std::uint64_t slot_bytes = bytes < largest_slot_ / 2 ? slot_bytes_for(bytes) : large_slot_bytes_for(bytes);
    MemoryBlock* block = first_;
    while (block != nullptr && !block->can_serve(slot_bytes)) {
      block = block->next;
    }
    if (block == nullptr) {
      block = grow(bytes, slot_bytes);
    }
    if (block->unused()) {
      cached_bytes_ -= block->bytes();
    }
    const std::uint32_t index = block->free_slots[--block->free_count];
    return {block, index, block->allocation.start() + (block->padding() + index * block->slot_bytes)};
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
  // The usual rounding must not take a buffer that fits to the limit.
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t large_slot_bytes_for(std::uint64_t bytes) const {
    if (bytes > largest_slot_) {
      refuse(bytes);
    }
    return slot_bytes_for(bytes) < largest_slot_ ? slot_bytes_for(bytes) : round_up(bytes, buffer_alignment);
  }

  [[nodiscard]] std::uint64_t cache_limit() const {
    return is_short_ ? 0 : heap_bytes_ / runtime_tuning::heap_per_cached_byte;
  }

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

  MemoryBlock* grow(std::uint64_t bytes, std::uint64_t slot_bytes) {
    // A program that never waits, and never asks for the same size twice, would otherwise pile up blocks.
    if (cached_bytes_ > cache_limit()) {
      queue_.timeline().wait(queue_.flush());
      trim();
    }
    const std::uint64_t slots = at_most(slots_per_block_for(slot_bytes), largest_slot_ / slot_bytes);
    if (!add_block(slot_bytes, static_cast<std::uint32_t>(slots))) {
      empty_cache();
      sibling_->empty_cache();
      is_short_ = !add_block(slot_bytes, 1);
      if (is_short_) {
        refuse(bytes);
      }
    }
    is_short_ = false;
    return first_;
  }

  // False if there is no memory for it.
  STREAMDSL_DETAIL_COLD bool add_block(std::uint64_t slot_bytes, std::uint32_t slots) {
    // A block that is as large as the limit has no room to spare, and depends on an aligned address.
    const std::uint64_t bytes = at_most(slot_bytes * slots + buffer_alignment, largest_block_);
    if (bytes > heap_bytes_) {
      return false;
    }
    auto* const block = new MemoryBlock{slot_bytes, slots, std::make_unique<std::uint32_t[]>(slots)};
    for (; block->free_count < slots; ++block->free_count) {
      block->free_slots[block->free_count] = slots - 1 - block->free_count;
    }
    block->next = first_;
    first_ = block;
    cached_bytes_ += block->bytes();
    VkResult result = block->allocation.create(queue_.context(), residence_, bytes);
    if (result == VK_SUCCESS && block->padding() + block->bytes() > bytes) {
      result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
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
    const Adapter& adapter = queue_.context().adapter();
    const bool is_over = bytes > largest_block_;
    const SizeLimit limit = is_over ? limit_ : stated_size_limit(adapter);
    // Just short of the limit, the driver's own rounding may be what passed it.
    const bool is_near = limit.bytes < heap_bytes_ && (is_over || bytes + runtime_tuning::mebibyte > limit.bytes);
    fail(ErrorCode::out_of_memory,
         {"cannot allocate ", bytes, " bytes on ", adapter.name, ", which has ", heap_bytes_, " bytes in all",
          is_near ? concat({", and a ", limit.name, " of ", limit.bytes, " bytes"}) : "",
          is_near && is_over ? ". Split the data over smaller streams" : ". Free some streams, use smaller ones",
          ", or choose another device."});
  }

  Queue& queue_;
  Residence residence_;
  std::uint64_t heap_bytes_;
  SizeLimit limit_;
  // A driver rounds a buffer's size up, which must not take it past the limit.
  std::uint64_t largest_block_ = limit_.bytes / buffer_alignment * buffer_alignment;
  std::uint64_t largest_slot_ = at_most(heap_bytes_ / buffer_alignment * buffer_alignment, largest_block_);
  std::uint64_t cached_bytes_ = 0;  // In unused blocks.
  Pool* sibling_ = this;
  bool is_short_ =
      false;  // From a refusal to the next new block. What is freed meanwhile is wanted, perhaps by the host.
  MemoryBlock* first_ = nullptr;  // Newest first.
};

}  // namespace streamdsl::detail::vulkan
