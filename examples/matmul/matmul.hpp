// The product of two matrices.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// c = a * b, for any sizes that agree. All three may be parts of larger matrices.
void matmul(const streamdsl::View<const float, 2>& a, const streamdsl::View<const float, 2>& b,
            const streamdsl::View<float, 2>& c);

}  // namespace examples
