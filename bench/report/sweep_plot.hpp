// A workload's rate against its size, with a line for each device and contender.
#pragma once

#include <optional>
#include <string>

#include "report/results.hpp"

namespace bench {

/// An SVG document. Empty unless some line has two sizes.
std::optional<std::string> sweep_plot(const Results& results, const std::string& workload);

}  // namespace bench
