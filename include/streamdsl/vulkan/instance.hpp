// The process's Vulkan instance, and the usable devices on it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

#include "streamdsl/core/config.hpp"
#include "streamdsl/vulkan/adapter.hpp"
#include "streamdsl/vulkan/structure.hpp"

namespace streamdsl::detail::vulkan {

// Null when there is no driver.
STREAMDSL_DETAIL_COLD inline VkInstance create_instance() {
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "streamdsl";
  application.apiVersion = VK_API_VERSION_1_2;
  auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
#ifdef VK_KHR_portability_enumeration
  // Without this, the loader hides MoltenVK.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  if (ExtensionList(VK_NULL_HANDLE).contains(portability)) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }
#endif
  VkInstance instance = VK_NULL_HANDLE;
  return vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS ? instance : VK_NULL_HANDLE;
}

inline constexpr VkPhysicalDeviceType best_types_first[] = {
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
    VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};

inline VkPhysicalDeviceType type_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties.deviceType;
}

inline constexpr std::uint32_t most_adapters = 64;

STREAMDSL_DETAIL_COLD inline const std::vector<Adapter>* list_adapters(VkInstance instance) {
  std::uint32_t count = most_adapters;
  VkPhysicalDevice devices[most_adapters];
  if (instance == VK_NULL_HANDLE || vkEnumeratePhysicalDevices(instance, &count, devices) < 0) {
    count = 0;
  }
  // The list only shrinks, because a vector that can grow is slow to compile.
  auto* const list = new std::vector<Adapter>(count);
  std::uint32_t usable = 0;
  for (const VkPhysicalDeviceType type : best_types_first) {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (type_of(devices[i]) == type && describe_if_usable(devices[i], (*list)[usable])) {
        ++usable;
      }
    }
  }
  for (; count > usable; --count) {
    list->pop_back();
  }
  return list;
}

// Best first, and empty when there is no driver. The instance is never destroyed: global streams may outlive any
// static object.
STREAMDSL_DETAIL_EXPORT STREAMDSL_DETAIL_COLD inline const std::vector<Adapter>& adapters() {
  static VkInstance instance = create_instance();
  static const std::vector<Adapter>* const list = list_adapters(instance);
  return *list;
}

}  // namespace streamdsl::detail::vulkan
