// The one size at which the algorithms are compared.
#pragma once

#include <cstddef>

#include "harness/trial.hpp"

namespace bench {

inline std::size_t algorithm_size(const Trial& trial) {
  return trial.size({.gpu = 1 << 28, .cpu = 1 << 24, .software = 1 << 18});
}

}  // namespace bench
