// The costs that the speed table leaves out.
#pragma once

#include <vector>

#include "report/results.hpp"
#include "report/table.hpp"

namespace bench {

/// For each Vulkan device, its first calls, transfers and crossovers. Then scratch memory, if any was measured.
std::vector<Table> cost_tables(const Results& results);

}  // namespace bench
