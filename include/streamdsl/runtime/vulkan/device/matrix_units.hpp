// Chooses, for each type, the product that shaders ask of the device's matrix units.
#pragma once

#include <vulkan/vulkan_core.h>

#include <bit>

#include "streamdsl/runtime/glsl/target.hpp"
#include "streamdsl/runtime/vulkan/device/adapter.hpp"

namespace streamdsl::detail::vulkan {

// The tiles are multiples of these sides, and shared memory is addressed 8 bytes at a time.
constexpr bool fits_tiles(const MatrixProperties& offer) {
  const auto fits = [](std::uint32_t side, std::uint32_t longest) {
    return side >= 8 && side <= longest && std::has_single_bit(side);
  };
  return offer.scope == MatrixProperties::subgroup_scope && offer.saturates == VK_FALSE && fits(offer.rows, 16) &&
         fits(offer.columns, 16) && fits(offer.depth, 32);
}

STREAMDSL_DETAIL_COLD inline void set_matrix_units(glsl::Target& target, const Adapter& adapter,
                                                   const Features& features) {
  if (features.matrices.cooperativeMatrix != VK_TRUE || features.version12.vulkanMemoryModel != VK_TRUE ||
      target.subgroup_size == 0) {
    return;
  }
  const auto list = reinterpret_cast<ListMatrixProperties>(
      loader().instance_function(adapter.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  MatrixProperties offers[64];
  std::uint32_t count = 64;
  if (list == nullptr || list(adapter.handle, &count, offers) < 0) {
    return;
  }
  const auto largest = [&](VkBool32 has_type, Component factor, Component sum) {
    glsl::MatrixUnit best;
    for (const MatrixProperties* offer = offers; has_type == VK_TRUE && offer != offers + count; ++offer) {
      if (offer->left == factor && offer->right == factor && offer->addend == sum && offer->result == sum &&
          fits_tiles(*offer) && offer->rows * offer->columns * offer->depth > best.rows * best.columns * best.depth) {
        best = {offer->rows, offer->columns, offer->depth};
      }
    }
    return best;
  };
  target.half_unit = largest(features.version12.shaderFloat16, Component::f16, Component::f32);
  target.bfloat16_unit =
      largest(features.bfloat16.shaderBFloat16Type & features.bfloat16.shaderBFloat16CooperativeMatrix, Component::bf16,
              Component::f32);
  target.byte_unit = largest(features.version12.shaderInt8, Component::i8, Component::i32);
}

}  // namespace streamdsl::detail::vulkan
