// Formats the closing table, one block for each device.
#include "harness/table.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace bench {
namespace {

using Row = std::array<std::string, 9>;

std::string format(const char* pattern, double value) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), pattern, value);
  return text.data();
}

bool was_run(const Outcome& outcome) {
  return !outcome.repetitions.empty() || !outcome.failure.empty() || !outcome.reason_skipped.empty();
}

std::optional<Measurement> median(const Outcome& outcome) {
  if (outcome.repetitions.empty() || !outcome.failure.empty()) {
    return std::nullopt;
  }
  std::vector<Measurement> sorted = outcome.repetitions;
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
  return sorted[sorted.size() / 2];
}

// Ratios are of rates and not of times, so that a peer may be of another size.
double rate(const Measurement& measurement) {
  return std::max({measurement.work.bytes, measurement.work.flops, measurement.work.keys, 1.0}) / measurement.seconds;
}

std::string time_text(const Outcome& outcome) {
  if (const auto measurement = median(outcome)) {
    const double seconds = measurement->seconds;
    return seconds < 1e-3 ? format("%.2f us", seconds * 1e6) : format("%.2f ms", seconds * 1e3);
  }
  if (!outcome.failure.empty()) {
    return "FAILED";
  }
  return was_run(outcome) ? "skipped" : "";
}

std::string rate_text(const Outcome& outcome) {
  const auto measurement = median(outcome);
  if (measurement && measurement->work.keys > 0) {
    return format("%.3f Gkeys/s", rate(*measurement) / 1e9);
  }
  if (!measurement || (measurement->work.bytes == 0 && measurement->work.flops == 0)) {
    return "";
  }
  return format(measurement->work.bytes > 0 ? "%.1f GB/s" : "%.1f GFLOP/s", rate(*measurement) / 1e9);
}

std::string target_text(double ratio, double target) {
  return target > 0 ? format(ratio >= target ? "%.2f met" : "%.2f MISSED", target) : "";
}

std::string scratch_text(const std::optional<Measurement>& ours, const std::optional<Measurement>& peer) {
  if (!ours || !ours->scratch_per_element) {
    return "";
  }
  const bool has_both = peer && peer->scratch_per_element;
  return format("  scratch %.3f B/element", *ours->scratch_per_element) +
         (has_both ? format(", peer %.3f", *peer->scratch_per_element) : "");
}

Row row_of(const Comparison& comparison, const Outcome& peer) {
  const Outcome& ours = comparison.ours;
  const auto our_median = median(ours);
  const auto peer_median = median(peer);
  const bool comparable = our_median && peer_median;
  const double ratio = comparable ? rate(*our_median) / rate(*peer_median) : 0;
  return {ours.contender->workload,
          time_text(ours),
          rate_text(ours),
          peer.contender != nullptr ? peer.contender->name : "",
          time_text(peer),
          rate_text(peer),
          comparable ? format("%.2f", ratio) : "",
          comparable ? target_text(ratio, peer.contender->target.on(comparison.place)) : "",
          scratch_text(our_median, peer_median)};
}

std::vector<Row> rows_of(const Comparison& comparison) {
  std::vector<Row> rows;
  for (const Outcome& peer : comparison.peers) {
    if (was_run(peer)) {
      rows.push_back(row_of(comparison, peer));
    }
  }
  if (rows.empty() && was_run(comparison.ours)) {
    rows.push_back(row_of(comparison, {}));
  }
  return rows;
}

void print_row(std::FILE* output, const Row& row) {
  std::fprintf(output, "%-23s %10s %15s   %-19s %10s %15s %6s  %s%s\n", row[0].c_str(), row[1].c_str(), row[2].c_str(),
               row[3].c_str(), row[4].c_str(), row[5].c_str(), row[6].c_str(), row[7].c_str(), row[8].c_str());
}

}  // namespace

void print_table(std::FILE* output, const std::deque<Comparison>& comparisons) {
  std::string current_device;
  for (const Comparison& comparison : comparisons) {
    for (const Row& row : rows_of(comparison)) {
      if (current_device != comparison.place.id) {
        current_device = comparison.place.id;
        std::fprintf(output, "\n%s (%s)\n", current_device.c_str(), comparison.place.name.c_str());
        print_row(output, {"workload", "streamdsl", "rate", "peer", "time", "rate", "ratio", "target"});
      }
      print_row(output, row);
    }
  }
}

}  // namespace bench
