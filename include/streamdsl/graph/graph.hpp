// Work that is recorded once, and run many times.
#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "streamdsl/graph/recording.hpp"
#include "streamdsl/graph/vulkan_recording.hpp"
#include "streamdsl/stream/device.hpp"

namespace streamdsl {

/// A cheap handle to recorded work, which keeps the streams that it uses alive. A default-constructed one does nothing.
class Graph {
 public:
  Graph() = default;
  Graph(const detail::Backend& backend, std::shared_ptr<detail::Step> recorded)
      : backend_(&backend), recorded_(std::move(recorded)) {}

  /// Does the work again, on the streams' present elements. It is asynchronous, and in program order with other calls.
  void run() const {
    if (!recorded_) {
      return;
    }
    if (detail::Recorder* const recorder = detail::recorder_for(*backend_)) {
      recorder->add(recorded_);
    } else {
      recorded_->run();
    }
  }

 private:
  const detail::Backend* backend_ = nullptr;  // The recorded work keeps it alive.
  std::shared_ptr<detail::Step> recorded_;
};

/// Calls `work` once, and records what this thread asks of the device instead of doing it. Host values are copied as
/// they are now. A call that must wait, or that works on another device, throws.
template <std::invocable Work>
[[nodiscard]] Graph record(const Device& device, Work&& work) {
  if (detail::current_recorder() != nullptr) {
    detail::fail(ErrorCode::invalid_argument,
                 {"record: this thread is recording already; record the inner graph first, and run it from the outer"});
  }
  const auto record_into = [&](auto&& recording) {
    std::forward<Work>(work)();
    return Graph(recording.backend, recording.finish());
  };
  detail::Backend& backend = backend_of(device);
  using OnCpu = detail::Dependent<detail::Recording<>, Work>;
  using OnVulkan = detail::Dependent<detail::vulkan::Recording<>, Work>;
  return device.is_cpu() ? record_into(OnCpu(backend))
                         : record_into(OnVulkan(static_cast<detail::vulkan::Runtime&>(backend)));
}

}  // namespace streamdsl
