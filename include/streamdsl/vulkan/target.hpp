// Tells the shader generator what a device offers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

#include "streamdsl/core/config.hpp"
#include "streamdsl/glsl/target.hpp"
#include "streamdsl/vulkan/adapter.hpp"
#include "streamdsl/vulkan/features.hpp"

namespace streamdsl::detail::vulkan {

// Vulkan lets fma() round twice, and has no way to ask.
inline bool is_known_to_fuse(const Adapter& adapter) {
  constexpr std::uint32_t nvidia = 0x10de;
  constexpr std::uint32_t amd = 0x1002;
  constexpr std::uint32_t intel = 0x8086;
  constexpr std::uint32_t apple = 0x106b;
  const std::uint32_t vendor = adapter.properties.vendorID;
  return !adapter.software && (vendor == nvidia || vendor == amd || vendor == intel || vendor == apple);
}

inline void set_features(glsl::Target& target, const Features& features) {
  target.float64 = features.core.features.shaderFloat64 == VK_TRUE;
  target.storage8 = features.version12.storageBuffer8BitAccess == VK_TRUE;
  target.storage16 = features.version11.storageBuffer16BitAccess == VK_TRUE;
  target.buffer_atomics64 = features.version12.shaderBufferInt64Atomics == VK_TRUE;
  target.shared_atomics64 = features.version12.shaderSharedInt64Atomics == VK_TRUE;
  target.buffer_float32_add = features.float_atomics.shaderBufferFloat32AtomicAdd == VK_TRUE;
  target.buffer_float64_add = features.float_atomics.shaderBufferFloat64AtomicAdd == VK_TRUE;
  target.shared_float32_add = features.float_atomics.shaderSharedFloat32AtomicAdd == VK_TRUE;
  target.shared_float64_add = features.float_atomics.shaderSharedFloat64AtomicAdd == VK_TRUE;
}

// Only a pipeline that asks for full subgroups is sure to get the size that the device reports.
inline std::uint32_t usable_subgroup_size(const VkPhysicalDeviceVulkan11Properties& device, const Features& features) {
  constexpr VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
  const bool usable = features.subgroups.computeFullSubgroups == VK_TRUE && device.subgroupSize >= 4 &&
                      (device.subgroupSupportedOperations & needed) == needed;
  return usable ? device.subgroupSize : 0;
}

inline void set_limits(glsl::Target& target, const VkPhysicalDeviceLimits& limits) {
  const auto lesser = [](std::uint32_t a, std::uint32_t b) { return a < b ? a : b; };
  constexpr std::uint32_t glslang_group_size = 1024;
  target.push_constant_bytes = lesser(limits.maxPushConstantsSize, 256);
  target.shared_bytes = limits.maxComputeSharedMemorySize;
  target.group_size =
      lesser(lesser(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]), glslang_group_size);
  target.group_count = lesser(limits.maxComputeWorkGroupCount[0], INT32_MAX);
}

// The least that Vulkan promises. 64-bit offsets start early too, so that small tests reach them.
inline void set_minimum_limits(glsl::Target& target) {
  target.push_constant_bytes = 128;
  target.shared_bytes = 16384;
  target.group_size = 128;
  target.group_count = 65535;
  target.narrow_span = 1024;
  target.stalls = true;
}

STREAMDSL_DETAIL_COLD inline glsl::Target make_target(const Adapter& adapter, const Features& features,
                                                      bool minimum_limits) {
  glsl::Target target;
  set_features(target, features);
  target.preserve_specials32 = adapter.properties12.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE;
  target.preserve_specials64 = adapter.properties12.shaderSignedZeroInfNanPreserveFloat64 == VK_TRUE;
  target.subgroup_size = usable_subgroup_size(adapter.properties11, features);
  target.fused_fma = is_known_to_fuse(adapter);
  target.exact_division = adapter.software;
  target.compiles_slowly = adapter.software;
  target.cuts_loops = adapter.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  target.misfolds_fragile = adapter.properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  target.misfolds = adapter.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  if (minimum_limits) {
    set_minimum_limits(target);
  } else {
    set_limits(target, adapter.properties.limits);
  }
  return target;
}

}  // namespace streamdsl::detail::vulkan
