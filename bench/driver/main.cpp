// The benchmark suite, from its command line to its report.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "driver/benchmarks.hpp"
#include "driver/files.hpp"
#include "driver/machine.hpp"
#include "driver/survey.hpp"
#include "harness/devices.hpp"
#include "report/report.hpp"

namespace bench {
namespace {

std::vector<std::string> notes_on(const Options& options, const Places& places) {
  std::vector<std::string> notes;
  for (const Place& place : places.left_out) {
    notes.push_back("Left out: " + place.id + ", " + place.name + ", a software driver. --software adds it.");
  }
  if (!options.with_slow) {
    notes.emplace_back("Left out: the slow workloads, growth_* and triad_crowded. --slow adds them.");
  }
  if (options.sizes == SizeChoice::small) {
    notes.emplace_back("--sizes=small is for checking results. Each of its times is that of a single call.");
  }
  return notes;
}

[[noreturn]] void refuse_filter(const std::vector<std::string>& notes) {
  std::string message =
      "no benchmark matches '" + benchmark::GetBenchmarkFilter() + "'; --benchmark_list_tests names them all";
  for (const std::string& note : notes) {
    message += "\n" + note;
  }
  throw std::invalid_argument(message);
}

std::vector<DeviceFacts> devices_used(const std::vector<Job>& jobs) {
  std::vector<DeviceFacts> devices;
  for (const Job& job : jobs) {
    if (devices.empty() || devices.back().place.id != job.place.id) {
      devices.push_back({job.place});
    }
  }
  return devices;
}

// JSON leaves its last line open, which progress on the same terminal would erase.
bool can_redraw_progress(const Options& options) {
  return isatty(STDERR_FILENO) != 0 && (options.format != "json" || isatty(STDOUT_FILENO) == 0);
}

void measure(std::vector<Job>& jobs, const Options& options, Results& results) {
  Progress progress(jobs.size(), can_redraw_progress(options));
  for (DeviceFacts& device : results.devices) {
    if (device.place.kind != PlaceKind::cpu) {
      progress.start("first calls on " + device.place.id);
      measure_first_calls(device, jobs);
      progress.finish();
    }
  }
  run_benchmarks(jobs, options, results, progress);
  for (const Job& job : jobs) {
    results.outcomes.push_back(job.outcome);
  }
  for (DeviceFacts& device : results.devices) {
    progress.start("bandwidths of " + device.place.id);
    measure_bandwidths(device, results, options.sizes);
    progress.finish();
  }
}

int run(const Options& options) {
  const Places places = find_places(options.with_software);
  std::vector<Job> jobs = plan_jobs(options, places.included, benchmark::GetBenchmarkFilter());
  Results results{describe_machine(places.included), notes_on(options, places), devices_used(jobs), {}};
  if (jobs.empty()) {
    refuse_filter(results.notes);
  }
  if (options.only_lists) {
    Progress unused(jobs.size(), false);
    run_benchmarks(jobs, options, results, unused);
    return EXIT_SUCCESS;
  }

  check_destinations(options);
  measure(jobs, options, results);
  (options.format == "console" ? std::cout : std::cerr) << "\n" << text_report(results) << std::endl;
  write_files(options, results);
  const auto has_failed = [](const Outcome& outcome) { return !outcome.failure.empty(); };
  return std::any_of(results.outcomes.begin(), results.outcomes.end(), has_failed) ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  return bench::run(bench::read_options(argc, argv));
} catch (const std::exception& error) {
  std::cerr << "streamdsl_bench: " << error.what() << "\n";
  return EXIT_FAILURE;
}
