// An orthonormal basis on the device. Its vectors are the rows of one matrix.
#pragma once

#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace examples {

class KrylovBasis {
 public:
  KrylovBasis(int vectors, std::int64_t length, const streamdsl::Device& device);

  streamdsl::View<double> operator[](int index) { return vectors_.row(index); }

  /// Makes this vector orthonormal to the earlier ones, and returns what it was as a combination of them and its new
  /// self. It waits for the device once.
  std::vector<double> orthonormalize(int index);

  /// Sets `out` to a combination of the first vectors.
  void combine(const std::vector<double>& weights, streamdsl::Stream<double>& out) const;

 private:
  [[nodiscard]] streamdsl::View<const double, 2> first(std::int64_t count) const;

  streamdsl::Stream<double, 2> vectors_;
  streamdsl::Stream<double, 2> weights_;  // A row for each pass of Gram-Schmidt.
};

}  // namespace examples
