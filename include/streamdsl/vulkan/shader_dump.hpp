// Saves shaders in the folder that STREAMDSL_DUMP names.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "streamdsl/core/error.hpp"
#include "streamdsl/vulkan/files.hpp"

namespace streamdsl::detail::vulkan {

class ShaderDump {
 public:
  STREAMDSL_DETAIL_COLD ShaderDump() {
    const char* const folder = std::getenv("STREAMDSL_DUMP");
    folder_ += absolute_path(folder != nullptr ? folder : "");
    if (!folder_.empty() && !make_folder(folder_, 0777)) {
      refuse();
    }
  }

  STREAMDSL_DETAIL_COLD void save(const std::string& name, const char* suffix, const std::string& bytes) const {
    if (!folder_.empty() && !replace_file(folder_, concat({name, suffix}), bytes.data(), bytes.size())) {
      refuse();
    }
  }

 private:
  [[noreturn]] STREAMDSL_DETAIL_COLD void refuse() const {
    fail(ErrorCode::invalid_argument, {"STREAMDSL_DUMP names \"", folder_, "\", where shaders cannot be saved: ",
                                       std::strerror(errno), "; name a writable folder, or unset it"});
  }

  std::string folder_;
};

}  // namespace streamdsl::detail::vulkan
