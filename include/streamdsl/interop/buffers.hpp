// The application's buffers as views, and streams as the application's buffers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>

#include "streamdsl/interop/adoption.hpp"
#include "streamdsl/stream/stream.hpp"

namespace streamdsl {
namespace vulkan {

/// Where a stream's elements are. The buffer holds other streams too.
struct BufferRange {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize bytes;
  VkDeviceAddress address;  ///< Of the first element.
};

}  // namespace vulkan

namespace detail::vulkan {

// Vulkan does not tell a buffer's size, only that of the memory which it needs. That may be rounded up.
inline std::uint64_t fitting_bytes(const Context& context, VkBuffer buffer, std::uint64_t offset,
                                   std::uint64_t element_size, const Axes& extents) {
  VkMemoryRequirements memory{};
  context.vk().get_buffer_memory_requirements(context.device(), buffer, &memory);
  const auto count = static_cast<std::uint64_t>(extents.product());
  if (offset > memory.size || count > (memory.size - offset) / element_size) {
    fail(ErrorCode::out_of_range,
         {"vulkan::wrap: the shape ", to_text(extents), " of ", element_size, "-byte elements at offset ", offset,
          " passes the end of the buffer, which has at most ", memory.size, " bytes; use a smaller shape"});
  }
  return count * element_size;
}

// Shaders take an element to be as aligned as its size allows, up to 16 bytes.
inline Place aligned_place(const Context& context, VkBuffer buffer, std::uint64_t offset, std::uint64_t element_size) {
  auto info = blank<VkBufferDeviceAddressInfo>(VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
  info.buffer = buffer;
  const Place place = Place{buffer, 0, context.vk().get_buffer_device_address(context.device(), &info)} + offset;
  const std::uint64_t alignment = std::uint64_t{1} << __builtin_ctzll(element_size | 16);
  if (place.offset % alignment != 0 || place.address % alignment != 0) {
    fail(ErrorCode::invalid_argument,
         {"vulkan::wrap: the offset ", offset, " is misaligned for ", element_size,
          "-byte elements; it, and the buffer's place in its memory, must be multiples of ", alignment});
  }
  return place;
}

inline Window wrap_window(Backend& backend, VkBuffer buffer, std::uint64_t offset, std::uint64_t element_size,
                          const Axes& extents) {
  const Context& context = adopted_runtime("vulkan::wrap", backend).queue().context();
  if (buffer == VK_NULL_HANDLE) {
    fail(ErrorCode::invalid_argument, {"vulkan::wrap: the buffer is null"});
  }
  const std::uint64_t bytes = fitting_bytes(context, buffer, offset, element_size, extents);
  const Place place = aligned_place(context, buffer, offset, element_size);
  return {std::make_shared<PlacedBuffer>(backend.shared_from_this(), place, bytes),
          Region::dense(place.address, static_cast<std::int64_t>(element_size), extents)};
}

inline streamdsl::vulkan::BufferRange range_of(const Window& window) {
  if (!window.buffer) {
    fail(ErrorCode::invalid_argument, {"vulkan::buffer_of: the stream has no storage yet; give it a shape first"});
  }
  adopted_runtime("vulkan::buffer_of", *window.backend());
  if (!window.region.is_contiguous()) {
    fail(ErrorCode::invalid_argument,
         {"vulkan::buffer_of: this view of shape ", to_text(window.region.extents),
          " has gaps between its elements, or reorders them; pass the whole stream, or sd::eval(view)"});
  }
  window.lend();
  const Place place = PlacedBuffer::place_of(*window.buffer) + window.byte_offset();
  return {place.buffer, place.offset, window.bytes(), place.address};
}

}  // namespace detail::vulkan

namespace vulkan {

/// A view of the application's buffer from `offset` bytes on, in row-major order. Nothing is copied or owned.
///
/// The buffer needs the usages SHADER_DEVICE_ADDRESS and STORAGE_BUFFER, with TRANSFER_DST for uploads and TRANSFER_SRC
/// for downloads. The offset is a multiple of the largest power of two, up to 16, that divides sizeof(T).
template <class T, int N>
[[nodiscard]] View<T, N> wrap(const Device& device, VkBuffer buffer, VkDeviceSize offset, const Shape<N>& shape) {
  return View<T, N>(detail::vulkan::wrap_window(backend_of(device), buffer, offset, sizeof(T), axes_of(shape)));
}

template <class T>
[[nodiscard]] View<T, 1> wrap(const Device& device, VkBuffer buffer, VkDeviceSize offset, std::integral auto count) {
  return wrap<T>(device, buffer, offset, Shape<1>(count));
}

/// The storage of a stream, or of a contiguous view, on an adopted device. A stream's can serve as a vertex, index,
/// indirect, uniform, storage or transfer buffer, for as long as the stream or a view keeps it.
template <class T, class ConstT, int N>
[[nodiscard]] BufferRange buffer_of(const detail::Elements<T, ConstT, N>& elements) {
  return detail::vulkan::range_of(window_of(elements));
}

}  // namespace vulkan
}  // namespace streamdsl
