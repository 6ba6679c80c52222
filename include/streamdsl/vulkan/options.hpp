// The ways in which tests may change a runtime.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string>

#include "streamdsl/backend/trace_file.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/vulkan/disk_cache.hpp"
#include "streamdsl/vulkan/functions.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline bool environment_asks_for_minimum_limits() {
  const char* const value = std::getenv("STREAMDSL_TEST_LIMITS");
  if (value == nullptr || *value == '\0') {
    return false;
  }
  if (std::strcmp(value, "minimum") != 0) {
    fail(ErrorCode::invalid_argument,
         {"STREAMDSL_TEST_LIMITS is \"", value, "\". Set it to \"minimum\", or unset it."});
  }
  return true;
}

struct Options {
  // Offer shaders only the limits that every device has, no optional extension, and groups that stall.
  bool minimum_limits = environment_asks_for_minimum_limits();
  // Called once on the loaded table, before its first use.
  void (*patch_functions)(Functions&) = nullptr;
  std::string cache_folder = cache_folder_from_environment();
  TraceFile* trace = trace_file();
};

}  // namespace streamdsl::detail::vulkan
