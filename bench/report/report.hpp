// The results in their three forms: text for the terminal, plots, and one page of HTML.
#pragma once

#include <string>
#include <vector>

#include "report/results.hpp"

namespace bench {

struct Plot {
  std::string file_name;
  std::string svg;
};

/// Ends with the speed table.
std::string text_report(const Results& results);

/// The chart of each device's ratios, then each workload's sweep.
std::vector<Plot> plots_of(const Results& results);

/// It has no scripts, and refers to no other file.
std::string html_report(const Results& results);

}  // namespace bench
