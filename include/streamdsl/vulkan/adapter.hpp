// Describes a physical device, and decides whether the library can use it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <cstring>
#include <string>

#include "streamdsl/core/config.hpp"
#include "streamdsl/vulkan/features.hpp"
#include "streamdsl/vulkan/structure.hpp"

namespace streamdsl::detail::vulkan {

class Loan;

struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  std::string name;
  bool software = false;
  bool portability_subset = false;
  OptionalExtensions extensions;
  std::uint32_t queue_family = VK_QUEUE_FAMILY_IGNORED;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceVulkan11Properties properties11{};
  VkPhysicalDeviceVulkan12Properties properties12{};
  VkPhysicalDeviceMemoryProperties memory{};
  Loan* loan = nullptr;  // Set if the logical device is the application's.
};

// Its macro is only in the beta header.
inline constexpr const char* portability_subset_extension = "VK_KHR_portability_subset";

// The extensions of a device or, given none, of the instance.
class ExtensionList {
 public:
  STREAMDSL_DETAIL_COLD explicit ExtensionList(VkPhysicalDevice device) {
    enumerate(device);
    items_ = new VkExtensionProperties[count_]{};
    enumerate(device);
  }
  ExtensionList(const ExtensionList&) = delete;
  ExtensionList& operator=(const ExtensionList&) = delete;
  ~ExtensionList() { delete[] items_; }

  STREAMDSL_DETAIL_COLD bool contains(const char* name) const {
    for (std::uint32_t i = 0; i < count_; ++i) {
      if (std::strcmp(items_[i].extensionName, name) == 0) {
        return true;
      }
    }
    return false;
  }

 private:
  void enumerate(VkPhysicalDevice device) {
    const VkResult result = device == VK_NULL_HANDLE
                                ? vkEnumerateInstanceExtensionProperties(nullptr, &count_, items_)
                                : vkEnumerateDeviceExtensionProperties(device, nullptr, &count_, items_);
    if (result < 0) {
      count_ = 0;
    }
  }

  VkExtensionProperties* items_ = nullptr;
  std::uint32_t count_ = 0;
};

// A family without graphics has the lower latency, and does not queue behind the display's work.
inline std::uint32_t find_compute_family(VkPhysicalDevice device) {
  std::uint32_t count = 32;
  VkQueueFamilyProperties families[32];
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  std::uint32_t found = VK_QUEUE_FAMILY_IGNORED;
  for (std::uint32_t family = 0; family < count; ++family) {
    const VkQueueFlags flags = families[family].queueFlags;
    if ((flags & VK_QUEUE_COMPUTE_BIT) != 0) {
      found = family;
      if ((flags & VK_QUEUE_GRAPHICS_BIT) == 0) {
        break;
      }
    }
  }
  return found;
}

STREAMDSL_DETAIL_COLD inline bool describe_if_usable(VkPhysicalDevice device, Adapter& adapter) {
  adapter.handle = device;
  vkGetPhysicalDeviceProperties(device, &adapter.properties);
  adapter.name = adapter.properties.deviceName;
  adapter.software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  if (adapter.properties.apiVersion < VK_API_VERSION_1_2) {
    return false;
  }
  auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  adapter.properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  adapter.properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  adapter.properties11.pNext = &adapter.properties12;
  properties.pNext = &adapter.properties11;
  vkGetPhysicalDeviceProperties2(device, &properties);
  vkGetPhysicalDeviceMemoryProperties(device, &adapter.memory);

  const ExtensionList extensions(device);
  adapter.portability_subset = extensions.contains(portability_subset_extension);
  adapter.extensions = {extensions.contains(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME),
                        extensions.contains(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)};
  adapter.queue_family = find_compute_family(device);
  return adapter.queue_family != VK_QUEUE_FAMILY_IGNORED && Features(device, {}).suffice();
}

}  // namespace streamdsl::detail::vulkan
