// What a trial reports, on a pretended device.
#include "harness/trial.hpp"

#include "support/catch.hpp"

namespace {

struct PretendedDevice {
  std::uint64_t shaders = 0;
  bench::Trial trial{{}, 1, {}, {.wait = [] {}, .shaders_compiled = [this] { return shaders; }}};

  bool reports_first_call() {
    trial.check(0);
    return trial.result().first_call_seconds.has_value();
  }
};

}  // namespace

TEST_CASE_METHOD(PretendedDevice, "a call is a first call only if it compiles a shader") {
  trial.measure({}, [&] { shaders = 1; });
  CHECK(reports_first_call());
  trial.measure({}, [&] { shaders = 1; });
  CHECK_FALSE(reports_first_call());
}

TEST_CASE_METHOD(PretendedDevice, "the shader that restores the input does not make a first call") {
  const auto restore = [&] { shaders = 1; };
  trial.measure_restoring({}, restore, [] {});
  CHECK_FALSE(reports_first_call());
  CHECK(trial.result().seconds >= 0);
}

TEST_CASE_METHOD(PretendedDevice, "a result that is wrong or unchecked is not reported") {
  trial.measure({}, [] {});
  CHECK_THROWS_WITH(trial.check(3, 2), "3 wrong results");
  CHECK_THROWS_WITH(trial.result(), ContainsSubstring("check"));
}
