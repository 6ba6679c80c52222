// Fills in the tables of first calls, transfers, crossovers and scratch memory.
#include "report/cost_tables.hpp"

#include "report/format.hpp"

namespace bench {
namespace {

std::string crossover_cell(const Series& on_cpu, const Series& on_device) {
  const auto crossover = find_crossover(curve_of(on_cpu), curve_of(on_device));
  if (!crossover) {
    return "-";
  }
  if (crossover->kind == Crossover::Kind::between) {
    return "near " + rough_size_text(crossover->size);
  }
  const std::string size = size_text(static_cast<std::size_t>(crossover->size));
  return (crossover->kind == Crossover::Kind::always ? "already at " : "not by ") + size;
}

std::string first_call_cell(const DeviceFacts& device, const std::string& workload) {
  const auto found = device.first_call_seconds.find(workload);
  return found == device.first_call_seconds.end() ? "-" : time_text(found->second);
}

std::string transfer_cell(const Curve& curve, double byte_count) {
  return curve.empty() || byte_count == 0 ? "-" : time_text(seconds_at(curve, byte_count));
}

Cells cost_cells(const Results& results, const DeviceFacts& device, const std::string& workload, const Series& series) {
  const auto& [size, largest] = *series.rbegin();
  const Traffic traffic = largest.work.traffic.value_or(Traffic{});
  // A workload that is itself a transfer or a launch states no traffic, and there is no race to win.
  const Series on_cpu = largest.work.traffic ? results.series(workload, "cpu") : Series{};
  return {workload,
          first_call_cell(device, workload),
          size_text(size),
          time_text(largest.seconds),
          transfer_cell(device.upload, traffic.uploaded),
          transfer_cell(device.download, traffic.downloaded),
          crossover_cell(on_cpu, series),
          crossover_cell(on_cpu, with_transfers(series, device))};
}

Table device_table(const Results& results, const DeviceFacts& device) {
  Table table{.title = "First calls, transfers and crossovers on " + device.place.id};
  table.groups = {{"", {"workload"}},
                  {"", {"first call"}},
                  {"at the largest size", {"elements", "call", "upload", "download"}},
                  {"overtakes the CPU, in elements", {"without transfers", "with transfers"}}};
  table.legend = {
      "A first call compiles shaders. None is shown where they were all compiled already, or none is needed.",
      "A crossover needs two sizes that ran both here and on the CPU."};
  if (device.first_kernel_seconds) {
    table.legend.push_back("Before these, a tiny kernel took " + time_text(*device.first_kernel_seconds) +
                           " to start the compilers and run.");
  }
  for (const std::string& workload : results.workloads()) {
    const Series series = results.series(workload, device.place.id);
    if (!series.empty()) {
      table.rows.push_back({cost_cells(results, device, workload, series)});
    }
  }
  return table;
}

Table scratch_table(const Results& results) {
  Table table{.title = "Scratch memory", .groups = {{"", {"benchmark"}}, {"", {"time", "bytes for each element"}}}};
  for (const Outcome& outcome : results.outcomes) {
    const auto median = outcome.median();
    if (median && median->scratch_per_element) {
      table.rows.push_back(
          {{outcome.name(), time_text(median->seconds), with_decimals(*median->scratch_per_element, 3)}});
    }
  }
  return table;
}

}  // namespace

std::vector<Table> cost_tables(const Results& results) {
  std::vector<Table> tables;
  for (const DeviceFacts& device : results.devices) {
    if (device.place.kind != PlaceKind::cpu) {
      tables.push_back(device_table(results, device));
    }
  }
  tables.push_back(scratch_table(results));
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace bench
