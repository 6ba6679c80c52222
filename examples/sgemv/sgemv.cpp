// BLAS's sgemv as one call: the scaling runs in the kernel that makes the product.
#include "sgemv/sgemv.hpp"

#include <streamdsl/linalg.hpp>

namespace sd = streamdsl;

namespace examples {

void sgemv(float alpha, const sd::View<const float, 2>& a, const sd::Stream<float>& x, float beta,
           sd::Stream<float>& y) {
  const auto scale_and_add = [alpha, beta](auto product, auto old) {
    return alpha * product + sd::select(beta == 0, 0.f, beta * old);
  };
  sd::matmul(y, a, x, scale_and_add, y);
}

}  // namespace examples
