// Describes a physical device, and decides whether the library can use it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <cstring>

#include "streamdsl/platform/nvidia_exit.hpp"
#include "streamdsl/runtime/vulkan/device/features.hpp"
#include "streamdsl/runtime/vulkan/device/loader.hpp"
#include "streamdsl/runtime/vulkan/device/structure.hpp"

namespace streamdsl::detail::vulkan {

class Loan;

struct Adapter {
  VkInstance instance = VK_NULL_HANDLE;  // Null in one that is only asked what it offers.
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  std::string name;
  bool software = false;
  bool portability_subset = false;
  OptionalExtensions extensions;
  std::uint32_t queue_family = VK_QUEUE_FAMILY_IGNORED;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceVulkan11Properties properties11{};
  VkPhysicalDeviceVulkan12Properties properties12{};
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT subgroup_sizes{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint64_t max_buffer_size = UINT64_MAX;  // Only newer drivers state one.
  Loan* loan = nullptr;                        // Set if the logical device is the application's.
};

// Its macro is only in the beta header.
inline constexpr const char* portability_subset_extension = "VK_KHR_portability_subset";

// The extensions that a logical device enables.
struct ExtensionNames {
  const char* names[5] = {};
  std::uint32_t count = 0;

  STREAMDSL_DETAIL_COLD ExtensionNames(const Adapter& adapter, OptionalExtensions with) {
    const auto add = [&](bool wanted, const char* name) { names[wanted ? count++ : count] = name; };
    add(with.subgroup_control, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
    add(with.float_atomics, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
    add(with.matrices, MatrixFeatures::extension);
    add(with.bfloat16, Bfloat16Features::extension);
    add(adapter.portability_subset, portability_subset_extension);
  }
};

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
    const VkResult result = device == VK_NULL_HANDLE ? loader().instance_extensions(nullptr, &count_, items_)
                                                     : loader().device_extensions(device, nullptr, &count_, items_);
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
  loader().queue_families(device, &count, families);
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

// Comes after a call in which the driver may have registered some.
inline void note_exit_handlers(const Adapter& adapter) {
  if (adapter.properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
    nvidia_exit::note_handlers();
  }
}

inline std::uint64_t read_max_buffer_size(VkPhysicalDevice device) {
  auto limits =
      blank<VkPhysicalDeviceMaintenance4Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES);
  auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  limits.maxBufferSize = UINT64_MAX;
  properties.pNext = &limits;
  loader().properties2(device, &properties);
  return limits.maxBufferSize;
}

// Of a device older than Vulkan 1.2, it reads only the plain properties.
STREAMDSL_DETAIL_COLD inline void read_adapter(VkPhysicalDevice device, Adapter& adapter) {
  adapter.handle = device;
  loader().properties(device, &adapter.properties);
  adapter.name.clear();
  adapter.name += adapter.properties.deviceName;
  adapter.software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  if (adapter.properties.apiVersion < VK_API_VERSION_1_2) {
    return;
  }
  auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  adapter.properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  adapter.properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  adapter.properties11.pNext = &adapter.properties12;
  properties.pNext = &adapter.properties11;
  const ExtensionList extensions(device);
  if (extensions.contains(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
    adapter.subgroup_sizes.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT;
    adapter.properties12.pNext = &adapter.subgroup_sizes;
  }
  loader().properties2(device, &properties);
  loader().memory_properties(device, &adapter.memory);
  note_exit_handlers(adapter);

  adapter.portability_subset = extensions.contains(portability_subset_extension);
  adapter.extensions = {extensions.contains(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME),
                        extensions.contains(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME),
                        extensions.contains(MatrixFeatures::extension)};
  adapter.extensions.bfloat16 = adapter.extensions.matrices && extensions.contains(Bfloat16Features::extension);
  adapter.queue_family = find_compute_family(device);
  const bool states_buffer_size =
      adapter.properties.apiVersion >= VK_API_VERSION_1_3 || extensions.contains(VK_KHR_MAINTENANCE_4_EXTENSION_NAME);
  adapter.max_buffer_size = states_buffer_size ? read_max_buffer_size(device) : UINT64_MAX;
}

STREAMDSL_DETAIL_COLD inline std::string vulkan_version_of(const Adapter& adapter) {
  const std::uint32_t version = adapter.properties.apiVersion;
  return concat(
      {VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version), ".", VK_API_VERSION_PATCH(version)});
}

// MoltenVK chooses Metal's safe maths for a shader that preserves special values, unless its setting is 1. That was the
// default from 1.2.1 until 1.4.0. Fast maths loses infinities and NaN.
STREAMDSL_DETAIL_COLD inline bool forces_fast_maths(const Adapter& adapter) {
  const std::uint32_t version = adapter.properties.driverVersion;
  if (adapter.properties12.driverID != VK_DRIVER_ID_MOLTENVK || version < 10201) {
    return false;
  }
  const char* const setting = std::getenv("MVK_CONFIG_FAST_MATH_ENABLED");
  return setting != nullptr ? std::strcmp(setting, "1") == 0 : version < 10400;
}

inline constexpr const char* safe_maths = "Metal's safe maths (set MVK_CONFIG_FAST_MATH_ENABLED=2)";

// Of what the library requires. It is empty if the device is usable.
STREAMDSL_DETAIL_COLD inline std::string what_is_lacking(const Adapter& adapter) {
  if (adapter.properties.apiVersion < VK_API_VERSION_1_2) {
    return concat({"Vulkan 1.2 (its driver has ", vulkan_version_of(adapter), ")"});
  }
  const Features features(adapter.handle, {});
  std::string list;
  const auto require = [&](bool is_there, const char* name) {
    if (!is_there) {
      append(list, {list.empty() ? "" : ", ", name});
    }
  };
  require(adapter.queue_family != VK_QUEUE_FAMILY_IGNORED, "a compute queue");
  require(features.core.features.shaderInt64 == VK_TRUE, "shaderInt64");
  require(features.version12.bufferDeviceAddress == VK_TRUE, "bufferDeviceAddress");
  require(features.version12.timelineSemaphore == VK_TRUE, "timelineSemaphore");
  require(!forces_fast_maths(adapter), safe_maths);
  return list;
}

}  // namespace streamdsl::detail::vulkan
