// Records fills and copies. Callers hold the queue's lock.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>

#include "streamdsl/core/config.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/hazards.hpp"
#include "streamdsl/vulkan/queue.hpp"

namespace streamdsl::detail::vulkan {

// Some drivers keep a command's size in 32 bits.
inline constexpr std::uint64_t largest_transfer = std::uint64_t{1} << 30;
// Vulkan's limit for vkCmdUpdateBuffer.
inline constexpr std::uint64_t largest_update = 65536;

inline std::uint64_t at_most(std::uint64_t limit, std::uint64_t bytes) {
  return bytes < limit ? bytes : limit;
}

// The offset and the size are multiples of 4.
STREAMDSL_DETAIL_COLD inline void record_zero(Queue& queue, const Place& to, std::uint64_t bytes) {
  const Access accesses[] = {to.written(bytes)};
  VkCommandBuffer commands = queue.record(Stage::transfer, accesses).commands();
  const bool timed = queue.trace().start(commands);
  for (std::uint64_t done = 0; done < bytes; done += largest_transfer) {
    queue.context().vk().cmd_fill_buffer(commands, to.buffer, to.offset + done, at_most(largest_transfer, bytes - done),
                                         0);
  }
  if (timed) {
    queue.trace().finish(TraceLabel::transfer("zero", bytes));
  }
}

// The name is for a trace.
STREAMDSL_DETAIL_COLD inline void record_copy(Queue& queue, const char* name, const Place& to, const Place& from,
                                              std::uint64_t bytes) {
  const Access accesses[] = {to.written(bytes), from.read(bytes)};
  VkCommandBuffer commands = queue.record(Stage::transfer, accesses).commands();
  const bool timed = queue.trace().start(commands);
  for (std::uint64_t done = 0; done < bytes; done += largest_transfer) {
    const VkBufferCopy region{from.offset + done, to.offset + done, at_most(largest_transfer, bytes - done)};
    queue.context().vk().cmd_copy_buffer(commands, from.buffer, to.buffer, 1, &region);
  }
  if (timed) {
    queue.trace().finish(TraceLabel::transfer(name, bytes));
  }
}

// The data is copied into the command buffer. The offset and the size are multiples of 4.
STREAMDSL_DETAIL_COLD inline void record_update(Queue& queue, const Place& to, const std::byte* from,
                                                std::uint64_t bytes) {
  const Access accesses[] = {to.written(bytes)};
  VkCommandBuffer commands = queue.record(Stage::transfer, accesses).commands();
  const bool timed = queue.trace().start(commands);
  for (std::uint64_t done = 0; done < bytes; done += largest_update) {
    queue.context().vk().cmd_update_buffer(commands, to.buffer, to.offset + done, at_most(largest_update, bytes - done),
                                           from + done);
  }
  if (timed) {
    queue.trace().finish(TraceLabel::transfer("upload", bytes));
  }
}

}  // namespace streamdsl::detail::vulkan
