// Orders an adopted device's work with the application's, by timeline semaphores.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <mutex>

#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/interop/adoption.hpp"
#include "streamdsl/stream/device.hpp"

namespace streamdsl {
namespace detail::vulkan {

// A batch with no commands. It needs no command buffer, so the host never has to wait for a free one.
class EmptyBatch {
 public:
  EmptyBatch() { info_.pNext = &values_; }
  EmptyBatch(const EmptyBatch&) = delete;
  EmptyBatch& operator=(const EmptyBatch&) = delete;

  // It holds up the later batches of the queue too.
  void wait_for(const VkSemaphore* semaphore, const std::uint64_t* value) {
    info_.waitSemaphoreCount = values_.waitSemaphoreValueCount = 1;
    info_.pWaitSemaphores = semaphore;
    info_.pWaitDstStageMask = &stages_;
    values_.pWaitSemaphoreValues = value;
  }

  // It follows the earlier batches of the queue too.
  void signal(const VkSemaphore* semaphore, const std::uint64_t* value) {
    info_.signalSemaphoreCount = values_.signalSemaphoreValueCount = 1;
    info_.pSignalSemaphores = semaphore;
    values_.pSignalSemaphoreValues = value;
  }

  [[nodiscard]] const VkSubmitInfo& info() const { return info_; }

 private:
  VkPipelineStageFlags stages_ = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkTimelineSemaphoreSubmitInfo values_ =
      blank<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  VkSubmitInfo info_ = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
};

// One wait or signal. It starts the work before it, and takes the next ticket. Neither orders our own commands with
// each other, so the queue's hazards stand.
class Handover {
 public:
  Handover(const char* call, Backend& backend, VkSemaphore semaphore, std::uint64_t value)
      : queue_(checked_queue(call, backend, semaphore)),
        lock_(queue_.mutex()),
        adoption_(static_cast<Adoption&>(*queue_.context().loan())),
        semaphore_(semaphore),
        value_(value),
        own_semaphore_(queue_.timeline().semaphore()),
        ticket_(queue_.flush() + 1) {
    ticketed_.signal(&own_semaphore_, &ticket_);
  }

  void wait() {
    ticketed_.wait_for(&semaphore_, &value_);
    adoption_.gates().add(ticket_, queue_.timeline());
    const VkResult result = submit(1, &ticketed_.info());
    if (result != VK_SUCCESS) {
      adoption_.gates().remove(ticket_);
    }
    conclude(result, "wait for a semaphore");
  }

  // The signals of one batch come in any order, and the ticket must be last.
  void signal() {
    EmptyBatch signalling;
    signalling.signal(&semaphore_, &value_);
    const VkSubmitInfo batches[] = {signalling.info(), ticketed_.info()};
    conclude(submit(2, batches), "signal a semaphore");
  }

 private:
  static Queue& checked_queue(const char* call, Backend& backend, VkSemaphore semaphore) {
    refuse_while_recording(call);
    Runtime& runtime = adopted_runtime(call, backend);
    if (semaphore == VK_NULL_HANDLE) {
      fail(ErrorCode::invalid_argument, {call, ": the semaphore is null"});
    }
    return runtime.queue();
  }

  VkResult submit(std::uint32_t count, const VkSubmitInfo* batches) {
    const QueueTurn turn(&adoption_);
    return queue_.context().vk().queue_submit(adoption_.queue, count, batches, VK_NULL_HANDLE);
  }

  void conclude(VkResult result, const char* action) {
    queue_.context().check(result, action);
    queue_.timeline().count_submission();
    guard_this_thread();
  }

  Queue& queue_;
  std::lock_guard<std::mutex> lock_;
  Adoption& adoption_;
  VkSemaphore semaphore_;
  std::uint64_t value_;
  VkSemaphore own_semaphore_;
  Ticket ticket_;
  EmptyBatch ticketed_;
};

}  // namespace detail::vulkan

namespace vulkan {

/// The device's later work starts when a timeline semaphore reaches `value`, and sees all that was written before that
/// signal. The host does not wait. If it throws out_of_memory it has had no effect, and may be called again.
inline void wait(const Device& device, VkSemaphore semaphore, std::uint64_t value) {
  detail::vulkan::Handover("vulkan::wait", backend_of(device), semaphore, value).wait();
}

/// Starts the device's work so far, and sets a timeline semaphore to `value` after it. Whatever waits for that sees all
/// its writes. The host does not wait. If it throws out_of_memory it has had no effect, and may be called again.
inline void signal(const Device& device, VkSemaphore semaphore, std::uint64_t value) {
  detail::vulkan::Handover("vulkan::signal", backend_of(device), semaphore, value).signal();
}

}  // namespace vulkan
}  // namespace streamdsl
