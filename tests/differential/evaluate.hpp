// Runs a tree on the host, one instance at a time, as the contract describes. It uses nothing of the library.
#pragma once

#include "differential/arguments.hpp"

namespace differential {

/// The arguments as the kernel must leave them.
Arguments evaluate(const Tree& tree, Arguments arguments);

}  // namespace differential
