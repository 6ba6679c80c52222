// Draws a vertex buffer as points, into a picture in memory. It knows nothing of streams.
#pragma once

#include <cstdint>

#include "common/image.hpp"
#include "particles/gpu.hpp"

namespace examples {

struct Vertices {
  VkBuffer buffer;
  VkDeviceSize offset;
  std::uint32_t count;
};

class Renderer {
 public:
  /// The picture is `size` pixels square.
  Renderer(Gpu& gpu, const Vertices& vertices, std::uint32_t size);

  /// Timeline semaphores. A frame is drawn once `moved` reaches its number, and then sets `drawn` to it.
  VkSemaphore moved;
  VkSemaphore drawn;

  /// Submits a frame, and does not wait. They are numbered from 1.
  void draw(std::uint64_t frame);

  /// Waits for the latest frame.
  [[nodiscard]] Image picture() const;

 private:
  void make_canvas();
  void make_pass();
  void make_framebuffer();
  void make_pixels();
  void begin_commands();
  void record_drawing(const Vertices& vertices);
  void record_reading();

  Gpu& gpu_;
  std::uint32_t size_;
  std::uint64_t latest_frame_ = 0;
  VkImage canvas_ = VK_NULL_HANDLE;
  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkBuffer pixels_ = VK_NULL_HANDLE;
  void* mapped_pixels_ = nullptr;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace examples
