// What an application must enable on its own Vulkan device for streamdsl to adopt it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <forward_list>
#include <vector>

#include "streamdsl/core/error.hpp"
#include "streamdsl/interop/additions.hpp"
#include "streamdsl/interop/feature_table.hpp"
#include "streamdsl/runtime/vulkan/device/adapter.hpp"

namespace streamdsl {
namespace detail::vulkan {

inline std::string comma_separated(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    append(list, {list.empty() ? "" : ", ", name});
  }
  return list;
}

}  // namespace detail::vulkan

namespace vulkan {

/// Features have their names in Vulkan's structures, such as "shaderInt64".
class Requirements {
 public:
  std::vector<std::string> required_features;
  /// Those that the device offers. Erase any that you do not want `add_to` to enable.
  std::vector<std::string> optional_features;
  /// Those of the optional features, and VK_KHR_portability_subset on a device that has it.
  std::vector<const char*> extensions;
  /// What is required and not offered. The device can be adopted if this is empty.
  std::vector<std::string> missing;

  /// Merges the features and extensions into `info`, and keeps all that it had. Feature structures in its chain are
  /// changed in place, so they must not be const. Afterwards `info` points into this object.
  void add_to(VkDeviceCreateInfo& info) & {
    if (!missing.empty()) {
      detail::fail(ErrorCode::unsupported, {"vulkan::Requirements: the device lacks ",
                                            detail::vulkan::comma_separated(missing), "; choose another"});
    }
    detail::vulkan::Additions& additions = additions_.emplace_front(info);
    for (const detail::vulkan::Feature& feature : detail::vulkan::required_features) {
      additions.enable(feature);
    }
    for (const detail::vulkan::Feature& feature : detail::vulkan::optional_features) {
      if (std::find(optional_features.begin(), optional_features.end(), feature.name) != optional_features.end()) {
        additions.enable(feature);
      }
    }
    for (const char* const extension : extensions) {
      additions.enable_extension(extension);
    }
  }

 private:
  std::forward_list<detail::vulkan::Additions> additions_;
};

/// What to enable on a device. Its instance must have been created with an apiVersion of 1.2 or later.
[[nodiscard]] inline Requirements requirements(VkPhysicalDevice physical_device) {
  if (physical_device == VK_NULL_HANDLE) {
    detail::fail(ErrorCode::invalid_argument, {"vulkan::requirements: the physical device is null"});
  }
  Requirements needs;
  for (const detail::vulkan::Feature& feature : detail::vulkan::required_features) {
    needs.required_features.emplace_back(feature.name);
  }
  detail::vulkan::Adapter adapter;
  detail::vulkan::read_adapter(physical_device, adapter);
  if (adapter.properties.apiVersion < VK_API_VERSION_1_2) {
    needs.missing.emplace_back("Vulkan 1.2");
  } else if (adapter.queue_family == VK_QUEUE_FAMILY_IGNORED) {
    needs.missing.emplace_back("a compute queue");
  } else {
    const detail::vulkan::Features offered(adapter.handle, adapter.extensions);
    for (const detail::vulkan::Feature& feature : detail::vulkan::required_features) {
      if (!detail::vulkan::is_set(find_flag(&offered.core, feature))) {
        needs.missing.emplace_back(feature.name);
      }
    }
    for (const detail::vulkan::Feature& feature : detail::vulkan::optional_features) {
      if (detail::vulkan::is_set(find_flag(&offered.core, feature))) {
        needs.optional_features.emplace_back(feature.name);
      }
    }
    const detail::vulkan::ExtensionNames useful(adapter, adapter.extensions);
    needs.extensions.assign(useful.names, useful.names + useful.count);
  }
  return needs;
}

}  // namespace vulkan
}  // namespace streamdsl
