// Every frame runs one command buffer, which draws and then copies the picture to the host in place of presenting it.
#include "particles/renderer.hpp"

#include "particles/point_pipeline.hpp"

namespace examples {
namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr std::size_t pixel_bytes = 4;

}  // namespace

Renderer::Renderer(Gpu& gpu, const Vertices& vertices, std::uint32_t size)
    : moved(gpu.make_timeline_semaphore()), drawn(gpu.make_timeline_semaphore()), gpu_(gpu), size_(size) {
  make_canvas();
  make_pass();
  make_framebuffer();
  make_pixels();
  begin_commands();
  record_drawing(vertices);
  record_reading();
  check(vkEndCommandBuffer(commands_), "record a frame");
}

void Renderer::draw(std::uint64_t frame) {
  const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  auto values = blank<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  values.waitSemaphoreValueCount = values.signalSemaphoreValueCount = 1;
  values.pWaitSemaphoreValues = values.pSignalSemaphoreValues = &frame;
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &moved, &stages, 1, &commands_, 1, &drawn};
  check(vkQueueSubmit(gpu_.queue, 1, &info, VK_NULL_HANDLE), "submit a frame");
  latest_frame_ = frame;
}

Image Renderer::picture() const {
  const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &drawn, &latest_frame_};
  check(vkWaitSemaphores(gpu_.device, &info, UINT64_MAX), "finish a frame");
  const std::size_t count = std::size_t{size_} * size_;
  const auto* const bytes = static_cast<const unsigned char*>(mapped_pixels_);
  Image image{static_cast<int>(size_), static_cast<int>(size_), std::vector<Plane>(3, Plane(count)), {}};
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    for (std::size_t colour = 0; colour < image.colours.size(); ++colour) {
      image.colours[colour][pixel] = static_cast<float>(bytes[pixel * pixel_bytes + colour]) / 255;
    }
  }
  return image;
}

void Renderer::make_canvas() {
  auto info = blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = format;
  info.extent = {size_, size_, 1};
  info.mipLevels = 1;
  info.arrayLayers = 1;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  canvas_ = gpu_.make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(gpu_.device, canvas_, &needs);
  VkDeviceMemory memory = gpu_.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(gpu_.device, canvas_, memory, 0), "bind memory");
}

void Renderer::make_pass() {
  VkAttachmentDescription attachment{};
  attachment.format = format;
  attachment.samples = VK_SAMPLE_COUNT_1_BIT;
  attachment.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  attachment.finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  VkSubpassDescription subpass{};
  subpass.colorAttachmentCount = 1;
  subpass.pColorAttachments = &colour;

  constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
  constexpr VkAccessFlags blending = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const VkSubpassDependency between_copies[] = {
      {VK_SUBPASS_EXTERNAL, 0, copying, drawing, 0, blending, 0},
      {0, VK_SUBPASS_EXTERNAL, drawing, copying, blending, VK_ACCESS_TRANSFER_READ_BIT, 0}};
  const VkRenderPassCreateInfo info{
      VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass, 2, between_copies};
  pass_ = gpu_.make(vkCreateRenderPass, vkDestroyRenderPass, info);
}

void Renderer::make_framebuffer() {
  auto whole = blank<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  whole.image = canvas_;
  whole.viewType = VK_IMAGE_VIEW_TYPE_2D;
  whole.format = format;
  whole.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkImageView view = gpu_.make(vkCreateImageView, vkDestroyImageView, whole);
  const VkFramebufferCreateInfo info{
      VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 1, &view, size_, size_, 1};
  framebuffer_ = gpu_.make(vkCreateFramebuffer, vkDestroyFramebuffer, info);
}

void Renderer::make_pixels() {
  auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = pixel_bytes * size_ * size_;
  info.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  pixels_ = gpu_.make(vkCreateBuffer, vkDestroyBuffer, info);
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(gpu_.device, pixels_, &needs);
  VkDeviceMemory memory =
      gpu_.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(gpu_.device, pixels_, memory, 0), "bind memory");
  check(vkMapMemory(gpu_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped_pixels_), "map memory");
}

void Renderer::begin_commands() {
  auto pool = blank<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool.queueFamilyIndex = gpu_.queue_family;
  auto info = blank<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = gpu_.make(vkCreateCommandPool, vkDestroyCommandPool, pool);
  info.commandBufferCount = 1;
  check(vkAllocateCommandBuffers(gpu_.device, &info, &commands_), "allocate a command buffer");
  auto begin = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  begin.flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
  check(vkBeginCommandBuffer(commands_, &begin), "record a frame");
}

void Renderer::record_drawing(const Vertices& vertices) {
  VkPipeline pipeline = make_point_pipeline(gpu_, pass_, size_);
  const VkClearValue black{};
  const VkRenderPassBeginInfo info{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, {{0, 0}, {size_, size_}}, 1, &black};
  vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdBindVertexBuffers(commands_, 0, 1, &vertices.buffer, &vertices.offset);
  vkCmdDraw(commands_, vertices.count, 1, 0, 0);
  vkCmdEndRenderPass(commands_);
}

void Renderer::record_reading() {
  VkBufferImageCopy region{};
  region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  region.imageExtent = {size_, size_, 1};
  vkCmdCopyImageToBuffer(commands_, canvas_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels_, 1, &region);
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
}

}  // namespace examples
