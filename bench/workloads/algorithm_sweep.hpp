// The sizes at which the algorithms are compared.
#pragma once

#include "harness/sweep.hpp"

namespace bench {

constexpr Sweep algorithm_sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 24, .software = 1 << 18}};

}  // namespace bench
