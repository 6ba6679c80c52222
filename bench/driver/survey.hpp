// Measures what the tables need to know of a device, whichever benchmarks the filter has chosen.
#pragma once

#include <span>

#include "driver/plan.hpp"
#include "report/results.hpp"

namespace bench {

/// Runs each chosen workload once, at its smallest size. It must come before the jobs, since a peer may use the
/// library's kernels too.
void measure_first_calls(DeviceFacts& device, std::span<const Job> jobs);

/// Adds the copy bandwidth and the times of transfers. It runs only the sizes that the results lack.
void measure_bandwidths(DeviceFacts& device, Results& results, SizeChoice choice);

}  // namespace bench
