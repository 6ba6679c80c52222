// The summary of one device: a bar for each workload's ratio to its peer, at the largest size that both ran.
#pragma once

#include <optional>
#include <string>

#include "report/results.hpp"

namespace bench {

/// An SVG document. Empty if the device has no ratios.
std::optional<std::string> ratio_chart(const Results& results, const Place& place);

}  // namespace bench
