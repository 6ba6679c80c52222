// Binds the input of an algorithm, which its primitives evaluate as they go.
#pragma once

#include <cstdint>

#include "streamdsl/expr/evaluate.hpp"

namespace streamdsl::detail {
inline namespace STREAMDSL_DETAIL_ISA {

// The elements of X, converted to T.
template <Lazy X, Storable T = ElementOf<X>>
class BoundSource {
  using Root = NodeOf<X>;

 public:
  BoundSource(const char* name, const X& x) : root_(to_node(x)), call_(name) {
    Axes shape;
    call_.skip();
    root_.bind(call_, shape);
    launch_ = call_.prepare(expression_kernel<T, rank_of<X>, Root>, Axes::filled(shape.rank, 0), shape);
  }

  [[nodiscard]] Call& call() { return call_; }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] std::int64_t size() const { return launch_.extents.product(); }

 private:
  Root root_;
  CallOf<1 + Root::parameter_count> call_;
  Launch launch_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
