// One allocation from the driver, with a buffer over all of it.
#pragma once

#include <vulkan/vulkan_core.h>

#include "streamdsl/runtime/vulkan/device/context.hpp"
#include "streamdsl/runtime/vulkan/device/owned.hpp"
#include "streamdsl/runtime/vulkan/memory/size_limit.hpp"
#include "streamdsl/runtime/vulkan/queue/hazards.hpp"

namespace streamdsl::detail::vulkan {

enum class Residence { device, host };

// One byte of memory, by each of its names: for transfers, for shaders and for the host.
struct Place {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::uint64_t offset = 0;
  std::uint64_t address = 0;
  std::byte* mapping = nullptr;  // Of the whole buffer, if it resides on the host.

  [[nodiscard]] Place operator+(std::uint64_t bytes) const {
    return {buffer, offset + bytes, address + bytes, mapping};
  }
  [[nodiscard]] std::byte* on_host() const { return mapping + offset; }
  [[nodiscard]] Access read(std::uint64_t bytes) const { return {address, address + bytes, false}; }
  [[nodiscard]] Access written(std::uint64_t bytes) const { return {address, address + bytes, true}; }
};

// Vulkan promises every buffer a type of each residence, and lists the plainer and faster types first.
STREAMDSL_DETAIL_COLD inline std::uint32_t find_memory_type(const Adapter& adapter, Residence residence,
                                                            std::uint32_t allowed_types) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags cached = coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;  // Far quicker to read.
  const bool host = residence == Residence::host;
  for (const VkMemoryPropertyFlags wanted : {host ? cached : local, host ? coherent : local}) {
    for (std::uint32_t type = 0; type < adapter.memory.memoryTypeCount; ++type) {
      if ((allowed_types >> type & 1) != 0 && (adapter.memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return type;
      }
    }
  }
  return 0;
}

inline std::uint64_t heap_bytes(const Adapter& adapter, Residence residence) {
  const std::uint32_t type = find_memory_type(adapter, residence, UINT32_MAX);
  return adapter.memory.memoryHeaps[adapter.memory.memoryTypes[type].heapIndex].size;
}

class Allocation {
 public:
  // Call it once. After a failure, the object is only fit to be destroyed.
  STREAMDSL_DETAIL_COLD VkResult create(const Context& context, Residence residence, std::uint64_t bytes) {
    VkResult result = create_buffer(context, bytes);
    if (result == VK_SUCCESS) {
      result = allocate_memory(context, residence);
    }
    if (result == VK_SUCCESS) {
      result = context.vk().bind_buffer_memory(context.device(), buffer_.get(), memory_.get(), 0);
    }
    void* mapping = nullptr;
    if (result == VK_SUCCESS && residence == Residence::host) {
      result = context.vk().map_memory(context.device(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapping);
    }
    if (result == VK_SUCCESS) {
      start_ = {buffer_.get(), 0, find_address(context), static_cast<std::byte*>(mapping)};
    }
    // Mesa 26's lavapipe reports success when mmap has failed, and gives that call's result as the address.
    return start_.address == UINT64_MAX ? VK_ERROR_OUT_OF_DEVICE_MEMORY : result;
  }

  [[nodiscard]] const Place& start() const { return start_; }

 private:
  VkResult create_buffer(const Context& context, std::uint64_t bytes) {
    auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = bytes;
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (context.loan() != nullptr) {
      context.loan()->share(info);
    }
    return buffer_.create(context.device(), context.vk().create_buffer, info, context.vk().destroy_buffer);
  }

  VkResult allocate_memory(const Context& context, Residence residence) {
    VkMemoryRequirements requirements{};
    context.vk().get_buffer_memory_requirements(context.device(), buffer_.get(), &requirements);
    if (requirements.size > largest_memory(context.adapter())) {
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    // Told that the memory serves one buffer, NVIDIA's driver allocates it sooner, and scattered access to it is
    // faster.
    auto dedicated = blank<VkMemoryDedicatedAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    dedicated.buffer = buffer_.get();
    auto flags = blank<VkMemoryAllocateFlagsInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    flags.pNext = &dedicated;
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    auto info = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    info.pNext = &flags;
    info.allocationSize = requirements.size;
    info.memoryTypeIndex = find_memory_type(context.adapter(), residence, requirements.memoryTypeBits);
    return memory_.create(context.device(), context.vk().allocate_memory, info, context.vk().free_memory);
  }

  [[nodiscard]] std::uint64_t find_address(const Context& context) const {
    auto info = blank<VkBufferDeviceAddressInfo>(VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
    info.buffer = buffer_.get();
    return context.vk().get_buffer_device_address(context.device(), &info);
  }

  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  Place start_;
};

}  // namespace streamdsl::detail::vulkan
