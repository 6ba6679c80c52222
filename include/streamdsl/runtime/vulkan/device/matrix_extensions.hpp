// What the library needs of VK_KHR_cooperative_matrix and VK_KHR_shader_bfloat16, which older headers lack.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace streamdsl::detail::vulkan {

// NOLINTBEGIN(readability-identifier-naming): Vulkan's names.
struct MatrixFeatures {
  static constexpr const char* extension = "VK_KHR_cooperative_matrix";
  static constexpr auto type = static_cast<VkStructureType>(1000506000);

  VkStructureType sType = type;
  void* pNext = nullptr;
  VkBool32 cooperativeMatrix = VK_FALSE;
  VkBool32 cooperativeMatrixRobustBufferAccess = VK_FALSE;
};

struct Bfloat16Features {
  static constexpr const char* extension = "VK_KHR_shader_bfloat16";
  static constexpr auto type = static_cast<VkStructureType>(1000141000);

  VkStructureType sType = type;
  void* pNext = nullptr;
  VkBool32 shaderBFloat16Type = VK_FALSE;
  VkBool32 shaderBFloat16DotProduct = VK_FALSE;
  VkBool32 shaderBFloat16CooperativeMatrix = VK_FALSE;
};
// NOLINTEND(readability-identifier-naming)

// VkComponentTypeKHR.
enum class Component : std::uint32_t { f16 = 0, f32 = 1, i8 = 3, i32 = 5, bf16 = 1000141000 };

// VkCooperativeMatrixPropertiesKHR: one product that the device offers.
struct MatrixProperties {
  static constexpr std::uint32_t subgroup_scope = 3;

  VkStructureType type = static_cast<VkStructureType>(1000506001);
  void* next = nullptr;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t depth = 0;
  Component left{};
  Component right{};
  Component addend{};
  Component result{};
  VkBool32 saturates = VK_FALSE;
  std::uint32_t scope = 0;
};

using ListMatrixProperties = VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, MatrixProperties*);

}  // namespace streamdsl::detail::vulkan
