// Running folds.
#pragma once

#include "streamdsl/algorithm/operator.hpp"
#include "streamdsl/algorithm/output.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/perform.hpp"
#include "streamdsl/cpu/scan.hpp"
#include "streamdsl/vulkan/scan.hpp"

namespace streamdsl {
namespace detail {
inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, Lazy X, class Identity, class Operator>
void scan(const char* name, const Window& out, const X& x, const Identity& identity, const Operator& op,
          bool inclusive) {
  static_assert(rank_of<X> == 1, "streamdsl: this algorithm takes streams of rank 1; use flat(), or row(i)");
  using Bound = BoundOperator<T, Operator>;
  const Bound bound(name, identity, op);
  BoundSource<X, T> source(name, x, out.backend());
  if (source.launch().extents != out.region.extents) {
    refuse_shapes(name, out.region.extents, source.launch().extents, "give both the same length");
  }
  if (source.size() == 0) {
    return;
  }
  const bool in_place = check_apart(name, out.region, source.launch(), InPlace::allowed);
  const DenseOutput<T> dense(out);
  const OperatorInfo info = bound.info();
  if (source.backend().kind() == BackendKind::cpu) {
    const auto work = [first = bound.identity(), inclusive, to = dense.address()](const Launch& from,
                                                                                  const OperatorInfo& fold) {
      cpu::scan<T, Bound::code>(from, fold, first, inclusive, to);
    };
    cpu::perform(source.backend(), "scan", {dense.address()}, work, source.launch(), info);
  } else {
    vulkan::Scanner(static_cast<vulkan::Runtime&>(source.backend()), info)
        .scan({&source.launch(), 0, source.size(), dense.address(), inclusive, in_place && !dense.stands_in()});
  }
  dense.finish();
}

// The scans are objects, since std::plus would otherwise lead an unqualified call to those of <numeric>.
template <bool Inclusive>
struct Scan {
  template <class Output, Lazy X, class Identity = ElementOf<Output>, class Operator>
  void operator()(Output&& out, const X& x, const Identity& identity, const Operator& op) const {
    if constexpr (check_flat_output<Output>()) {
      scan<ElementOf<Output>>(Inclusive ? "inclusive_scan" : "exclusive_scan", window_of(out), x, identity, op,
                              Inclusive);
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// `inclusive_scan(out, x, identity, op)` sets element i of `out` to the fold of the identity and elements 0 to i. `op`
/// must be associative, and need not commute. `out` may be a stream that `x` reads.
constexpr detail::Scan<true> inclusive_scan;

/// Likewise, but element i itself is left out, so `out` starts with the identity.
constexpr detail::Scan<false> exclusive_scan;

}  // namespace streamdsl
