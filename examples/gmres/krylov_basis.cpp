// Classical Gram-Schmidt, done twice. It is as accurate as the modified kind, and finds all of a pass's dot products in
// one reduction, whose results stay on the device.
#include "gmres/krylov_basis.hpp"

#include <cmath>
#include <functional>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int passes = 2;

constexpr auto add_rows = sd::kernel([](sd::Instance it, sd::Uniform<double> scale, sd::Gather<double> weights,
                                        sd::Gather<double, 2> rows, sd::InOut<double> vector) {
  auto total = it.var(0.0);
  for (auto row : it.range(rows.extent(0))) {
    total += weights[row] * rows(row, it.index(0));
  }
  vector += scale * total;
});

}  // namespace

KrylovBasis::KrylovBasis(int vectors, std::int64_t length, const sd::Device& device)
    : vectors_(sd::Shape{vectors, length}, device), weights_(sd::Shape{vectors, passes}, device) {}

sd::View<const double, 2> KrylovBasis::first(std::int64_t count) const {
  return vectors_.domain({0, 0}, {count, vectors_.extent(1)});
}

std::vector<double> KrylovBasis::orthonormalize(int index) {
  const auto earlier = first(index);
  const auto newest = vectors_.domain({index, 0}, {index + 1, vectors_.extent(1)});
  for (int pass = 0; pass < passes; ++pass) {
    // The newest row stretches over the earlier ones, and each row of products is summed.
    const auto dots = weights_.domain({0, pass}, {index, pass + 1});
    sd::reduce_into(dots, earlier * newest, 0, std::plus<>{});
    add_rows(-1.0, dots.slice(1, 0), earlier, newest.flat());
  }
  const auto square = weights_.domain({index, 0}, {index + 1, 1});
  sd::reduce_into(square, newest * newest, 0, std::plus<>{});
  newest.assign(newest * sd::select(square > 0, sd::rsqrt(square), 0.0));

  const std::vector<double> found = weights_.to_vector();
  std::vector<double> weights;
  for (std::size_t row = 0; row < static_cast<std::size_t>(index); ++row) {
    weights.push_back(found[passes * row] + found[passes * row + 1]);
  }
  weights.push_back(std::sqrt(found[passes * weights.size()]));
  return weights;
}

void KrylovBasis::combine(const std::vector<double>& weights, sd::Stream<double>& out) const {
  const sd::Stream<double> on_device(weights, out.device());
  out.fill(0);
  add_rows(1.0, on_device, first(on_device.extent(0)), out);
}

}  // namespace examples
