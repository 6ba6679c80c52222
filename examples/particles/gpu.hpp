// The application's own Vulkan instance, device and queue.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <streamdsl/interop/requirements.hpp>

namespace examples {

/// Throws unless the result is success. `action` completes "failed to ...".
void check(VkResult result, const char* action);

template <class Structure>
Structure blank(VkStructureType type) {
  Structure structure{};
  structure.sType = type;
  return structure;
}

/// The best device that can both draw and run kernels. It owns the objects that are made through it.
class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkDeviceCreateInfo create_info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  std::string name;

  template <class Handle>
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Create, class Handle, class Info>
  Handle make(Create create, Destroy<Handle> destroy, const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle), "create an object");
    cleanup_.steps.emplace_back([this, destroy, handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);
  VkSemaphore make_timeline_semaphore();

 private:
  // Takes its steps from last to first, even if the constructor throws.
  struct Cleanup {
    ~Cleanup();

    std::vector<std::function<void()>> steps;
  };

  void create_instance();
  void choose_physical_device();
  void create_device();

  // What create_info points to.
  float priority_ = 1;
  VkDeviceQueueCreateInfo queue_info_ = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  streamdsl::vulkan::Requirements needs_;

  Cleanup cleanup_;
};

}  // namespace examples
