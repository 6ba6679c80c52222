// A million launches, in memory that does not grow. Each test needs a process to itself.
#include <unistd.h>

#include <cstdint>
#include <fstream>

#include "support/streams.hpp"
#include "vulkan/patched_device.hpp"

namespace {

constexpr int launches_in_a_round = 4;
constexpr int rounds = 1'000'000 / launches_in_a_round;
constexpr int warm_up_rounds = rounds / 20;

std::int64_t resident_bytes() {
  std::int64_t total_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  REQUIRE(resident_pages > 0);
  return resident_pages * sysconf(_SC_PAGESIZE);
}

// Nothing waits until the end. Each round adds 2, and makes and frees a stream.
void run_rounds(sd::Stream<int>& x, const sd::Graph& take_one, int count) {
  for (int round = 0; round < count; ++round) {
    const sd::Stream<int> temporary = x + 1;
    x = temporary + 1;
    x = x + 1;
    if (round % 64 == 0) {
      take_one.run();
    } else {
      x = x + -1;
    }
  }
  x.device().finish();
}

sd::Stream<int> launch_in_flat_memory(const sd::Device& device) {
  sd::Stream<int> x(8, device);
  const sd::Graph take_one = sd::record(device, [&] { x = x + -1; });
  run_rounds(x, take_one, warm_up_rounds);
  const std::int64_t warm = resident_bytes();
  run_rounds(x, take_one, rounds);
  // The smallest block that malloc gives, if it leaked once in each round, would come to twice this.
  CHECK(resident_bytes() - warm < 4'000'000);
  return x;
}

}  // namespace

// On lavapipe this takes most of a minute, so ctest runs it on the CPU alone.
TEST_CASE("A million launches take no more memory than the first few", "[.][endurance]") {
  CHECK(support::holds(launch_in_flat_memory(sd::default_device()), std::vector(8, 2 * (warm_up_rounds + rounds))));
}

// A software driver takes far longer over a dispatch than the library does.
TEST_CASE("A million launches that the driver never sees take no more memory", "[.][dry_endurance]") {
  launch_in_flat_memory(vulkan_test::patched_device([](sd::detail::vulkan::Functions& functions) {
    functions.cmd_dispatch = [](auto...) {};
    functions.cmd_pipeline_barrier = [](auto...) {};
    functions.cmd_push_constants = [](auto...) {};
  }));
}
