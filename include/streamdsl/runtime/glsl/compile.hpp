// Compiles a compute shader from GLSL to SPIR-V, in process.
#pragma once

// The C interface takes a fortieth of the time of the C++ one to include.
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>

#include <mutex>
#include <vector>

#include "streamdsl/core/error.hpp"
#include "streamdsl/platform/library.hpp"
#include "streamdsl/runtime/glsl/matrix_types.hpp"
#include "streamdsl/runtime/glsl/strict_floats.hpp"

namespace streamdsl::detail::glsl {

// Older versions of glslang guard their global tables badly, and a shader takes only milliseconds.
STREAMDSL_DETAIL_EXPORT inline std::mutex& compiler_mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

class Compilation {
 public:
  STREAMDSL_DETAIL_COLD explicit Compilation(const std::string& source) {
    input_.language = GLSLANG_SOURCE_GLSL;
    input_.stage = GLSLANG_STAGE_COMPUTE;
    input_.client = GLSLANG_CLIENT_VULKAN;
    input_.client_version = GLSLANG_TARGET_VULKAN_1_2;
    input_.target_language = GLSLANG_TARGET_SPV;
    input_.target_language_version = GLSLANG_TARGET_SPV_1_5;
    input_.code = source.c_str();
    input_.default_version = 460;
    input_.default_profile = GLSLANG_NO_PROFILE;
    input_.messages = GLSLANG_MSG_DEFAULT_BIT;
    input_.resource = glslang_default_resource();
    shader_ = glslang_shader_create(&input_);
    program_ = glslang_program_create();
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  STREAMDSL_DETAIL_COLD ~Compilation() {
    glslang_program_delete(program_);
    glslang_shader_delete(shader_);
  }

  STREAMDSL_DETAIL_COLD std::vector<std::uint32_t> run() {
    if (glslang_shader_preprocess(shader_, &input_) == 0 || glslang_shader_parse(shader_, &input_) == 0) {
      reject(glslang_shader_get_info_log(shader_));
    }
    glslang_program_add_shader(program_, shader_);
    if (glslang_program_link(program_, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT) == 0) {
      reject(glslang_program_get_info_log(program_));
    }
    glslang_spv_options_t options{};
    options.disable_optimizer = true;  // The driver has its own.
    glslang_program_SPIRV_generate_with_options(program_, GLSLANG_STAGE_COMPUTE, &options);
    std::vector<std::uint32_t> words(glslang_program_SPIRV_get_size(program_));
    glslang_program_SPIRV_get(program_, words.data());
    return words;
  }

 private:
  [[noreturn]] void reject(const char* log) const {
    fail(ErrorCode::internal,
         {"glslang refused a generated shader. Please report this.\n", log, "The shader:\n", input_.code});
  }

  glslang_input_t input_{};
  glslang_shader_t* shader_ = nullptr;
  glslang_program_t* program_ = nullptr;
};

// The disk cache is keyed on this. Raise the revision whenever this file or its amendments change the SPIR-V.
STREAMDSL_DETAIL_COLD inline std::string compiler_version() {
  constexpr int revision = 1;
  return concat({"glslang ", GLSLANG_VERSION_MAJOR, ".", GLSLANG_VERSION_MINOR, ".", GLSLANG_VERSION_PATCH,
                 GLSLANG_VERSION_FLAVOR, ", revision ", revision});
}

// Returns the bytes of SPIR-V for Vulkan 1.2.
STREAMDSL_DETAIL_COLD inline std::string compile(const std::string& source) {
  const std::lock_guard lock(one_copy<&compiler_mutex>("glslang")());
  // Each shared library may hold its own copy of glslang, so no flag of ours could say whether this one is ready.
  // Repeated calls only count. It is never finalised, because other threads may still be compiling at exit.
  glslang_initialize_process();
  std::vector<std::uint32_t> words = make_floats_strict(Compilation(without_precise(source)).run(), marks_of(source));
  MatrixTypes::complete(words);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

}  // namespace streamdsl::detail::glsl
