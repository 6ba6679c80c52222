// How many threads the CPU backend asks for, on a made-up clock.
#include "streamdsl/runtime/cpu/crowding.hpp"

#include "support/catch.hpp"

namespace {

struct Machine {
  // The last of two workers is busy for `busy` of each launch's `seconds`.
  int launch(int count, double seconds, double busy) {
    for (; count > 0; --count, now += seconds) {
      crowding.note(now, now + seconds, 2, [&](std::int64_t worker) { return worker == 1 ? busy : 0; });
    }
    return crowding.threads_among(16);
  }

  streamdsl::detail::cpu::Crowding crowding;
  double now = 1000;
};

}  // namespace

TEST_CASE("stalled launches get fewer threads, until the stalls end") {
  Machine machine;
  CHECK(machine.launch(3, 4e-3, 1e-5) == 8);
  CHECK(machine.launch(100, 4e-3, 1e-5) == 1);
  CHECK(machine.launch(100'000, 1e-4, 9e-5) == 16);
}

TEST_CASE("long, lopsided and seldom stalled launches keep all the threads") {
  Machine machine;
  CHECK(machine.launch(100, 1, 0.9) == 16);
  for (int stall = 0; stall < 20; ++stall) {
    CHECK(machine.launch(1, 4e-3, 1e-5) == 16);
    CHECK(machine.launch(1000, 2e-5, 1e-6) == 16);
  }
}
