// Adopting an application's device, and sharing buffers and semaphores with it.
#include <cstdint>
#include <thread>
#include <utility>
#include <vector>

#include "vulkan/host_program.hpp"

namespace vulkan_test {
namespace {

namespace runtime = sd::detail::vulkan;
using Ints = std::vector<int>;
using support::holds;
using support::runtime_of;

Ints words_of(const HostProgram& host, std::size_t first, std::size_t count) {
  const std::span<int> part = host.words.subspan(first, count);
  return {part.begin(), part.end()};
}

// Stands between an adopted device and its queue, and serves as the queue's lock.
struct QueueWatch {
  static inline QueueWatch* current = nullptr;

  runtime::Functions real;
  bool is_locked = false;
  int locked_uses = 0;
  int unlocked_uses = 0;
  int failing_submit = 0;  // Counts down to the one that finds no memory.

  void lock() { is_locked = true; }
  void unlock() { is_locked = false; }
  void count_use() { ++(is_locked ? locked_uses : unlocked_uses); }

  void install(const sd::Device& device) {
    auto& functions = const_cast<runtime::Functions&>(runtime_of(device).queue().context().vk());
    current = this;
    real = functions;
    functions.queue_submit = [](VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
      current->count_use();
      return --current->failing_submit == 0 ? VK_ERROR_OUT_OF_HOST_MEMORY
                                            : current->real.queue_submit(queue, count, batches, fence);
    };
    functions.queue_wait_idle = [](VkQueue queue) {
      current->count_use();
      return current->real.queue_wait_idle(queue);
    };
  }
};

TEST_CASE("requirements join the structures that an application has", "[vulkan][interop]") {
  sd::vulkan::Requirements needs = sd::vulkan::requirements(host_physical_device());
  CHECK(needs.missing.empty());
  CHECK(needs.required_features == std::vector<std::string>{"shaderInt64", "bufferDeviceAddress", "timelineSemaphore"});

  SECTION("those of whole versions") {
    auto version12 = blank<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto core = blank<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    core.pNext = &version12;
    version12.hostQueryReset = VK_TRUE;
    const HostProgram host(sd::vulkan::requirements(host_physical_device()), device_info(&core));
    CHECK((core.features.shaderInt64 & version12.bufferDeviceAddress & version12.hostQueryReset) == VK_TRUE);
    CHECK(host.application.create_info->pEnabledFeatures == nullptr);
    CHECK(runtime::find_flag(host.application.create_info->pNext, runtime::required_features[1].alone) == nullptr);
    CHECK(holds(sd::Stream<int>({1, 2}, host.adopt()), {1, 2}));
  }

  SECTION("those of single features, and constant core features") {
    auto timeline =
        blank<VkPhysicalDeviceTimelineSemaphoreFeatures>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES);
    VkPhysicalDeviceFeatures core{};
    core.robustBufferAccess = VK_TRUE;
    VkDeviceCreateInfo info = device_info(&timeline);
    info.pEnabledFeatures = &core;
    const char* const extension = "VK_KHR_swapchain";
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &extension;
    needs.add_to(info);
    needs.add_to(info);
    CHECK(timeline.timelineSemaphore == VK_TRUE);
    CHECK(core.shaderInt64 == VK_FALSE);
    CHECK((info.pEnabledFeatures->shaderInt64 & info.pEnabledFeatures->robustBufferAccess) == VK_TRUE);
    CHECK(info.enabledExtensionCount == 1 + needs.extensions.size());
    CHECK(runtime::enables_extension(info, extension));
  }
}

TEST_CASE("an extension's feature counts with its extension, or as part of Vulkan 1.3", "[vulkan][interop]") {
  const runtime::Feature& full_subgroups = runtime::optional_features[5];
  auto version13 = blank<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  auto alone = blank<VkPhysicalDeviceSubgroupSizeControlFeatures>(full_subgroups.alone.structure);
  version13.computeFullSubgroups = alone.computeFullSubgroups = VK_TRUE;
  CHECK(enables(device_info(&version13), full_subgroups));

  VkDeviceCreateInfo info = device_info(&alone);
  CHECK_FALSE(enables(info, full_subgroups));
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &full_subgroups.extension;
  CHECK(enables(info, full_subgroups));
}

TEST_CASE("an adopted device uses the declared features, and no others", "[vulkan][interop]") {
  const auto features_of = [](const sd::Device& device) {
    const sd::detail::glsl::Target& target = runtime_of(device).target();
    return std::vector<bool>{target.float64,
                             target.storage8,
                             target.storage16,
                             target.buffer_atomics64,
                             target.shared_atomics64,
                             target.buffer_float32_add,
                             target.buffer_float64_add,
                             target.half_unit.depth != 0,
                             target.bfloat16_unit.depth != 0,
                             target.byte_unit.depth != 0,
                             target.shared_float32_add,
                             target.shared_float64_add,
                             target.subgroup_size != 0};
  };
  CHECK(features_of(HostProgram().adopt()) == features_of(sd::Device::vulkan()));

  sd::vulkan::Requirements needs = sd::vulkan::requirements(host_physical_device());
  needs.optional_features.clear();
  const HostProgram host(std::move(needs));
  const sd::Device device = host.adopt();
  CHECK(features_of(device) == std::vector<bool>(13, false));
  CHECK(sd::sum(sd::Stream<int>({1, 2, 3}, device)) == 6);
  sd::Stream<double> doubles(3, device);
  CHECK_REFUSED(unsupported, "shaderFloat64", doubles.fill(1.0));
}

TEST_CASE("adopt names what is missing", "[vulkan][interop]") {
  const HostProgram host;
  sd::vulkan::Application application = host.application;
  auto version12 = blank<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  version12.bufferDeviceAddress = VK_TRUE;
  VkDeviceCreateInfo info = device_info(&version12);
  application.create_info = &info;
  CHECK_REFUSED(unsupported, "without shaderInt64, timelineSemaphore;", sd::vulkan::adopt(application));

  sd::vulkan::Requirements needs = sd::vulkan::requirements(host_physical_device());
  needs.add_to(info);
  version12.vulkanMemoryModel = VK_TRUE;
  version12.vulkanMemoryModelDeviceScope = VK_FALSE;
  CHECK_REFUSED(unsupported, "without vulkanMemoryModelDeviceScope", sd::vulkan::adopt(application));
  application.queue_family = 99;
  CHECK_REFUSED(invalid_argument, "no queue family 99", sd::vulkan::adopt(application));
  application.queue = VK_NULL_HANDLE;
  CHECK_REFUSED(invalid_argument, "`queue` is not set", sd::vulkan::adopt(application));
}

TEST_CASE("each adoption is a device of its own, and only those share objects", "[vulkan][interop]") {
  const HostProgram host;
  const sd::Device first = host.adopt();
  const sd::Device second = host.adopt();
  CHECK_THAT(first.id(), ContainsSubstring("adopted:"));
  CHECK(first.id() != second.id());
  sd::Stream<int> sums(2, first);
  CHECK_REFUSED(device_mismatch, second.id(), sums += sd::Stream<int>(2, second));

  for (const sd::Device& other : {sd::Device::cpu(), sd::Device::vulkan()}) {
    CHECK_REFUSED(device_mismatch, "buffer_of ... " + other.id(), sd::vulkan::buffer_of(sd::Stream<int>(2, other)));
    CHECK_REFUSED(device_mismatch, "wrap ... adopt", sd::vulkan::wrap<int>(other, host.buffer, 0, 1));
    CHECK_REFUSED(device_mismatch, "wait ... adopt", sd::vulkan::wait(other, host.ready, 1));
    CHECK_REFUSED(device_mismatch, "signal ... adopt", sd::vulkan::signal(other, host.done, 1));
  }
}

TEST_CASE("the last handle finishes the work, and the queue is only used under its lock", "[vulkan][interop]") {
  QueueWatch watch;
  HostProgram host;
  host.application.queue_lock = &watch;
  {
    const auto view = sd::vulkan::wrap<int>(host.adopt(), host.buffer, 0, 2);
    watch.install(view.device());
    sd::vulkan::signal(view.device(), host.done, 1);
    sd::vulkan::wait(view.device(), host.done, 1);
    runtime_of(view.device()).queue().promise_flush();  // Keeps the upload from being submitted.
    view.upload({5, 6});
  }
  CHECK(words_of(host, 0, 3) == Ints{5, 6, -1});
  CHECK(watch.locked_uses >= 4);
  CHECK(watch.unlocked_uses == 0);
  CHECK_FALSE(watch.is_locked);
}

TEST_CASE("a wrapped buffer is a view of the application's memory", "[vulkan][interop]") {
  const HostProgram host;
  const sd::Device device = host.adopt();
  VkBuffer buffer = host.buffer;

  SECTION("for transfers, kernels and algorithms") {
    sd::View<int, 2> grid = sd::vulkan::wrap<int>(device, buffer, 12, sd::Shape{40, 50});
    grid.upload(support::counting(2000));
    grid.flat() += 1;
    CHECK(sd::sum(grid.flat()) == 2000 * 2001 / 2);
    CHECK(holds(grid.row(1), support::counting(50, 51)));
    CHECK(words_of(host, 3, 2000) == support::counting(2000, 1));
    CHECK(host.words[2] == -1);
    CHECK(host.words[2003] == -1);
    CHECK(sd::vulkan::buffer_of(grid.row(1)).buffer == buffer);
    CHECK(sd::vulkan::buffer_of(grid.row(1)).offset == 212);
  }

  SECTION("for a graph, which outlives the view") {
    const sd::Graph graph = sd::record(device, [&] { sd::vulkan::wrap<int>(device, buffer, 4, 2) += 1; });
    graph.run();
    graph.run();
    device.finish();
    CHECK(words_of(host, 0, 4) == Ints{-1, 1, 1, -1});
  }

  SECTION("that meets other views by address") {
    constexpr auto copy = sd::kernel([](sd::In<int> from, sd::Out<int> to) { to = from; });
    const auto first = sd::vulkan::wrap<int>(device, buffer, 0, 4);
    const auto shifted = sd::vulkan::wrap<int>(device, buffer, 4, 4);
    CHECK_REFUSED(overlap, "", copy(first, shifted));
    first.upload({1, 2, 3, 4});
    CHECK(holds(sd::vulkan::wrap<const int>(device, buffer, 8, 3), {3, 4, -1}));
  }

  SECTION("unless it does not fit") {
    CHECK(sd::vulkan::wrap<sd::float3>(device, buffer, 4, 1).size() == 1);
    CHECK(sd::vulkan::wrap<int>(device, buffer, 4 * HostProgram::word_count, 0).empty());
    CHECK_REFUSED(invalid_argument, "offset 2 ... multiples of 4", sd::vulkan::wrap<int>(device, buffer, 2, 1));
    CHECK_REFUSED(invalid_argument, "multiples of 16", sd::vulkan::wrap<sd::float4>(device, buffer, 8, 1));
    CHECK_REFUSED(out_of_range, "passes the end", sd::vulkan::wrap<int>(device, buffer, 0, 1 << 20));
    CHECK_REFUSED(out_of_range, "passes the end", sd::vulkan::wrap<int>(device, buffer, UINT64_MAX - 3, 1));
    CHECK_REFUSED(invalid_argument, "null", sd::vulkan::wrap<int>(device, VK_NULL_HANDLE, 0, 1));
  }
}

TEST_CASE("a stream tells its buffer and offset", "[vulkan][interop]") {
  const HostProgram host;
  const sd::Device device = host.adopt();
  const sd::Stream<int> neighbour(6, device);
  sd::Stream<int, 2> matrix(sd::Shape{2, 3}, support::counting(6), device);
  const VkPhysicalDeviceLimits& limits = runtime_of(device).queue().context().adapter().properties.limits;
  CHECK(sd::vulkan::buffer_of(matrix).offset % limits.minUniformBufferOffsetAlignment == 0);
  CHECK(sd::vulkan::buffer_of(matrix).offset % limits.minStorageBufferOffsetAlignment == 0);

  const sd::vulkan::BufferRange row = sd::vulkan::buffer_of(matrix.row(1));
  CHECK(row.bytes == 12);
  CHECK(row.address == sd::vulkan::buffer_of(matrix).address + 12);
  CHECK(holds(sd::vulkan::wrap<int>(device, row.buffer, row.offset, 3), {3, 4, 5}));
  matrix = matrix.to(matrix.device());
  CHECK(sd::vulkan::buffer_of(matrix.row(1)).address == row.address);
  CHECK_REFUSED(invalid_argument, "gaps", sd::vulkan::buffer_of(matrix.slice(1, 0)));
  CHECK_REFUSED(invalid_argument, "no storage", sd::vulkan::buffer_of(sd::Stream<int>()));
}

TEST_CASE("semaphores take effect in program order, and the host goes on", "[vulkan][interop]") {
  const HostProgram host;
  const sd::Device device = host.adopt();
  const auto view = sd::vulkan::wrap<int>(device, host.buffer, 0, 1);

  view.upload({10});
  sd::vulkan::signal(device, host.done, 1);
  sd::vulkan::wait(device, host.ready, 1);
  const sd::Event after_wait = device.mark();
  view += 1;
  sd::vulkan::signal(device, host.done, 2);

  CHECK(host.reaches(host.done, 1));
  CHECK_FALSE(host.reaches(host.done, 2, 20));
  CHECK_FALSE(after_wait.ready());
  CHECK(std::exchange(host.words[0], 20) == 10);
  host.signal(host.ready, 1);
  CHECK(host.reaches(host.done, 2));
  CHECK(host.words[0] == 21);

  CHECK_REFUSED(invalid_argument, "wait ... graph",
                sd::record(device, [&] { sd::vulkan::wait(device, host.ready, 1); }));
  CHECK_REFUSED(invalid_argument, "signal ... graph",
                sd::record(device, [&] { sd::vulkan::signal(device, host.done, 3); }));
}

// The square of this factor has a last digit that no float holds.
TEST_CASE("the trial of fma does not wait for an application's semaphore", "[vulkan][maths][interop]") {
  const HostProgram host;
  const sd::Device device = host.adopt();
  sd::Stream<float> x({1 + 0x1p-23F}, device);
  sd::vulkan::wait(device, host.ready, 1);
  x = sd::fma(x, x, -(x * x));
  host.signal(host.ready, 1);
  CHECK(holds(x, {0x1p-46F}));
}

TEST_CASE("a thread can end while the queue waits for a semaphore", "[vulkan][interop]") {
  const HostProgram host;
  const sd::Device device = host.adopt();
  std::thread([&] {
    sd::vulkan::wait(device, host.ready, 1);
    sd::vulkan::signal(device, host.done, 1);
  }).join();
  CHECK_FALSE(host.reaches(host.done, 1, 0));
  host.signal(host.ready, 1);
  CHECK(host.reaches(host.done, 1));
}

TEST_CASE("waits and signals keep their order when a submission finds no memory", "[vulkan][interop]") {
  QueueWatch watch;
  const HostProgram host;
  const sd::Device device = host.adopt();
  const auto view = sd::vulkan::wrap<int>(device, host.buffer, 0, 1);
  watch.install(device);
  const auto persist = [](const auto& call) {
    try {
      call();
    } catch (const sd::Error& error) {
      CHECK(error.code() == sd::ErrorCode::out_of_memory);
      call();
    }
  };

  for (int round = 1; round <= 4; ++round) {
    const auto value = static_cast<std::uint64_t>(round);
    watch.failing_submit = round;
    view.upload({0});
    persist([&] { sd::vulkan::wait(device, host.ready, value); });
    view.upload({round});
    persist([&] { sd::vulkan::signal(device, host.done, value); });
    CHECK(watch.failing_submit <= 0);
    CHECK_FALSE(host.reaches(host.done, value, 5));
    CHECK(host.words[0] != round);
    host.signal(host.ready, value);
    CHECK(host.reaches(host.done, value));
    CHECK(host.words[0] == round);
  }
}

}  // namespace
}  // namespace vulkan_test
