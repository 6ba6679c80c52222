// Tells the shader generator what a device offers.
#pragma once

#include <vulkan/vulkan_core.h>

#include "streamdsl/runtime/glsl/target.hpp"
#include "streamdsl/runtime/vulkan/device/adapter.hpp"
#include "streamdsl/runtime/vulkan/device/arithmetic.hpp"
#include "streamdsl/runtime/vulkan/device/matrix_units.hpp"
#include "streamdsl/runtime/vulkan/device/subgroups.hpp"

namespace streamdsl::detail::vulkan {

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
  target.marks = glsl::Marks::operators_and_fma;
  target.preserve_specials32 = target.preserve_specials64 = target.asks_for_nearest = false;
}

STREAMDSL_DETAIL_COLD inline glsl::Target make_target(const Adapter& adapter, const Features& features,
                                                      bool minimum_limits) {
  glsl::Target target;
  set_features(target, features);
  set_arithmetic(target, adapter);
  target.tuning = glsl::tuning_for(adapter.properties.vendorID);
  target.subgroup_size = choose_subgroup_size(adapter, features, target.tuning);
  if (target.subgroup_size != adapter.properties11.subgroupSize) {  // The limit binds a pipeline that asks for a size.
    target.subgroup_count = adapter.subgroup_sizes.maxComputeWorkgroupSubgroups;
  }
  set_matrix_units(target, adapter, features);
  target.compiles_slowly = adapter.software;
  target.cuts_loops = target.loads_idly = target.misfolds = adapter.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  if (adapter.properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
    target.misfolds_fragile = true;
    target.private_array_length = 4095;  // With more, its compiler works for many seconds, and then fails.
  }
  if (minimum_limits) {
    set_minimum_limits(target);
  } else {
    set_limits(target, adapter.properties.limits);
  }
  return target;
}

}  // namespace streamdsl::detail::vulkan
