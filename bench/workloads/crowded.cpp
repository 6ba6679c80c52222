// Small launches while a second copy of this program makes them too, beside the same launches alone.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "harness/bench.hpp"
#include "workloads/elementwise.hpp"

namespace bench {
namespace {

class Rival {
 public:
  // It has started once it reports progress.
  Rival() {
    const std::string command = "echo $$; exec /proc/" + std::to_string(getpid()) +
                                "/exe --sizes=full --no-report --benchmark_filter=^triad_cached/cpu/streamdsl "
                                "--benchmark_repetitions=300 2>&1";
    output_ = popen(command.c_str(), "r");
    std::array<char, 1024> line{};
    while (output_ != nullptr && line[0] != '[' && std::fgets(line.data(), line.size(), output_) != nullptr) {
      id_ = id_ != 0 ? id_ : std::stoi(line.data());
    }
    if (line[0] != '[') {
      throw std::runtime_error("a second copy of the benchmarks did not start");
    }
  }
  Rival(const Rival&) = delete;
  Rival& operator=(const Rival&) = delete;
  ~Rival() {
    kill(id_, SIGKILL);
    pclose(output_);
  }

 private:
  std::FILE* output_ = nullptr;
  pid_t id_ = 0;
};

// A median of short samples would hide the stalls, so this is one long one.
void launch_many(Trial& trial) {
  const Elementwise problem(trial.size(), Operation::triad);
  const sd::Stream<float> x(problem.x, device_of(trial));
  const sd::Stream<float> y(problem.y, device_of(trial));
  sd::Stream<float> result = x + Elementwise::factor * y;
  const std::size_t launches = trial.size() / 8;
  trial.measure_once(bytes(launches * 3 * problem.x.size_bytes()), [&] {
    for (std::size_t launch = 0; launch < launches; ++launch) {
      result = x + Elementwise::factor * y;
    }
    result.device().finish();
  });
  problem.check(trial, fetch(result));
}

void launch_in_a_crowd(Trial& trial) {
  const Rival rival;
  launch_many(trial);
}

const Workload crowded("triad_crowded", launch_in_a_crowd,
                       {.full = {1 << 12, 1 << 18, 1 << 12}, .first = 1 << 12, .last = 1 << 12, .slow = true});
const Peer alone("triad_crowded", "alone", launch_many, on_host, {.cpu = 1.0 / 3});

}  // namespace
}  // namespace bench
