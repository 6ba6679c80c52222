// Opens each device once, and keeps it open.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>

#include "streamdsl/backend/process_state.hpp"
#include "streamdsl/cpu/backend.hpp"
#include "streamdsl/vulkan/backend.hpp"
#include "streamdsl/vulkan/instance.hpp"

namespace streamdsl::detail {

// With no adapter, it makes the CPU's. Both backends hang off this one template, so a program of many files can compile
// them once. See STREAMDSL_EXTERN_BACKENDS.
template <class = void>
STREAMDSL_DETAIL_COLD Backend* make_backend(const vulkan::Adapter* adapter) {
  if (adapter == nullptr) {
    return new cpu::CpuBackend;
  }
  return new vulkan::VulkanBackend(*adapter);
}

#if defined(STREAMDSL_DEFINE_BACKENDS)
template Backend* make_backend(const vulkan::Adapter*);
#elif defined(STREAMDSL_EXTERN_BACKENDS)
extern template Backend* make_backend(const vulkan::Adapter*);
#endif

// Device 0 is the CPU, and Vulkan's follow.
class Registry {
 public:
  // It is never destroyed, since global streams may outlive any static object.
  static Registry& get() { return made_once(streamdsl_process_state.registry); }

  static std::size_t size() { return 1 + vulkan::adapters().size(); }

  STREAMDSL_DETAIL_COLD static std::string id(std::size_t number) {
    return number == 0 ? "cpu" : concat({"vulkan:", number - 1});
  }

  // For error messages.
  STREAMDSL_DETAIL_COLD static std::string listing() {
    std::string list = "cpu";
    for (std::size_t number = 1; number < size(); ++number) {
      append(list, {", ", id(number), " (", vulkan::adapters()[number - 1].name, ")"});
    }
    return list;
  }

  STREAMDSL_DETAIL_COLD const std::shared_ptr<Backend>& open(std::size_t number) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Backend>& backend = backends_[number];
    if (!backend) {
      backend.reset(make_backend(number == 0 ? nullptr : &vulkan::adapters()[number - 1]));
      backend->id = id(number);
    }
    return backend;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<Backend> backends_[1 + vulkan::most_adapters];
};

}  // namespace streamdsl::detail
