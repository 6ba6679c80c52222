// The closing table, which sets the devices side by side, and on each the library beside its peer.
#pragma once

#include "report/results.hpp"
#include "report/table.hpp"

namespace bench {

/// The extremes are a workload's smallest size, each device's largest, and any that failed.
enum class SizesShown { all, extremes };

Table speed_table(const Results& results, SizesShown shown);

}  // namespace bench
