// The product of a matrix and a vector.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// y = alpha * a * x + beta * y. As in BLAS, a beta of 0 ignores what y held, even NaN.
void sgemv(float alpha, const streamdsl::View<const float, 2>& a, const streamdsl::Stream<float>& x, float beta,
           streamdsl::Stream<float>& y);

}  // namespace examples
