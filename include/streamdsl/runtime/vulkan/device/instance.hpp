// The process's Vulkan instance, the usable devices on it, and why there are no more.
#pragma once

#include <vulkan/vulkan_core.h>

#include <span>

#include "streamdsl/backend/device.hpp"
#include "streamdsl/platform/process.hpp"
#include "streamdsl/runtime/vulkan/device/adapter.hpp"
#include "streamdsl/runtime/vulkan/device/loader.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline VkResult create_instance(VkInstance& instance) {
  note_start_of_vulkan();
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
  return loader().create_instance(&info, nullptr, &instance);
}

inline constexpr VkPhysicalDeviceType best_types_first[] = {
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
    VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};

inline VkPhysicalDeviceType type_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  loader().properties(device, &properties);
  return properties.deviceType;
}

// Starts an instance, and sorts its devices. Neither is ever given back.
class Survey {
 public:
  STREAMDSL_DETAIL_COLD Survey() {
    if (!loader_if_any().is_complete) {
      explain({no_loader});
    } else if (const VkResult result = create_instance(instance_); result == VK_SUCCESS) {
      list_adapters();
    } else if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
      explain({"The Vulkan loader found no driver: install your GPU's."});
    } else {
      explain({"Vulkan failed to start: VkResult ", static_cast<int>(result), "."});
    }
  }

  [[nodiscard]] VkInstance instance() const { return instance_; }
  [[nodiscard]] std::span<const Adapter> usable() const { return {adapters_, usable_count_}; }
  [[nodiscard]] const std::string& explanation() const { return explanation_; }

 private:
  STREAMDSL_DETAIL_COLD void list_adapters() {
    std::uint32_t count = most_vulkan_devices;
    VkPhysicalDevice devices[most_vulkan_devices];
    if (loader().physical_devices(instance_, &count, devices) < 0) {
      count = 0;
    }
    adapters_ = new Adapter[count];
    bool has_real_gpu = false;
    for (const VkPhysicalDeviceType type : best_types_first) {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (type_of(devices[i]) == type) {
          has_real_gpu = has_real_gpu || type != VK_PHYSICAL_DEVICE_TYPE_CPU;
          add_if_usable(devices[i]);
        }
      }
    }
    if (!has_real_gpu) {
      explain(
          {"No Vulkan driver lists a real GPU: if there is one, install its driver, and check that this process may "
           "open it."});
    }
  }

  STREAMDSL_DETAIL_COLD void add_if_usable(VkPhysicalDevice device) {
    Adapter& adapter = adapters_[usable_count_];
    read_adapter(device, adapter);
    adapter.instance = instance_;
    const std::string lacking = what_is_lacking(adapter);
    if (lacking.empty()) {
      ++usable_count_;
    } else {
      explain({adapter.name, " was rejected, since it lacks ", lacking, "."});
    }
  }

  STREAMDSL_DETAIL_COLD void explain(Pieces sentence) {
    explanation_ += explanation_.empty() ? "" : " ";
    append(explanation_, sentence);
  }

  VkInstance instance_ = VK_NULL_HANDLE;
  Adapter* adapters_ = nullptr;
  std::size_t usable_count_ = 0;
  std::string explanation_;
};

// It is never destroyed: global streams may outlive any static object.
STREAMDSL_DETAIL_EXPORT STREAMDSL_DETAIL_COLD inline const Survey& own_survey() {
  static const Survey* const survey = new Survey;
  return *survey;
}

inline const Survey& survey() {
  return one_copy<&own_survey>("survey")();
}

// Best first.
inline std::span<const Adapter> adapters() {
  return survey().usable();
}

}  // namespace streamdsl::detail::vulkan
