// A driver that fails at each of its calls in turn, as a user of streams, kernels, algorithms and graphs meets it.
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <streamdsl/streamdsl.hpp>

#include "support/output.hpp"
#include "vulkan/patched_device.hpp"
#include "vulkan/spy.hpp"

namespace sd = streamdsl;
using namespace vulkan_test;

namespace {

using Numbers = std::vector<int>;

// Makes a call again if it ran out of memory. So a call that throws must have done nothing that shows.
template <class Call>
auto insist(const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) {
      throw;
    }
    CHECK_THAT(error.what(), ContainsSubstring("Free some streams"));
    return call();
  }
}

Numbers read(const sd::Stream<int>& x) {
  return insist([&] { return x.to_vector(); });
}

// Each task starts from a stream of 3, 1 and 2, and returns whether it got the right result.
using Task = bool (*)(sd::Stream<int>& x);

bool move_data(sd::Stream<int>& x) {
  const Numbers long_enough_to_stage(2000, 7);
  const auto uploaded = insist([&] { return sd::Stream(long_enough_to_stage, x.device()); });
  const auto zeros = insist([&] { return sd::Stream<int>(3, x.device()); });
  insist([&] { x = zeros; });
  return read(uploaded) == long_enough_to_stage && read(x) == Numbers{0, 0, 0};
}

bool launch(sd::Stream<int>& x) {
  insist([&] { x += 1; });
  return read(x) == Numbers{4, 2, 3};
}

bool scan(sd::Stream<int>& x) {
  insist([&] { sd::inclusive_scan(x, x, 0, std::plus<>{}); });
  return read(x) == Numbers{3, 4, 6};
}

bool filter(sd::Stream<int>& x) {
  return read(insist([&] { return sd::filter(x, [](auto value) { return value > 1; }); })) == Numbers{3, 2};
}

bool print(sd::Stream<int>& x) {
  constexpr auto count_aloud = sd::kernel([](sd::Instance it, sd::InOut<int> value) {
    value += 1;
    it.print("{}", value);
  });
  Numbers result;
  const std::string text = support::output_of([&] {
    insist([&] { count_aloud(x); });
    result = read(x);
  });
  return text == "4\n2\n3\n" && result == Numbers{4, 2, 3};
}

// The graph is destroyed with its runs pending.
bool replay(sd::Stream<int>& x) {
  {
    const sd::Graph graph = insist([&] { return sd::record(x.device(), [&] { x += 1; }); });
    insist([&] { graph.run(); });
    insist([&] { x.upload({5, 6, 7}); });
    insist([&] { graph.run(); });
  }
  return read(x) == Numbers{6, 7, 8};
}

void check_lost(const sd::Stream<int>& x) {
  Numbers untouched(x.size(), 77);
  CHECK_THROWS_WITH(x.device().finish(), ContainsSubstring(x.device().name() + " is lost"));
  CHECK(error_of([&] { x.download(untouched); }) == ErrorCode::device_lost);
  CHECK(untouched == Numbers(x.size(), 77));
}

// Returns whether the task made the call with that number.
bool survive_failure(Task task, int call, VkResult failure) {
  spy = {};
  sd::Stream<int> x({3, 1, 2}, patched_device(install_spy));
  x.device().finish();
  spy.failure = failure;
  spy.failing_call = spy.calls + call;
  bool is_right = true;
  const auto error = error_of([&] { is_right = task(x); });
  const bool reached = spy.calls >= std::exchange(spy.failing_call, 0);
  CHECK(is_right);
  if (reached && (failure == VK_ERROR_DEVICE_LOST || (error && spy.failed_to_end_commands))) {
    CHECK(error == ErrorCode::device_lost);
    check_lost(x);
  } else {
    CHECK(error == std::nullopt);
    x = {3, 1, 2};
    CHECK(task(x));
  }
  return reached;
}

}  // namespace

// It has a process to itself, since each round opens a device and compiles its shaders.
TEST_CASE("A failure under any public call gives a clear error, no stale data and no leak", "[.][api_failures]") {
  const auto [name, task] = GENERATE(table<std::string, Task>({{"transfer", move_data},
                                                               {"launch", launch},
                                                               {"scan", scan},
                                                               {"filter", filter},
                                                               {"print", print},
                                                               {"replay", replay}}));
  const VkResult failure = GENERATE(VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_DEVICE_LOST);
  REQUIRE_FALSE(adapters().empty());
  const int stride = adapters().front().software ? 1 : 5;  // Opening a GPU is slow.
  int call = 1;
  for (bool reached = true; reached; call += stride) {
    INFO(name << " meets VkResult " << failure << " at call " << call);
    reached = survive_failure(task, call, failure);
    CHECK(spy.live_objects == 0);
  }
  CHECK(call > 10);
}
