// Stands between a runtime and the driver, to count calls and to make them fail.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "vulkan/rig.hpp"

namespace vulkan_test {

using StagePair = std::pair<VkPipelineStageFlags, VkPipelineStageFlags>;

struct Spy {
  Functions real;

  // The call that can fail and has this number, counting from 1, returns `failure`.
  int failing_call = 0;
  int calls = 0;
  bool polling = false;
  VkResult failure = VK_SUCCESS;
  bool failed_to_end_commands = false;

  VkResult submit_result = VK_SUCCESS;
  bool looks_busy = false;  // No work is ever seen to finish.
  std::uint64_t memory_limit = UINT64_MAX;

  int live_objects = 0;
  int submissions = 0;
  int allocations = 0;
  std::uint64_t live_bytes = 0;
  std::uint64_t peak_bytes = 0;
  std::map<VkDeviceMemory, std::uint64_t> sizes;
  std::vector<StagePair> barriers;
};

inline Spy spy;

template <auto member, int objects_made, class Function>
struct Counted;

template <auto member, int objects_made, class Result, class... Arguments>
struct Counted<member, objects_made, Result(VKAPI_PTR*)(Arguments...)> {
  static Result VKAPI_CALL call(Arguments... arguments) {
    if constexpr (std::is_same_v<Result, VkResult>) {
      // A run of polls counts as one call, however long the wait spins.
      const bool polls = std::is_same_v<decltype(&call), PFN_vkGetSemaphoreCounterValue>;
      const bool repeats = std::exchange(spy.polling, polls) && polls;
      if (!repeats && ++spy.calls == spy.failing_call) {
        spy.failed_to_end_commands = std::is_same_v<decltype(&call), PFN_vkEndCommandBuffer>;
        return spy.failure;
      }
      const VkResult result = next(arguments...);
      spy.live_objects += result == VK_SUCCESS ? objects_made : 0;
      return result;
    } else {
      spy.live_objects += objects_made;
      next(arguments...);
    }
  }

  static inline Result(VKAPI_PTR* next)(Arguments...) = nullptr;
};

template <auto member, int objects_made = 0>
void count_calls(Functions& functions) {
  using Wrapper = Counted<member, objects_made, std::remove_reference_t<decltype(functions.*member)>>;
  Wrapper::next = std::exchange(functions.*member, &Wrapper::call);
}

template <auto create, auto destroy>
void count_objects(Functions& functions) {
  count_calls<create, 1>(functions);
  count_calls<destroy, -1>(functions);
}

inline VKAPI_ATTR VkResult VKAPI_CALL watch_allocation(VkDevice device, const VkMemoryAllocateInfo* info,
                                                       const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  if (spy.live_bytes + info->allocationSize > spy.memory_limit) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  const VkResult result = spy.real.allocate_memory(device, info, callbacks, memory);
  if (result == VK_SUCCESS) {
    ++spy.allocations;
    spy.live_bytes += spy.sizes[*memory] = info->allocationSize;
    spy.peak_bytes = spy.live_bytes > spy.peak_bytes ? spy.live_bytes : spy.peak_bytes;
  }
  return result;
}

inline VKAPI_ATTR void VKAPI_CALL watch_free(VkDevice device, VkDeviceMemory memory,
                                             const VkAllocationCallbacks* callbacks) {
  spy.live_bytes -= spy.sizes.at(memory);
  spy.real.free_memory(device, memory, callbacks);
}

inline VKAPI_ATTR VkResult VKAPI_CALL watch_submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* info,
                                                   VkFence fence) {
  if (spy.submit_result != VK_SUCCESS) {
    return spy.submit_result;
  }
  ++spy.submissions;
  return spy.real.queue_submit(queue, count, info, fence);
}

inline VKAPI_ATTR VkResult VKAPI_CALL watch_progress(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
  *value = 0;
  return spy.looks_busy ? VK_SUCCESS : spy.real.get_semaphore_counter_value(device, semaphore, value);
}

inline void install_spy(Functions& functions) {
  spy.real = functions;
  functions.allocate_memory = watch_allocation;
  functions.free_memory = watch_free;
  functions.queue_submit = watch_submit;
  functions.get_semaphore_counter_value = watch_progress;
  functions.cmd_pipeline_barrier = [](VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                                      auto... rest) {
    spy.barriers.emplace_back(from, to);
    spy.real.cmd_pipeline_barrier(commands, from, to, rest...);
  };
  count_objects<&Functions::create_semaphore, &Functions::destroy_semaphore>(functions);
  count_objects<&Functions::create_buffer, &Functions::destroy_buffer>(functions);
  count_objects<&Functions::allocate_memory, &Functions::free_memory>(functions);
  count_objects<&Functions::create_shader_module, &Functions::destroy_shader_module>(functions);
  count_objects<&Functions::create_pipeline_layout, &Functions::destroy_pipeline_layout>(functions);
  count_objects<&Functions::create_compute_pipelines, &Functions::destroy_pipeline>(functions);
  count_objects<&Functions::create_command_pool, &Functions::destroy_command_pool>(functions);
  count_objects<&Functions::create_pipeline_cache, &Functions::destroy_pipeline_cache>(functions);
  count_objects<&Functions::create_query_pool, &Functions::destroy_query_pool>(functions);
  count_calls<&Functions::get_pipeline_cache_data>(functions);
  count_calls<&Functions::get_query_pool_results>(functions);
  count_calls<&Functions::queue_submit>(functions);
  count_calls<&Functions::get_semaphore_counter_value>(functions);
  count_calls<&Functions::wait_semaphores>(functions);
  count_calls<&Functions::bind_buffer_memory>(functions);
  count_calls<&Functions::map_memory>(functions);
  count_calls<&Functions::reset_command_pool>(functions);
  count_calls<&Functions::allocate_command_buffers>(functions);
  count_calls<&Functions::begin_command_buffer>(functions);
  count_calls<&Functions::end_command_buffer>(functions);
}

inline std::shared_ptr<Rig> make_spied_rig(int failing_call = 0, VkResult failure = VK_SUCCESS, Options options = {}) {
  spy = {};
  spy.failing_call = failing_call;
  spy.failure = failure;
  options.patch_functions = install_spy;
  return make_rig(options);
}

}  // namespace vulkan_test
