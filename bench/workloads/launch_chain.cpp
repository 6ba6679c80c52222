// A chain of dependent launches in the library.
#include "workloads/launch_chain.hpp"

#include "harness/bench.hpp"

namespace bench {
namespace {

void with_streamdsl(Trial& trial) {
  const LaunchChain problem;
  sd::Stream<std::uint32_t> x(problem.start, device_of(trial));
  std::uint32_t launches = 0;
  trial.measure({}, [&] {
    x += 1u;
    ++launches;
  });
  problem.check(trial, fetch(x), launches);
}

constexpr std::size_t only_size = LaunchChain::count;
constexpr Sweep sweep{.full = {.gpu = only_size, .cpu = only_size, .software = only_size}, .first = only_size};

const Workload workload("launch_chain", with_streamdsl, sweep);

}  // namespace

void LaunchChain::check(Trial& trial, std::span<const std::uint32_t> result, std::uint32_t launches) const {
  trial.check(count_wrong(result, 0, [&](std::size_t i) { return start[i] + launches; }));
}

}  // namespace bench
