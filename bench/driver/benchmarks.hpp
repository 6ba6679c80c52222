// Runs the jobs as Google Benchmarks, named WORKLOAD/DEVICE/CONTENDER/SIZE.
#pragma once

#include <span>

#include "driver/options.hpp"
#include "driver/plan.hpp"
#include "driver/progress.hpp"
#include "report/results.hpp"

namespace bench {

/// Fills in the jobs' outcomes, or with --benchmark_list_tests prints their names. `known` supplies the machine's
/// description and the first calls, for Google Benchmark's output.
void run_benchmarks(std::span<Job> jobs, const Options& options, const Results& known, Progress& progress);

}  // namespace bench
