// A logical device: its handle, its functions, and the failures that it reports.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>

#include "streamdsl/core/error.hpp"
#include "streamdsl/runtime/glsl/target.hpp"
#include "streamdsl/runtime/vulkan/device/adapter.hpp"
#include "streamdsl/runtime/vulkan/device/exit_guard.hpp"
#include "streamdsl/runtime/vulkan/device/functions.hpp"
#include "streamdsl/runtime/vulkan/device/loader.hpp"
#include "streamdsl/runtime/vulkan/device/loan.hpp"
#include "streamdsl/runtime/vulkan/device/options.hpp"
#include "streamdsl/runtime/vulkan/device/target.hpp"

namespace streamdsl::detail::vulkan {

inline bool is_out_of_memory(VkResult result) {
  return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
         result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED;
}

// Safe to use from any thread. The adapter must outlive it.
class Context {
 public:
  STREAMDSL_DETAIL_COLD Context(const Adapter& adapter, const Options& options) : adapter_(adapter) {
    require_driver();
    note_start_of_vulkan();
    if (loan() != nullptr) {
      target_ = loan()->target;
      device_ = loan()->device;
    } else {
      const OptionalExtensions optional = options.minimum_limits ? OptionalExtensions{} : adapter.extensions;
      const Features features(adapter.handle, optional, options.minimum_features);
      target_ = make_target(adapter, features, options.minimum_limits);
      create_device(features, optional);
    }
    note_exit_handlers(adapter);
    functions_.load(device_);
    if (options.patch_functions != nullptr) {
      options.patch_functions(functions_);
    }
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    if (loan() == nullptr && !must_abandon_objects()) {
      functions_.destroy_device(device_, nullptr);
    }
  }

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] Loan* loan() const { return adapter_.loan; }
  [[nodiscard]] const glsl::Target& target() const { return target_; }
  [[nodiscard]] VkDevice device() const { return device_; }
  [[nodiscard]] const Functions& vk() const { return functions_; }

  // `action` completes "failed to ...".
  void check(VkResult result, const char* action) {
    if (result != VK_SUCCESS) {
      report(result, action);
    }
  }

  // For good: the streams no longer hold what the program wrote to them.
  void mark_lost(const char* reason) { loss_.store(reason); }
  [[nodiscard]] bool lost() const { return loss_.load() != nullptr; }

  void check_not_lost() const {
    require_driver();
    if (lost()) {
      report_loss();
    }
  }

  void note(VkResult result) {
    if (result == VK_ERROR_DEVICE_LOST) {
      mark_lost(
          "the driver reported VK_ERROR_DEVICE_LOST. The usual cause is a watchdog, which resets a GPU that stays busy "
          "for a few seconds: TDR on Windows, or the driver's timeout on Linux. Split long kernels into shorter calls "
          "with Device::flush() between them, or raise the timeout. The other is an index out of range, which "
          "STREAMDSL_CHECK=1 finds");
    }
  }

 private:
  STREAMDSL_DETAIL_COLD void create_device(const Features& features, OptionalExtensions optional) {
    const float priority = 1;
    auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueFamilyIndex = adapter_.queue_family;
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    const ExtensionNames extensions(adapter_, optional);
    auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &features.core;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.enabledExtensionCount = extensions.count;
    info.ppEnabledExtensionNames = extensions.names;
    check(loader().create_device(adapter_.handle, &info, nullptr, &device_), "open the device");
  }

  [[noreturn]] STREAMDSL_DETAIL_COLD void report(VkResult result, const char* action) {
    note(result);
    check_not_lost();
    if (is_out_of_memory(result)) {
      fail(ErrorCode::out_of_memory,
           {adapter_.name, " had too little memory to ", action, ". Free some streams, and try again."});
    }
    fail(ErrorCode::internal, {adapter_.name, " failed to ", action, ": VkResult ", static_cast<int>(result), "."});
  }

  [[noreturn]] STREAMDSL_DETAIL_COLD void report_loss() const {
    fail(ErrorCode::device_lost,
         {adapter_.name, " is lost: ", loss_.load(), ". Its streams are gone. Restart the program to use it again."});
  }

  const Adapter& adapter_;
  glsl::Target target_;
  VkDevice device_ = VK_NULL_HANDLE;
  Functions functions_;
  std::atomic<const char*> loss_{nullptr};
};

}  // namespace streamdsl::detail::vulkan
