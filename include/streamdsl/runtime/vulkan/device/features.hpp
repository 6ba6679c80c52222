// The device features that the library needs, and those that it uses where they exist.
#pragma once

#include <vulkan/vulkan_core.h>

#include "streamdsl/core/config.hpp"
#include "streamdsl/runtime/vulkan/device/loader.hpp"
#include "streamdsl/runtime/vulkan/device/matrix_extensions.hpp"

namespace streamdsl::detail::vulkan {

struct OptionalExtensions {
  bool float_atomics = false;     // VK_EXT_shader_atomic_float
  bool subgroup_control = false;  // VK_EXT_subgroup_size_control
  bool matrices = false;          // VK_KHR_cooperative_matrix
  bool bfloat16 = false;          // VK_KHR_shader_bfloat16, which serves only the matrices
};

// The structures point at each other, so a chain stays where it is made.
struct FeatureChain {
  STREAMDSL_DETAIL_COLD explicit FeatureChain(OptionalExtensions with) {
    core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    core.pNext = &version11;
    version11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    version11.pNext = &version12;
    version12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    float_atomics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT;
    subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT;
    matrices.pNext = with.bfloat16 ? &bfloat16 : nullptr;
    subgroups.pNext = with.matrices ? &matrices : nullptr;
    float_atomics.pNext = with.subgroup_control ? &subgroups : subgroups.pNext;
    version12.pNext = with.float_atomics ? &float_atomics : float_atomics.pNext;
  }
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  VkPhysicalDeviceFeatures2 core{};
  VkPhysicalDeviceVulkan11Features version11{};
  VkPhysicalDeviceVulkan12Features version12{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics{};
  VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups{};
  MatrixFeatures matrices;
  Bfloat16Features bfloat16;
};

// What the library enables on a device. It is not all that the device offers, because some features, such as robust
// buffer access, slow every shader down.
struct Features : FeatureChain {
  STREAMDSL_DETAIL_COLD Features(VkPhysicalDevice device, OptionalExtensions with, bool only_required = false)
      : FeatureChain(with) {
    FeatureChain offered(with);
    loader().features2(device, &offered.core);
    core.features.shaderInt64 = offered.core.features.shaderInt64;
    version12.bufferDeviceAddress = offered.version12.bufferDeviceAddress;
    version12.timelineSemaphore = offered.version12.timelineSemaphore;
    if (only_required) {
      return;
    }
    core.features.shaderInt16 = offered.core.features.shaderInt16;
    core.features.shaderFloat64 = offered.core.features.shaderFloat64;
    version11.storageBuffer16BitAccess = offered.version11.storageBuffer16BitAccess;
    version12.storageBuffer8BitAccess = offered.version12.storageBuffer8BitAccess;
    version12.shaderInt8 = offered.version12.shaderInt8;
    version12.scalarBlockLayout = offered.version12.scalarBlockLayout;
    version12.shaderBufferInt64Atomics = offered.version12.shaderBufferInt64Atomics;
    version12.shaderSharedInt64Atomics = offered.version12.shaderSharedInt64Atomics;
    version12.shaderSubgroupExtendedTypes = offered.version12.shaderSubgroupExtendedTypes;
    subgroups.subgroupSizeControl = offered.subgroups.subgroupSizeControl;
    subgroups.computeFullSubgroups = offered.subgroups.computeFullSubgroups;
    offered.float_atomics.pNext = float_atomics.pNext;
    float_atomics = offered.float_atomics;
    // The matrices need the memory model, under which atomics need the device's scope.
    if (offered.matrices.cooperativeMatrix == VK_TRUE && offered.version12.vulkanMemoryModelDeviceScope == VK_TRUE) {
      matrices.cooperativeMatrix = version12.vulkanMemoryModel = version12.vulkanMemoryModelDeviceScope = VK_TRUE;
      version12.shaderFloat16 = offered.version12.shaderFloat16;
      bfloat16.shaderBFloat16Type = offered.bfloat16.shaderBFloat16Type;
      bfloat16.shaderBFloat16CooperativeMatrix = offered.bfloat16.shaderBFloat16CooperativeMatrix;
    }
  }
};

}  // namespace streamdsl::detail::vulkan
