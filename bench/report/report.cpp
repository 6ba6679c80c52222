// Puts the tables and plots together.
#include "report/report.hpp"

#include <algorithm>

#include "report/cost_tables.hpp"
#include "report/format.hpp"
#include "report/ratio_chart.hpp"
#include "report/speed_table.hpp"
#include "report/sweep_plot.hpp"

namespace bench {
namespace {

constexpr std::size_t most_workloads_in_detail = 4;

constexpr const char* page_start = R"(<!DOCTYPE html>
<html lang='en'>
<head>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>streamdsl benchmarks</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 1100px; margin: 2em auto; padding: 0 1em; }
dl { display: grid; grid-template-columns: max-content auto; gap: 0.2em 1.5em; }
dt, thead, .heading { font-weight: bold; }
dd { margin: 0; }
svg { max-width: 100%; height: auto; margin: 0 8px 8px 0; vertical-align: top; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
thead { position: sticky; top: 0; background: Canvas; }
td { padding: 1px 9px; text-align: right; white-space: pre; }
td:first-child, .heading td { text-align: left; }
td.first:not(:first-child) { border-left: 1px solid #8886; }
tbody .heading { background: #8882; }
</style>
</head>
<body>
<h1>streamdsl benchmarks</h1>
)";

std::vector<std::string> remarks_of(const Results& results) {
  std::vector<std::string> remarks = results.notes;
  for (const Outcome& outcome : results.outcomes) {
    if (!outcome.failure.empty()) {
      remarks.push_back("FAILED " + outcome.name() + ": " + outcome.failure);
    } else if (!outcome.reason_skipped.empty()) {
      remarks.push_back("Skipped " + outcome.name() + ": " + outcome.reason_skipped);
    }
  }
  return remarks;
}

void add_plot(std::vector<Plot>& plots, std::string name, const std::optional<std::string>& svg) {
  if (svg) {
    std::replace(name.begin(), name.end(), ':', '-');
    plots.push_back({name + ".svg", *svg});
  }
}

}  // namespace

std::string text_report(const Results& results) {
  std::string text;
  for (const auto& [label, value] : results.machine) {
    text += label + ": " + value + "\n";
  }
  for (const std::string& remark : remarks_of(results)) {
    text += remark + "\n";
  }
  for (const Table& table : cost_tables(results)) {
    text.append("\n").append(as_text(table));
  }
  const Table every_size = speed_table(results, SizesShown::all);
  const Table extremes = speed_table(results, SizesShown::extremes);
  const bool is_short =
      results.workloads().size() <= most_workloads_in_detail || every_size.rows.size() == extremes.rows.size();
  return text + "\n" + as_text(is_short ? every_size : extremes);
}

std::vector<Plot> plots_of(const Results& results) {
  std::vector<Plot> plots;
  for (const DeviceFacts& device : results.devices) {
    add_plot(plots, "ratios-" + device.place.id, ratio_chart(results, device.place));
  }
  for (const std::string& workload : results.workloads()) {
    add_plot(plots, workload, sweep_plot(results, workload));
  }
  return plots;
}

std::string html_report(const Results& results) {
  std::string html = std::string(page_start) + "<dl>\n";
  for (const auto& [label, value] : results.machine) {
    html += "<dt>" + escaped(label) + "</dt><dd>" + escaped(value) + "</dd>\n";
  }
  html += "</dl>\n";
  for (const std::string& remark : remarks_of(results)) {
    html += "<p>" + escaped(remark) + "</p>\n";
  }
  for (const Plot& plot : plots_of(results)) {
    html += plot.svg;
  }
  for (const Table& table : cost_tables(results)) {
    html += as_html(table);
  }
  return html + as_html(speed_table(results, SizesShown::all)) + "</body>\n</html>\n";
}

}  // namespace bench
