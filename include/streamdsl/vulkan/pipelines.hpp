// Compiles compute pipelines, and keeps them for the life of the device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "streamdsl/core/config.hpp"
#include "streamdsl/glsl/compile.hpp"
#include "streamdsl/glsl/interface.hpp"
#include "streamdsl/vulkan/context.hpp"
#include "streamdsl/vulkan/owned.hpp"
#include "streamdsl/vulkan/structure.hpp"

namespace streamdsl::detail::vulkan {

struct Pipeline {
  std::uint64_t key;
  const Pipeline* next;  // In its bucket.
  glsl::Interface interface;
  Owned<VkPipeline> handle{};
};

// A hash table that only grows, so that finding takes no lock.
class Pipelines {
 public:
  STREAMDSL_DETAIL_COLD explicit Pipelines(Context& context) : context_(context) {
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, context.target().push_constant_bytes};
    auto info = blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    info.pushConstantRangeCount = 1;
    info.pPushConstantRanges = &range;
    const Functions& vk = context.vk();
    context.check(layout_.create(context.device(), vk.create_pipeline_layout, info, vk.destroy_pipeline_layout),
                  "create a pipeline layout");
  }
  Pipelines(const Pipelines&) = delete;
  Pipelines& operator=(const Pipelines&) = delete;
  STREAMDSL_DETAIL_COLD ~Pipelines() {
    for (const Bucket& bucket : buckets_) {
      for (const Pipeline* pipeline = bucket.first.load(); pipeline != nullptr;) {
        const Pipeline* const next = pipeline->next;
        delete pipeline;
        pipeline = next;
      }
    }
  }

  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] std::uint64_t count() const { return count_.load(); }

  [[nodiscard]] const Pipeline* find(std::uint64_t key) const {
    const Pipeline* pipeline = buckets_[key % bucket_count].first.load();
    while (pipeline != nullptr && pipeline->key != key) {
      pipeline = pipeline->next;
    }
    return pipeline;
  }

  // Threads that race on one key compile it once, and different keys compile side by side.
  STREAMDSL_DETAIL_COLD const Pipeline& add(std::uint64_t key, const glsl::Shader& shader) {
    Bucket& bucket = buckets_[key % bucket_count];
    const std::lock_guard lock(bucket.mutex);
    if (const Pipeline* const found = find(key)) {
      return *found;
    }
    VkPipeline handle = create(glsl::compile(shader.source), shader.interface.full_subgroups);
    auto* const pipeline = new Pipeline{key, bucket.first.load(), shader.interface};
    pipeline->handle.adopt(context_.device(), handle, context_.vk().destroy_pipeline);
    bucket.first.store(pipeline);
    ++count_;
    return *pipeline;
  }

 private:
  static constexpr std::uint64_t bucket_count = 251;

  struct Bucket {
    std::atomic<const Pipeline*> first{nullptr};
    std::mutex mutex;
  };

  VkPipeline create(const std::vector<std::uint32_t>& spirv, bool full_subgroups) {
    const Functions& vk = context_.vk();
    auto code = blank<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    code.codeSize = spirv.size() * sizeof(std::uint32_t);
    code.pCode = spirv.data();
    Owned<VkShaderModule> shader;
    context_.check(shader.create(context_.device(), vk.create_shader_module, code, vk.destroy_shader_module),
                   "load a shader");
    auto info = blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    if (full_subgroups) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    }
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.module = shader.get();
    info.stage.pName = "main";
    info.layout = layout();
    VkPipeline handle = VK_NULL_HANDLE;
    context_.check(vk.create_compute_pipelines(context_.device(), VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                   "compile a kernel");
    return handle;
  }

  Context& context_;
  Owned<VkPipelineLayout> layout_;
  std::atomic<std::uint64_t> count_{0};
  Bucket buckets_[bucket_count];
};

}  // namespace streamdsl::detail::vulkan
