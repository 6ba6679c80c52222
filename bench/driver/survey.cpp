// Surveys a device with the suite's own workloads.
#include "driver/survey.hpp"

#include <algorithm>
#include <set>

#include "harness/devices.hpp"

namespace bench {
namespace {

std::optional<double> first_call_seconds(const Contender& workload, const Place& place) {
  const std::size_t smallest = sizes_of(workload.sweep, SizeChoice::small, place, {}).front();
  Job job = job_for(workload, place, smallest, SizeChoice::small);
  return perform(job) ? job.outcome.repetitions.front().first_call_seconds : std::nullopt;
}

// A job that goes wrong joins the results, so that it is reported like any other.
std::optional<Measurement> find_or_perform(Job job, Results& results) {
  const Outcome& wanted = job.outcome;
  if (const Outcome* known = results.find(wanted.workload, wanted.device, wanted.contender, wanted.size)) {
    return known->median();
  }
  if (!perform(job)) {
    results.outcomes.push_back(job.outcome);
  }
  return job.outcome.median();
}

Curve seconds_by_bytes(const std::string& name, const Place& place, SizeChoice choice, Results& results) {
  Curve curve;
  if (const Contender* workload = workload_named(name)) {
    for (const std::size_t size : sizes_of(workload->sweep, choice, place, {})) {
      if (const auto measurement = find_or_perform(job_for(*workload, place, size, choice), results)) {
        curve[measurement->work.bytes] = measurement->seconds;
      }
    }
  }
  return curve;
}

}  // namespace

void measure_first_calls(DeviceFacts& device, std::span<const Job> jobs) {
  device.first_kernel_seconds = time_first_kernel(device.place);
  std::set<const Contender*> seen;
  for (const Job& job : jobs) {
    const bool is_ours_here = job.place.id == device.place.id && job.contender->name == library_name;
    // The slow workloads open devices of their own.
    if (is_ours_here && !job.contender->sweep.slow && seen.insert(job.contender).second) {
      if (const auto seconds = first_call_seconds(*job.contender, device.place)) {
        device.first_call_seconds[job.outcome.workload] = *seconds;
      }
    }
  }
}

void measure_bandwidths(DeviceFacts& device, Results& results, SizeChoice choice) {
  for (const auto& [byte_count, seconds] : seconds_by_bytes("copy", device.place, SizeChoice::full, results)) {
    device.copy_bytes_per_second = byte_count / seconds;
  }
  if (device.place.kind != PlaceKind::cpu) {
    const SizeChoice sizes = choice == SizeChoice::small ? SizeChoice::small : SizeChoice::sweep;
    device.upload = seconds_by_bytes("upload", device.place, sizes, results);
    device.download = seconds_by_bytes("download", device.place, sizes, results);
  }
}

}  // namespace bench
