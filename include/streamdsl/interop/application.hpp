// The Vulkan objects that an application lends to streamdsl.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace streamdsl::vulkan {

/// Refers to a std::mutex, or anything else with lock() and unlock(). A default-constructed one locks nothing.
class QueueLock {
 public:
  QueueLock() = default;

  template <class Lockable>
  QueueLock(Lockable* lockable)
      : object_(lockable),
        lock_([](void* object) { static_cast<Lockable*>(object)->lock(); }),
        unlock_([](void* object) { static_cast<Lockable*>(object)->unlock(); }) {}

  void lock() const {
    if (object_ != nullptr) {
      lock_(object_);
    }
  }

  void unlock() const {
    if (object_ != nullptr) {
      unlock_(object_);
    }
  }

 private:
  void* object_ = nullptr;
  void (*lock_)(void*) = nullptr;
  void (*unlock_)(void*) = nullptr;
};

/// The handles and the lock must outlive the adopted Device, with its streams, views, graphs and events.
struct Application {
  /// Created with an apiVersion of 1.2 or later.
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// What the device was created from: its features, extensions and queue families. Only `adopt` reads it.
  const VkDeviceCreateInfo* create_info = nullptr;
  /// It must be able to compute.
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = VK_QUEUE_FAMILY_IGNORED;
  /// Held round each use of the queue. Do not hold it yourself while you call streamdsl.
  QueueLock queue_lock{};
};

}  // namespace streamdsl::vulkan
