// Looks things up in the results.
#include "report/results.hpp"

#include <algorithm>

namespace bench {
namespace {

void add_if_new(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    names.push_back(name);
  }
}

}  // namespace

std::string Outcome::name() const {
  return workload + "/" + device + "/" + contender + "/" + std::to_string(size);
}

std::optional<Measurement> Outcome::median() const {
  if (repetitions.empty() || !failure.empty()) {
    return std::nullopt;
  }
  std::vector<Measurement> sorted = repetitions;
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
  Measurement middle = sorted[sorted.size() / 2];
  middle.seconds = (middle.seconds + sorted[(sorted.size() - 1) / 2].seconds) / 2;
  return middle;
}

std::optional<double> DeviceFacts::transfer_seconds(const Work& work) const {
  if (!work.traffic || upload.empty() || download.empty()) {
    return std::nullopt;
  }
  return seconds_at(upload, work.traffic->uploaded) + seconds_at(download, work.traffic->downloaded);
}

std::vector<std::string> Results::workloads() const {
  std::vector<std::string> names;
  for (const Outcome& outcome : outcomes) {
    add_if_new(names, outcome.workload);
  }
  return names;
}

std::vector<std::string> Results::peers(std::string_view workload, std::string_view device) const {
  std::vector<std::string> names;
  for (const Outcome& outcome : outcomes) {
    if (outcome.workload == workload && outcome.device == device && outcome.contender != library_name) {
      add_if_new(names, outcome.contender);
    }
  }
  return names;
}

const Outcome* Results::find(std::string_view workload, std::string_view device, std::string_view contender,
                             std::size_t size) const {
  const auto found = std::find_if(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
    return outcome.size == size && outcome.workload == workload && outcome.device == device &&
           outcome.contender == contender;
  });
  return found == outcomes.end() ? nullptr : &*found;
}

Series Results::series(std::string_view workload, std::string_view device, std::string_view contender) const {
  Series found;
  for (const Outcome& outcome : outcomes) {
    if (outcome.workload == workload && outcome.device == device && outcome.contender == contender) {
      if (const auto median = outcome.median()) {
        found[outcome.size] = *median;
      }
    }
  }
  return found;
}

double rate_of(const Measurement& measurement) {
  const Work& work = measurement.work;
  for (const double count : {work.flops, work.keys, work.bytes}) {
    if (count > 0) {
      return count / measurement.seconds;
    }
  }
  return 1 / measurement.seconds;
}

std::string rate_unit(const Work& work) {
  if (work.flops > 0) {
    return "GFLOP/s";
  }
  if (work.keys > 0) {
    return "Gkeys/s";
  }
  return work.bytes > 0 ? "GB/s" : "";
}

double ratio_of(const Measurement& ours, const Measurement& peer) {
  return rate_of(ours) / rate_of(peer);
}

Series with_transfers(const Series& series, const DeviceFacts& device) {
  Series slowed;
  for (const auto& [size, measurement] : series) {
    if (const auto seconds = device.transfer_seconds(measurement.work)) {
      slowed[size] = {measurement.work, measurement.seconds + *seconds};
    }
  }
  return slowed;
}

Curve curve_of(const Series& series) {
  Curve curve;
  for (const auto& [size, measurement] : series) {
    curve[static_cast<double>(size)] = measurement.seconds;
  }
  return curve;
}

}  // namespace bench
