// All that a runtime keeps of the application whose device it works on.
#pragma once

#include <vulkan/vulkan_core.h>

#include <vector>

#include "streamdsl/core/error.hpp"
#include "streamdsl/interop/application.hpp"
#include "streamdsl/interop/feature_table.hpp"
#include "streamdsl/interop/gates.hpp"
#include "streamdsl/runtime/vulkan/device/loan.hpp"
#include "streamdsl/runtime/vulkan/runtime.hpp"

namespace streamdsl::detail::vulkan {

class Adoption final : public Loan {
 public:
  explicit Adoption(const streamdsl::vulkan::Application& application) : lock_(application.queue_lock) {
    const VkDeviceCreateInfo& info = *application.create_info;
    read_adapter(application.physical_device, adapter_);
    if (forces_fast_maths(adapter_)) {
      fail(ErrorCode::unsupported, {"vulkan::adopt: the device lacks ", safe_maths});
    }
    adapter_.instance = application.instance;
    adapter_.queue_family = application.queue_family;
    adapter_.loan = this;
    device = application.device;
    queue = application.queue;
    target = declared_target(info);
    for (std::uint32_t number = 0; number < info.queueCreateInfoCount; ++number) {
      std::erase(families_, info.pQueueCreateInfos[number].queueFamilyIndex);  // Protected queues repeat a family.
      families_.push_back(info.pQueueCreateInfos[number].queueFamilyIndex);
    }
  }

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] Gates& gates() { return gates_; }

  void lock_queue() override { lock_.lock(); }
  void unlock_queue() override { lock_.unlock(); }
  Ticket last_reachable(Timeline& timeline) override { return gates_.last_reachable(timeline); }

  // Streams share buffers, so the application could not pass one stream from family to family.
  void share(VkBufferCreateInfo& info) const override {
    info.usage |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (families_.size() > 1) {
      info.sharingMode = VK_SHARING_MODE_CONCURRENT;
      info.queueFamilyIndexCount = static_cast<std::uint32_t>(families_.size());
      info.pQueueFamilyIndices = families_.data();
    }
  }

 private:
  [[nodiscard]] glsl::Target declared_target(const VkDeviceCreateInfo& info) const {
    const bool minimum_limits = environment_asks_for_minimum_limits();
    Features features(adapter_.handle, minimum_limits ? OptionalExtensions{} : adapter_.extensions,
                      environment_asks_for_minimum_features());
    for (const Feature& feature : optional_features) {
      VkBool32* const flag = find_flag(&features.core, feature);
      if (flag != nullptr && !enables(info, feature)) {
        *flag = VK_FALSE;
      }
    }
    return make_target(adapter_, features, minimum_limits);
  }

  Adapter adapter_;
  streamdsl::vulkan::QueueLock lock_;
  std::vector<std::uint32_t> families_;
  Gates gates_;
};

// The application's handles mean nothing on any other device, nor that device's to the application.
inline Runtime& adopted_runtime(const char* call, Backend& backend) {
  if (backend.hardware == Hardware::cpu || static_cast<Runtime&>(backend).queue().context().loan() == nullptr) {
    fail(ErrorCode::device_mismatch, {call, ": the device ", backend.id,
                                      " shares no Vulkan objects with the application; use the device that "
                                      "sd::vulkan::adopt returned"});
  }
  return static_cast<Runtime&>(backend);
}

}  // namespace streamdsl::detail::vulkan
