// Compiles the two shaders with glslang, and fills in the fixed stages.
#include "particles/point_pipeline.hpp"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include <memory>
#include <stdexcept>

namespace examples {
namespace {

constexpr const char* vertex_source = R"(#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec3 light;
void main() {
  gl_Position = vec4(position, 0, 1);
  gl_PointSize = 1;
  light = mix(vec3(0.20, 0.12, 0.05), vec3(0.12, 0.22, 0.45), min(1.6 * length(position), 1));
})";

constexpr const char* fragment_source = R"(#version 450
layout(location = 0) in vec3 light;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(light, 1); }
)";

glslang_input_t describe_source(glslang_stage_t stage, const char* source) {
  glslang_input_t input{};
  input.language = GLSLANG_SOURCE_GLSL;
  input.stage = stage;
  input.client = GLSLANG_CLIENT_VULKAN;
  input.client_version = GLSLANG_TARGET_VULKAN_1_0;
  input.target_language = GLSLANG_TARGET_SPV;
  input.target_language_version = GLSLANG_TARGET_SPV_1_0;
  input.code = source;
  input.default_version = 450;
  input.default_profile = GLSLANG_NO_PROFILE;
  input.resource = glslang_default_resource();
  return input;
}

std::vector<std::uint32_t> compile(const glslang_input_t& input) {
  glslang_initialize_process();
  const std::unique_ptr<glslang_shader_t, void (*)(glslang_shader_t*)> shader(glslang_shader_create(&input),
                                                                              glslang_shader_delete);
  const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t*)> program(glslang_program_create(),
                                                                                 glslang_program_delete);
  if (glslang_shader_preprocess(shader.get(), &input) == 0 || glslang_shader_parse(shader.get(), &input) == 0) {
    throw std::runtime_error(glslang_shader_get_info_log(shader.get()));
  }
  glslang_program_add_shader(program.get(), shader.get());
  if (glslang_program_link(program.get(), GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT) == 0) {
    throw std::runtime_error(glslang_program_get_info_log(program.get()));
  }
  glslang_program_SPIRV_generate(program.get(), input.stage);
  std::vector<std::uint32_t> words(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), words.data());
  return words;
}

VkPipelineShaderStageCreateInfo make_stage(Gpu& gpu, VkShaderStageFlagBits kind, const glslang_input_t& source) {
  const std::vector<std::uint32_t> words = compile(source);
  auto code = blank<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = words.size() * sizeof(std::uint32_t);
  code.pCode = words.data();
  auto stage = blank<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
  stage.stage = kind;
  stage.module = gpu.make(vkCreateShaderModule, vkDestroyShaderModule, code);
  stage.pName = "main";
  return stage;
}

VkPipelineVertexInputStateCreateInfo pairs_of_floats() {
  static constexpr VkVertexInputBindingDescription binding{0, 2 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX};
  static constexpr VkVertexInputAttributeDescription position{0, 0, VK_FORMAT_R32G32_SFLOAT, 0};
  auto input = blank<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
  input.vertexBindingDescriptionCount = 1;
  input.pVertexBindingDescriptions = &binding;
  input.vertexAttributeDescriptionCount = 1;
  input.pVertexAttributeDescriptions = &position;
  return input;
}

VkPipelineColorBlendStateCreateInfo adding_light() {
  static constexpr VkPipelineColorBlendAttachmentState sum{
      .blendEnable = VK_TRUE,
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .colorBlendOp = VK_BLEND_OP_ADD,
      .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .alphaBlendOp = VK_BLEND_OP_ADD,
      .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
  auto blend = blank<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
  blend.attachmentCount = 1;
  blend.pAttachments = &sum;
  return blend;
}

VkResult create_pipeline(VkDevice device, const VkGraphicsPipelineCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
  return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, allocator, pipeline);
}

}  // namespace

VkPipeline make_point_pipeline(Gpu& gpu, VkRenderPass pass, std::uint32_t size) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      make_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, describe_source(GLSLANG_STAGE_VERTEX, vertex_source)),
      make_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, describe_source(GLSLANG_STAGE_FRAGMENT, fragment_source))};
  const auto input = pairs_of_floats();
  const auto blend = adding_light();
  auto points =
      blank<VkPipelineInputAssemblyStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
  points.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;

  const VkViewport viewport{0, 0, static_cast<float>(size), static_cast<float>(size), 0, 1};
  const VkRect2D scissor{{0, 0}, {size, size}};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  auto raster =
      blank<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
  raster.lineWidth = 1;
  auto samples = blank<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
  samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;

  auto info = blank<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
  info.stageCount = 2;
  info.pStages = stages;
  info.pVertexInputState = &input;
  info.pInputAssemblyState = &points;
  info.pViewportState = &view;
  info.pRasterizationState = &raster;
  info.pMultisampleState = &samples;
  info.pColorBlendState = &blend;
  info.layout = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO));
  info.renderPass = pass;
  return gpu.make(create_pipeline, vkDestroyPipeline, info);
}

}  // namespace examples
