// The lines that sd::describe_devices gives a Vulkan device.
#pragma once

#include <vulkan/vulkan_core.h>

#include "streamdsl/core/text.hpp"
#include "streamdsl/runtime/glsl/target.hpp"
#include "streamdsl/runtime/vulkan/memory/allocation.hpp"

namespace streamdsl::detail::vulkan {

inline const char* kind_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return "discrete GPU";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return "integrated GPU";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return "virtual GPU";
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return "software";
    default:
      return "other";
  }
}

STREAMDSL_DETAIL_COLD inline std::string optional_features_of(const glsl::Target& target, bool present) {
  const struct {
    const char* name;
    bool is_present;
  } features[] = {{"doubles", target.float64},
                  {"8-bit elements", target.storage8},
                  {"16-bit elements", target.storage16},
                  {"64-bit atomics", target.buffer_atomics64},
                  {"64-bit shared atomics", target.shared_atomics64},
                  {"native float atomic_add", target.buffer_float32_add},
                  {"native double atomic_add", target.buffer_float64_add},
                  {"matrix units for half", target.half_unit.depth != 0},
                  {"matrix units for bfloat16", target.bfloat16_unit.depth != 0},
                  {"matrix units for int8_t", target.byte_unit.depth != 0}};
  std::string list;
  for (const auto& feature : features) {
    if (feature.is_present == present) {
      append(list, {list.empty() ? "" : ", ", feature.name});
    }
  }
  return list.empty() ? "none" : list;
}

STREAMDSL_DETAIL_COLD inline std::string describe_device(const Adapter& adapter, const glsl::Target& target) {
  const VkPhysicalDeviceVulkan12Properties& driver = adapter.properties12;
  const std::uint64_t heap = heap_bytes(adapter, Residence::device);
  const SizeLimit limit = size_limit(adapter);
  std::string text;
  const auto line = [&](const char* label, Pieces value) { append(text, {"  ", label, concat(value), "\n"}); };
  line("Kind:              ", {kind_name(adapter.properties.deviceType)});
  line("Driver:            ", {driver.driverName, ", ", driver.driverInfo, ", Vulkan ", vulkan_version_of(adapter)});
  line("Features:          ", {optional_features_of(target, true)});
  line("Missing features:  ", {optional_features_of(target, false)});
  line("Memory:            ", {heap, " bytes"});
  if (limit.bytes < heap) {
    line("Largest stream:    ", {limit.bytes, " bytes, by ", limit.name});
  }
  line("Largest group:     ", {target.group_size, " instances, with ", target.shared_bytes, " shared bytes"});
  line("Subgroups:         ", {target.subgroup_size != 0 ? concat({target.subgroup_size, " instances"}) : "not used"});
  return text;
}

}  // namespace streamdsl::detail::vulkan
