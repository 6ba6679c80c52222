// The Vulkan loader's functions. They are found at run time, so that a program starts on a machine which has none.
#pragma once

#include <vulkan/vulkan_core.h>

#include "streamdsl/core/error.hpp"
#include "streamdsl/platform/library.hpp"

namespace streamdsl::detail::vulkan {

// These are the library's own exports, which serve any instance, the application's included.
struct Loader {
  bool is_complete = true;
  PFN_vkCreateInstance create_instance = find<PFN_vkCreateInstance>("vkCreateInstance");
  PFN_vkEnumerateInstanceExtensionProperties instance_extensions =
      find<PFN_vkEnumerateInstanceExtensionProperties>("vkEnumerateInstanceExtensionProperties");
  PFN_vkEnumeratePhysicalDevices physical_devices = find<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices");
  PFN_vkEnumerateDeviceExtensionProperties device_extensions =
      find<PFN_vkEnumerateDeviceExtensionProperties>("vkEnumerateDeviceExtensionProperties");
  PFN_vkGetPhysicalDeviceProperties properties =
      find<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties");
  PFN_vkGetPhysicalDeviceProperties2 properties2 =
      find<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  PFN_vkGetPhysicalDeviceFeatures2 features2 = find<PFN_vkGetPhysicalDeviceFeatures2>("vkGetPhysicalDeviceFeatures2");
  PFN_vkGetPhysicalDeviceMemoryProperties memory_properties =
      find<PFN_vkGetPhysicalDeviceMemoryProperties>("vkGetPhysicalDeviceMemoryProperties");
  PFN_vkGetPhysicalDeviceQueueFamilyProperties queue_families =
      find<PFN_vkGetPhysicalDeviceQueueFamilyProperties>("vkGetPhysicalDeviceQueueFamilyProperties");
  PFN_vkCreateDevice create_device = find<PFN_vkCreateDevice>("vkCreateDevice");
  PFN_vkGetInstanceProcAddr instance_function = find<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
  PFN_vkGetDeviceProcAddr device_function = find<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr");

 private:
  template <class Function>
  Function find(const char* name) {
    const auto found = is_complete ? find_in_vulkan_loader<PFN_vkVoidFunction>(name) : nullptr;
    is_complete = found != nullptr;
    return reinterpret_cast<Function>(found);
  }
};

STREAMDSL_DETAIL_COLD inline const Loader& loader_if_any() {
  static const Loader functions;
  return functions;
}

inline constexpr const char* no_loader =
    "The Vulkan loader is missing or too old: install your system's, such as Debian's libvulkan1. On Windows it comes "
    "with the GPU's driver, and on macOS with the Vulkan SDK.";

// Only an application that reaches its driver some other way can get here without one.
STREAMDSL_DETAIL_COLD inline const Loader& loader() {
  if (!loader_if_any().is_complete) {
    fail(ErrorCode::no_device, {no_loader});
  }
  return loader_if_any();
}

}  // namespace streamdsl::detail::vulkan
