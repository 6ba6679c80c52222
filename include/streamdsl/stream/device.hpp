// Devices, how to choose one, and how to wait for it.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "streamdsl/stream/registry.hpp"

namespace streamdsl {

/// A point in a device's work. A default-constructed one is always ready.
class Event {
 public:
  Event() = default;
  Event(std::shared_ptr<detail::Backend> backend, detail::Ticket ticket)
      : backend_(std::move(backend)), ticket_(ticket) {}

  /// Whether everything before the mark has finished.
  [[nodiscard]] bool ready() const { return !backend_ || backend_->ready(ticket_); }

  void wait() const {
    detail::refuse_while_recording("wait");
    if (backend_) {
      backend_->wait(ticket_);
    }
  }

 private:
  std::shared_ptr<detail::Backend> backend_;
  detail::Ticket ticket_ = 0;
};

/// A cheap handle to the CPU or to a Vulkan device.
class Device {
 public:
  explicit Device(const std::shared_ptr<detail::Backend>& backend) : backend_(backend) {}

  // Moving copies, so that no handle is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;

  /// The native SIMD backend.
  static Device cpu() { return Device(detail::Registry::get().open(0)); }

  /// A Vulkan device. They are numbered best first, with software drivers last.
  STREAMDSL_DETAIL_COLD static Device vulkan(int index = 0) {
    if (index < 0 || static_cast<std::size_t>(index) + 1 >= detail::Registry::size()) {
      detail::fail(ErrorCode::no_device,
                   {"Device::vulkan: there is no device ", index,
                    "; install a Vulkan 1.2 driver, or choose from: ", detail::Registry::listing()});
    }
    return Device(detail::Registry::get().open(static_cast<std::size_t>(index) + 1));
  }

  [[nodiscard]] std::string name() const { return backend_->name(); }

  /// What STREAMDSL_DEVICE would name it: "cpu" or "vulkan:0". An application's own is "adopted:0", and so on.
  [[nodiscard]] std::string id() const { return backend_->id; }

  [[nodiscard]] bool is_cpu() const { return backend_->kind() == detail::BackendKind::cpu; }

  /// Whether it is a Vulkan driver that runs on the CPU, such as lavapipe.
  [[nodiscard]] bool is_software() const {
    return !is_cpu() && static_cast<const detail::vulkan::Runtime&>(*backend_).is_software();
  }

  /// Starts any work that is still being batched.
  void flush() const { backend_->flush(); }

  /// Waits for all the work so far.
  void finish() const {
    detail::refuse_while_recording("finish");
    backend_->wait(backend_->flush());
  }

  /// Starts all the work so far, and returns the point after it.
  [[nodiscard]] Event mark() const {
    detail::refuse_while_recording("mark");
    return {backend_, backend_->flush()};
  }

  bool operator==(const Device&) const = default;

  friend detail::Backend& backend_of(const Device& device) { return *device.backend_; }

 private:
  std::shared_ptr<detail::Backend> backend_;
};

/// The CPU, then every usable Vulkan device.
STREAMDSL_DETAIL_COLD inline std::vector<Device> devices() {
  std::vector<Device> found(detail::Registry::size(), Device::cpu());
  for (std::size_t number = 1; number < found.size(); ++number) {
    found[number] = Device(detail::Registry::get().open(number));
  }
  return found;
}

namespace detail {

STREAMDSL_DETAIL_COLD inline std::size_t choose_default_device() {
  const char* const value = std::getenv("STREAMDSL_DEVICE");
  if (value == nullptr || *value == '\0') {
    return Registry::size() > 1 && !vulkan::adapters()[0].software ? 1 : 0;
  }
  std::string wanted = value;
  for (char& letter : wanted) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  wanted += wanted == "vulkan" ? ":0" : "";
  // Asking for the CPU does not load the Vulkan drivers.
  for (std::size_t number = 0; number == 0 || number < Registry::size(); ++number) {
    if (wanted == Registry::id(number)) {
      return number;
    }
  }
  fail(ErrorCode::no_device,
       {"STREAMDSL_DEVICE is \"", value, "\", which names no device; unset it, or choose from: ", Registry::listing()});
}

}  // namespace detail

/// The device that STREAMDSL_DEVICE names. Without it, the best real GPU, or else the CPU.
STREAMDSL_DETAIL_EXPORT STREAMDSL_DETAIL_COLD inline Device default_device() {
  static const std::shared_ptr<detail::Backend>& chosen = detail::Registry::get().open(detail::choose_default_device());
  return Device(chosen);
}

}  // namespace streamdsl
