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

template <Lazy X>
constexpr void require_flat_source() {
  static_assert(rank_of<X> == 1, "streamdsl: this algorithm takes streams of rank 1; use flat(), or row(i)");
}

inline void check_same_length(const char* name, const Axes& out, const Axes& in) {
  if (in != out) {
    refuse_shapes(name, out, in, "give both the same length");
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// The source has elements. `in_place` is what check_apart returned.
template <Storable T, class Operator>
void run_scan(const Window& out, const Launch& source, const BoundOperator<T, Operator>& bound, bool inclusive,
              bool in_place) {
  Backend& backend = *out.backend();
  const DenseOutput<T> dense(out);
  const OperatorInfo info = bound.info();
  if (backend.kind() == BackendKind::cpu) {
    const auto work = [first = bound.identity(), inclusive, to = dense.address()](const Launch& from,
                                                                                  const OperatorInfo& fold) {
      cpu::scan<T, BoundOperator<T, Operator>::code>(from, fold, first, inclusive, to);
    };
    cpu::perform(backend, "scan", {dense.address()}, work, source, info);
  } else {
    vulkan::Scanner(static_cast<vulkan::Runtime&>(backend), info)
        .scan({&source, 0, source.extents[0], dense.address(), inclusive, in_place && !dense.stands_in()});
  }
  dense.finish();
}

template <Storable T, Lazy X, class Identity, class Operator>
void scan(const char* name, const Window& out, const X& x, const Identity& identity, const Operator& op,
          bool inclusive) {
  require_flat_source<X>();
  const BoundOperator<T, Operator> bound(name, identity, op);
  BoundSource<X, T> source(name, x, out.backend());
  check_same_length(name, out.region.extents, source.launch().extents);
  if (source.size() != 0) {
    const bool in_place = check_apart(name, out.region, source.launch(), InPlace::allowed);
    run_scan(out, source.launch(), bound, inclusive, in_place);
  }
}

// The scans are objects, since std::plus would otherwise lead an unqualified call to those of <numeric>.
template <bool Inclusive>
struct Scan {
  template <class Output, Lazy X, class Identity = ElementOf<Output>, class Operator>
  void operator()(Output&& out, const X& x, const Identity& identity, const Operator& op) const {
    constexpr const char* name = Inclusive ? "inclusive_scan" : "exclusive_scan";
    if constexpr (Split<Output>) {
      Collective<X>::scan(name, out, x, identity, op, Inclusive);
    } else if constexpr (check_flat_output<Output>()) {
      scan<ElementOf<Output>>(name, window_of(out), x, identity, op, Inclusive);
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
