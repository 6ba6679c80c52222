// Brook's way to multiply a matrix by a vector: an elementwise product, and a reduction to a smaller stream.
#include "sgemv/sgemv.hpp"

#include <functional>
#include <stdexcept>

namespace sd = streamdsl;

namespace examples {

void sgemv(float alpha, const sd::View<const float, 2>& a, const sd::Stream<float>& x, float beta,
           sd::Stream<float>& y) {
  if (x.extent(0) != a.extent(1) || y.extent(0) != a.extent(0)) {
    throw std::invalid_argument("sgemv: x needs an element for each column of the matrix, and y one for each row");
  }
  // The one row of x stretches over all the matrix's rows. The products are summed as they are made, never stored.
  const auto products = a * x.reshaped(sd::Shape{1, x.size()});
  sd::Stream<float, 2> sums(sd::Shape{y.size(), 1}, sd::uninitialized, a.device());
  sd::reduce_into(sums, products, 0, std::plus<>{});
  y = alpha * sums.flat() + sd::select(beta == 0, 0.f, beta * y);
}

}  // namespace examples
