// Classical Gram-Schmidt, done twice. It is as accurate as the modified kind, and finds all of a pass's dot products in
// one matmul, whose results stay on the device.
#include "gmres/krylov_basis.hpp"

#include <cmath>

#include <streamdsl/linalg.hpp>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int passes = 2;

}  // namespace

KrylovBasis::KrylovBasis(int vectors, std::int64_t length, const sd::Device& device)
    : vectors_(sd::Shape{vectors, length}, device), weights_(sd::Shape{passes, vectors}, device) {}

sd::View<const double, 2> KrylovBasis::first(std::int64_t count) const {
  return vectors_.domain({0, 0}, {count, vectors_.extent(1)});
}

std::vector<double> KrylovBasis::orthonormalize(int index) {
  const auto earlier = first(index);
  const auto newest = vectors_.row(index);
  const auto take_away = [](auto projection, auto old) { return old - projection; };
  for (int pass = 0; pass < passes; ++pass) {
    const auto dots = weights_.row(pass).domain(0, index);
    sd::matmul(dots, earlier, newest);
    sd::matmul(newest, dots, earlier, take_away, newest);
  }
  const auto square = weights_.row(0).domain(index, index + 1);
  sd::matmul(square, newest, newest);
  newest.assign(newest * sd::select(square > 0, sd::rsqrt(square), 0.0));

  const std::vector<double> found = weights_.to_vector();
  const std::size_t second_pass = found.size() / passes;
  std::vector<double> weights;
  for (std::size_t row = 0; row < static_cast<std::size_t>(index); ++row) {
    weights.push_back(found[row] + found[second_pass + row]);
  }
  weights.push_back(std::sqrt(found[weights.size()]));
  return weights;
}

void KrylovBasis::combine(const std::vector<double>& weights, sd::Stream<double>& out) const {
  const sd::Stream<double> on_device(weights, out.device());
  sd::matmul(out, on_device, first(on_device.extent(0)));
}

}  // namespace examples
