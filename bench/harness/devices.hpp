// What the harness asks of the library, behind a header that does not include it.
#pragma once

#include <exception>
#include <vector>

#include "harness/place.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Places {
  std::vector<Place> included;
  std::vector<Place> left_out;  ///< Software drivers that nobody asked for.
};

/// Also turns off streamdsl's and the drivers' shader caches on disk, which would hide the cost of a first call.
Places find_places(bool with_software);

Trial::Hooks hooks_for(const Place& place);

/// Runs a kernel that no workload has, and returns its time. The first of a process also starts the shader compiler.
double time_first_kernel(const Place& place);

/// Keeps a GPU busy for a second. Under Vulkan, an idle one takes a while to raise its clocks.
void wake_up(const Place& place);

/// Whether the error means that the device lacks a feature or the memory, rather than that something is wrong.
bool is_beyond_the_device(const std::exception& exception);

}  // namespace bench
