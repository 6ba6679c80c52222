// The bridge to Google Benchmark.
#include "driver/benchmarks.hpp"

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <utility>

#include "harness/devices.hpp"

namespace bench {
namespace {

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

double first_call_seconds(const Job& job, const Results& known) {
  for (const DeviceFacts& device : known.devices) {
    const bool is_ours_here = device.place.id == job.place.id && job.contender->name == library_name;
    if (is_ours_here && device.first_call_seconds.contains(job.outcome.workload)) {
      return device.first_call_seconds.at(job.outcome.workload);
    }
  }
  return 0;
}

std::map<std::string, double> counters_of(const Job& job, const Results& known) {
  const Measurement& measurement = job.outcome.repetitions.back();
  return {{"GB/s", measurement.work.bytes / measurement.seconds / 1e9},
          {"GFLOP/s", measurement.work.flops / measurement.seconds / 1e9},
          {"Gkeys/s", measurement.work.keys / measurement.seconds / 1e9},
          {"first_call_ms", first_call_seconds(job, known) * 1e3},
          {"scratch_bytes/element", measurement.scratch_per_element.value_or(0)}};
}

void report(benchmark::State& state, const Job& job, const Options& options, const Results& known) {
  while (state.KeepRunning()) {
    state.SetIterationTime(job.outcome.repetitions.back().seconds);
  }
  for (const auto& [name, value] : counters_of(job, known)) {
    // In CSV every row must have the same columns.
    if (value > 0 || options.writes_csv) {
      state.counters[name] = value;
    }
  }
}

}  // namespace

void run_benchmarks(std::span<Job> jobs, const Options& options, const Results& known, Progress& progress) {
  for (const auto& [label, value] : known.machine) {
    benchmark::AddCustomContext(label, value);
  }
  std::string awake;
  for (Job& job : jobs) {
    const auto run = [&, &job = job](benchmark::State& state) {
      progress.start(job.outcome);
      if (std::exchange(awake, job.place.id) != job.place.id) {
        wake_up(job.place);
      }
      const bool succeeded = perform(job);
      progress.finish();
      if (succeeded) {
        report(state, job, options, known);
      } else {
        state.SkipWithError((job.outcome.failure.empty() ? job.outcome.reason_skipped : job.outcome.failure).c_str());
      }
    };
    benchmark::RegisterBenchmark(job.outcome.name().c_str(), run)->Iterations(1)->UseManualTime();
  }
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(options.shows_rows ? nullptr : &silent);
  benchmark::Shutdown();
}

}  // namespace bench
