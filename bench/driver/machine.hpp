// Describes where and how the figures were measured.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/place.hpp"

namespace bench {

/// Labels and values: the time, the machine, the devices and the build.
std::vector<std::pair<std::string, std::string>> describe_machine(std::span<const Place> places);

}  // namespace bench
