// Decides what runs: each contender of each workload, on each device, at each size, if the filter takes its name.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "driver/options.hpp"
#include "harness/registry.hpp"
#include "report/results.hpp"

namespace bench {

struct Job {
  const Contender* contender;
  Place place;
  Effort effort;
  Outcome outcome;
};

/// Throws if a workload is registered amiss, or if the filter is malformed.
std::vector<Job> plan_jobs(const Options& options, std::span<const Place> places, const std::string& filter);

/// The library's side of a workload at one size, whatever the filter says.
Job job_for(const Contender& workload, const Place& place, std::size_t size, SizeChoice choice);

/// Null if there is none.
const Contender* workload_named(const std::string& name);

/// Runs the job once, and adds its measurement or its error to the outcome. Returns whether it succeeded.
bool perform(Job& job);

}  // namespace bench
