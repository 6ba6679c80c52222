// Runs each workload and its peers on each device as Google Benchmarks named WORKLOAD/DEVICE/CONTENDER.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "harness/bench.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

PlaceKind kind_of(const sd::Device& device) {
  if (device.is_cpu()) {
    return PlaceKind::cpu;
  }
  return device.is_software() ? PlaceKind::software : PlaceKind::gpu;
}

std::vector<Place> find_places() {
  const auto devices = sd::devices();
  const sd::Device chosen = sd::default_device();
  std::vector<Place> places;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const sd::Device& device = devices[index];
    if (!device.is_software() || device == chosen) {
      places.push_back({index, device.id(), device.name(), kind_of(device)});
    }
  }
  return places;
}

void check_peer_names() {
  for (const Contender& peer : peers()) {
    const auto is_its_workload = [&](const Contender& workload) { return workload.workload == peer.workload; };
    if (std::none_of(workloads().begin(), workloads().end(), is_its_workload)) {
      throw std::logic_error("the peer " + peer.name + " names no workload: " + peer.workload);
    }
  }
}

Comparison plan(const Place& place, const Contender& workload) {
  Comparison comparison{place, {&workload}};
  for (const Contender& peer : peers()) {
    if (peer.workload == workload.workload && peer.runs_on(place)) {
      comparison.peers.push_back({&peer});
    }
  }
  return comparison;
}

void report(benchmark::State& state, const Measurement& measurement) {
  state.SetIterationTime(measurement.seconds);
  if (measurement.work.bytes > 0) {
    state.counters["GB/s"] = measurement.work.bytes / measurement.seconds / 1e9;
  }
  if (measurement.work.flops > 0) {
    state.counters["GFLOP/s"] = measurement.work.flops / measurement.seconds / 1e9;
  }
  if (measurement.work.keys > 0) {
    state.counters["Gkeys/s"] = measurement.work.keys / measurement.seconds / 1e9;
  }
  if (measurement.scratch_per_element) {
    state.counters["scratch_bytes/element"] = *measurement.scratch_per_element;
  }
}

bool is_beyond_the_device(const std::exception& exception) {
  const auto* error = dynamic_cast<const sd::Error*>(&exception);
  return error != nullptr &&
         (error->code() == sd::ErrorCode::unsupported || error->code() == sd::ErrorCode::out_of_memory);
}

// The set-up is inside, so that a filter skips it too.
void run(benchmark::State& state, const Place& place, Outcome& outcome) {
  while (state.KeepRunning()) {
    try {
      const sd::Device device = sd::devices()[place.index];
      Trial trial(place, [&] { device.finish(); });
      outcome.contender->run(trial);
      outcome.repetitions.push_back(trial.result());
      report(state, trial.result());
    } catch (const std::exception& error) {
      (is_beyond_the_device(error) ? outcome.reason_skipped : outcome.failure) = error.what();
      state.SkipWithError(error.what());
    }
  }
}

void enrol(const Place& place, Outcome& outcome) {
  const std::string name = outcome.contender->workload + "/" + place.id + "/" + outcome.contender->name;
  benchmark::RegisterBenchmark(name.c_str(), [&](benchmark::State& state) { run(state, place, outcome); })
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

// The benchmarks refer into the result, whose elements never move.
std::deque<Comparison> enrol_all() {
  std::deque<Comparison> comparisons;
  for (const Place& place : find_places()) {
    for (const Contender& workload : workloads()) {
      Comparison& comparison = comparisons.emplace_back(plan(place, workload));
      enrol(comparison.place, comparison.ours);
      for (Outcome& peer : comparison.peers) {
        enrol(comparison.place, peer);
      }
    }
  }
  return comparisons;
}

bool failed(const Comparison& comparison) {
  const auto has_failure = [](const Outcome& outcome) { return !outcome.failure.empty(); };
  return has_failure(comparison.ours) || std::any_of(comparison.peers.begin(), comparison.peers.end(), has_failure);
}

bool asks_for_machine_output(std::string_view argument) {
  return argument.starts_with("--benchmark_format=") && !argument.ends_with("=console");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  std::FILE* table_output = std::any_of(argv, argv + argc, bench::asks_for_machine_output) ? stderr : stdout;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return EXIT_FAILURE;
  }
  bench::check_peer_names();
  const auto comparisons = bench::enrol_all();
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  bench::print_table(table_output, comparisons);
  return matched == 0 || std::any_of(comparisons.begin(), comparisons.end(), bench::failed) ? EXIT_FAILURE
                                                                                            : EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "streamdsl_bench: %s\n", error.what());
  return EXIT_FAILURE;
}
