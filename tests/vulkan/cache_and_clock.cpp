// What the disk cache and traces do with devices other than the one at hand. tests/process has the rest.
#include "vulkan/rig.hpp"
#include "vulkan/scratch_folder.hpp"

using namespace vulkan_test;

namespace {

Functions driver;
std::size_t offered_bytes = 0;

VKAPI_ATTR VkResult VKAPI_CALL watch_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                                           const VkAllocationCallbacks* callbacks, VkPipelineCache* cache) {
  offered_bytes = info->initialDataSize;
  return driver.create_pipeline_cache(device, info, callbacks, cache);
}

bool gets_its_data_back(const Adapter& adapter, const std::string& folder) {
  const auto patch = [](Functions& functions) {
    driver = functions;
    functions.create_pipeline_cache = watch_cache;
  };
  std::make_shared<Rig>(adapter, Options{.patch_functions = patch, .cache_folder = folder})
      ->add_pipeline(0, {add_shader});
  return offered_bytes != 0;
}

}  // namespace

TEST_CASE("A driver gets back its own pipeline data, and no other's", "[vulkan]") {
  REQUIRE_FALSE(adapters().empty());
  const ScratchFolder scratch;
  Adapter adapter = adapters().front();
  CHECK_FALSE(gets_its_data_back(adapter, scratch.path));
  ++adapter.properties.driverVersion;
  CHECK_FALSE(gets_its_data_back(adapter, scratch.path));
  ++adapter.properties.deviceID;
  CHECK_FALSE(gets_its_data_back(adapter, scratch.path));
  ++adapter.properties.pipelineCacheUUID[VK_UUID_SIZE - 1];
  CHECK_FALSE(gets_its_data_back(adapter, scratch.path));
  CHECK(gets_its_data_back(adapters().front(), scratch.path));
}

TEST_CASE("A device's ticks land between a batch's submission and its end", "[vulkan]") {
  DeviceClock clock(10, 12);
  clock.fit_batch(4000, 4050, 1000, 9000);
  CHECK(clock.next_time(4000) == 1000);
  CHECK(clock.next_time(4050) == 1500);
  SECTION("when the counter wraps") {
    clock.fit_batch(4090, 4, 1100, 9000);
    CHECK(clock.next_time(4090) == 1900);
    CHECK(clock.next_time(4) == 2000);
  }
  SECTION("after a pause longer than the counter's range") {
    clock.fit_batch(4060, 4070, 500'000, 600'000);
    CHECK(clock.next_time(4060) == 500'000);
  }
  SECTION("when the device's clock runs fast") {
    clock.fit_batch(1000, 1010, 9000, 9500);
    CHECK(clock.next_time(1000) == 9400);
    CHECK(clock.next_time(1010) == 9500);
  }
  SECTION("when the ticks are out of order") {
    CHECK(clock.next_time(3990) == 1500);
  }
}
