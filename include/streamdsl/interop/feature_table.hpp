// The device features that matter to shaders, and the structures in which an application may declare each.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "streamdsl/runtime/vulkan/device/matrix_extensions.hpp"

namespace streamdsl::detail::vulkan {

struct FlagPlace {
  VkStructureType structure;
  std::size_t offset;
};

// Vulkan forbids a chain to have both the structure of a whole version and that of one of its features.
struct Feature {
  const char* name;
  FlagPlace by_version;
  FlagPlace alone;
  const char* extension = nullptr;  // Needed with the second structure.
};

#define STREAMDSL_DETAIL_FLAG(name, Structure, TYPE) \
  { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, offsetof(VkPhysicalDevice##Structure, name) }
#define STREAMDSL_DETAIL_CORE(name)                                       \
  Feature {                                                               \
    (#name), STREAMDSL_DETAIL_FLAG(features.name, Features2, FEATURES_2), \
        STREAMDSL_DETAIL_FLAG(features.name, Features2, FEATURES_2)       \
  }
#define STREAMDSL_DETAIL_PROMOTED(name, minor, Structure, TYPE, extension)                       \
  Feature {                                                                                      \
    (#name), STREAMDSL_DETAIL_FLAG(name, Vulkan1##minor##Features, VULKAN_1_##minor##_FEATURES), \
        STREAMDSL_DETAIL_FLAG(name, Structure##Features, TYPE##_FEATURES), extension             \
  }
#define STREAMDSL_DETAIL_FLOAT_ATOMIC(name)                                                          \
  Feature {                                                                                          \
    (#name), {VK_STRUCTURE_TYPE_MAX_ENUM, 0},                                                        \
        STREAMDSL_DETAIL_FLAG(name, ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT), \
        VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME                                                    \
  }
#define STREAMDSL_DETAIL_EXTENDED(name, Structure)                                                               \
  Feature {                                                                                                      \
    (#name), {VK_STRUCTURE_TYPE_MAX_ENUM, 0}, {Structure::type, offsetof(Structure, name)}, Structure::extension \
  }

inline constexpr Feature required_features[] = {
    STREAMDSL_DETAIL_CORE(shaderInt64),
    STREAMDSL_DETAIL_PROMOTED(bufferDeviceAddress, 2, BufferDeviceAddress, BUFFER_DEVICE_ADDRESS, nullptr),
    STREAMDSL_DETAIL_PROMOTED(timelineSemaphore, 2, TimelineSemaphore, TIMELINE_SEMAPHORE, nullptr)};

// Atomics have the device's scope, which a device with the first of these allows only with the second.
inline constexpr Feature memory_model =
    STREAMDSL_DETAIL_PROMOTED(vulkanMemoryModel, 2, VulkanMemoryModel, VULKAN_MEMORY_MODEL, nullptr);
inline constexpr Feature device_scope =
    STREAMDSL_DETAIL_PROMOTED(vulkanMemoryModelDeviceScope, 2, VulkanMemoryModel, VULKAN_MEMORY_MODEL, nullptr);

// Every feature that make_target reads.
inline constexpr Feature optional_features[] = {
    STREAMDSL_DETAIL_CORE(shaderFloat64),
    STREAMDSL_DETAIL_PROMOTED(storageBuffer16BitAccess, 1, 16BitStorage, 16BIT_STORAGE, nullptr),
    STREAMDSL_DETAIL_PROMOTED(storageBuffer8BitAccess, 2, 8BitStorage, 8BIT_STORAGE, nullptr),
    STREAMDSL_DETAIL_PROMOTED(shaderBufferInt64Atomics, 2, ShaderAtomicInt64, SHADER_ATOMIC_INT64, nullptr),
    STREAMDSL_DETAIL_PROMOTED(shaderSharedInt64Atomics, 2, ShaderAtomicInt64, SHADER_ATOMIC_INT64, nullptr),
    STREAMDSL_DETAIL_PROMOTED(computeFullSubgroups, 3, SubgroupSizeControl, SUBGROUP_SIZE_CONTROL,
                              VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME),
    STREAMDSL_DETAIL_PROMOTED(subgroupSizeControl, 3, SubgroupSizeControl, SUBGROUP_SIZE_CONTROL,
                              VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME),
    STREAMDSL_DETAIL_FLOAT_ATOMIC(shaderBufferFloat32AtomicAdd),
    STREAMDSL_DETAIL_FLOAT_ATOMIC(shaderBufferFloat64AtomicAdd),
    STREAMDSL_DETAIL_FLOAT_ATOMIC(shaderSharedFloat32AtomicAdd),
    STREAMDSL_DETAIL_FLOAT_ATOMIC(shaderSharedFloat64AtomicAdd),
    memory_model,
    device_scope,
    STREAMDSL_DETAIL_PROMOTED(shaderFloat16, 2, ShaderFloat16Int8, SHADER_FLOAT16_INT8, nullptr),
    STREAMDSL_DETAIL_PROMOTED(shaderInt8, 2, ShaderFloat16Int8, SHADER_FLOAT16_INT8, nullptr),
    STREAMDSL_DETAIL_EXTENDED(cooperativeMatrix, MatrixFeatures),
    STREAMDSL_DETAIL_EXTENDED(shaderBFloat16Type, Bfloat16Features),
    STREAMDSL_DETAIL_EXTENDED(shaderBFloat16CooperativeMatrix, Bfloat16Features)};

#undef STREAMDSL_DETAIL_FLAG
#undef STREAMDSL_DETAIL_CORE
#undef STREAMDSL_DETAIL_PROMOTED
#undef STREAMDSL_DETAIL_FLOAT_ATOMIC
#undef STREAMDSL_DETAIL_EXTENDED

inline VkBool32* flag_at(const void* structure, std::size_t offset) {
  return reinterpret_cast<VkBool32*>(static_cast<char*>(const_cast<void*>(structure)) + offset);
}

// Null if the chain lacks the structure.
inline VkBool32* find_flag(const void* chain, const FlagPlace& place) {
  for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr; link = link->pNext) {
    if (link->sType == place.structure) {
      return flag_at(link, place.offset);
    }
  }
  return nullptr;
}

inline VkBool32* find_flag(const void* chain, const Feature& feature) {
  VkBool32* const flag = find_flag(chain, feature.by_version);
  return flag != nullptr ? flag : find_flag(chain, feature.alone);
}

// Vulkan 1.0's features may stand outside the chain.
inline VkBool32* find_flag(const VkDeviceCreateInfo& info, const Feature& feature) {
  if (feature.alone.structure == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 && info.pEnabledFeatures != nullptr) {
    return flag_at(info.pEnabledFeatures, feature.alone.offset - offsetof(VkPhysicalDeviceFeatures2, features));
  }
  return find_flag(info.pNext, feature);
}

inline bool is_set(const VkBool32* flag) {
  return flag != nullptr && *flag != VK_FALSE;
}

inline bool enables_extension(const VkDeviceCreateInfo& info, std::string_view name) {
  const char* const* const end = info.ppEnabledExtensionNames + info.enabledExtensionCount;
  return std::find(info.ppEnabledExtensionNames, end, name) != end;
}

inline bool enables(const VkDeviceCreateInfo& info, const Feature& feature) {
  return is_set(find_flag(info, feature)) &&
         (feature.extension == nullptr || enables_extension(info, feature.extension) ||
          is_set(find_flag(info.pNext, feature.by_version)));
}

}  // namespace streamdsl::detail::vulkan
