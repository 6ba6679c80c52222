// Adds features and extensions to an application's VkDeviceCreateInfo, and holds the memory that this takes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <forward_list>
#include <vector>

#include "streamdsl/interop/feature_table.hpp"

namespace streamdsl::detail::vulkan {

// The description points into this, so it stays where it is made.
class Additions {
 public:
  explicit Additions(VkDeviceCreateInfo& info)
      : info_(info),
        extensions_(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount) {
    if (info.pEnabledFeatures != nullptr) {
      core_ = *info.pEnabledFeatures;
    }
    if (find_flag(info.pNext, {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, 0}) == nullptr) {
      info.pEnabledFeatures = &core_;
    }
  }
  Additions(const Additions&) = delete;
  Additions& operator=(const Additions&) = delete;

  // A structure may appear only once, so one that the chain has already is changed in place.
  void enable(const Feature& feature) {
    if (find_flag(info_, feature) == nullptr) {
      structures_.push_front({feature.alone.structure, info_.pNext, {}});
      info_.pNext = &structures_.front();
    }
    if (VkBool32* const flag = find_flag(info_, feature); flag != nullptr && *flag == VK_FALSE) {
      *flag = VK_TRUE;
    }
  }

  void enable_extension(const char* name) {
    if (!enables_extension(info_, name)) {
      extensions_.push_back(name);
      info_.ppEnabledExtensionNames = extensions_.data();
      info_.enabledExtensionCount = static_cast<std::uint32_t>(extensions_.size());
    }
  }

 private:
  // The layout of every structure of features, with room for the longest that is added.
  struct Structure {
    VkStructureType type;
    const void* next;
    VkBool32 flags[12];
  };
  static_assert(sizeof(Structure) >= sizeof(VkPhysicalDeviceShaderAtomicFloatFeaturesEXT));

  VkDeviceCreateInfo& info_;
  VkPhysicalDeviceFeatures core_{};
  std::forward_list<Structure> structures_;
  std::vector<const char*> extensions_;
};

}  // namespace streamdsl::detail::vulkan
