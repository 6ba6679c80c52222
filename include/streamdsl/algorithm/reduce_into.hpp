// Folds an expression into a smaller stream, without leaving the device.
#pragma once

#include <cstdint>
#include <utility>

#include "streamdsl/algorithm/operator.hpp"
#include "streamdsl/algorithm/output.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/fold_axis.hpp"
#include "streamdsl/cpu/perform.hpp"
#include "streamdsl/cpu/reduce.hpp"
#include "streamdsl/vulkan/fold_axis.hpp"
#include "streamdsl/vulkan/reduce.hpp"

namespace streamdsl {
namespace detail {

STREAMDSL_DETAIL_COLD inline void check_blocks(const Axes& out, const Axes& in) {
  bool divides = out.rank == in.rank;
  for (int axis = 0; divides && axis < out.rank; ++axis) {
    divides = (out[axis] == 0 ? in[axis] : in[axis] % out[axis]) == 0;
  }
  if (!divides && out.product() != 1) {
    refuse_shapes("reduce_into", out, in,
                  "give the output the same rank and extents that divide the input's, or a single element");
  }
}

// It is a template so that only files which use it compile the saved work.
template <class = void>
STREAMDSL_DETAIL_COLD void reduce_to_one(Backend& backend, const Launch& source, const OperatorInfo& op,
                                         std::uint64_t out) {
  if (backend.kind() == BackendKind::cpu) {
    const auto work = [out](const Launch& from, const OperatorInfo& fold) {
      cpu::Reducer(from, fold).reduce(host_pointer<void>(out));
    };
    cpu::perform(backend, "reduce", {out}, work, source, op);
  } else {
    vulkan::Reducer(static_cast<vulkan::Runtime&>(backend), op).reduce_on_device(source, out);
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// Folding the last axis first keeps each block in row-major order. Some extent of `out` is below the source's.
template <Storable T, int N, const ir::Program* Code>
void reduce_blocks(Launch source, const OperatorInfo& op, const Window& out) {
  Backend& backend = *out.backend();
  auto* const runtime = backend.kind() == BackendKind::cpu ? nullptr : static_cast<vulkan::Runtime*>(&backend);
  Window partials;
  Region arguments[2];
  for (int axis = N - 1; axis >= 0; --axis) {
    while (source.extents[axis] != out.region.extents[axis]) {
      const std::int64_t factor = source.extents[axis] / out.region.extents[axis];
      const AxisFold fold = runtime == nullptr ? cpu::plan_fold(source.extents, axis, factor)
                                               : vulkan::AxisFolder(*runtime, op).plan(source.extents, axis, factor);
      const Axes extents = fold.result(source.extents);
      Window folded = extents == out.region.extents ? out : allocate_window(backend, sizeof(T), extents);
      if (runtime == nullptr) {
        const auto work = [fold, to = folded.region.address](const Launch& from, const OperatorInfo& combine) {
          cpu::fold_axis<T, Code>(from, combine, fold, to);
        };
        cpu::perform(backend, "fold_axis", {folded.region.address}, work, source, op);
      } else {
        vulkan::AxisFolder(*runtime, op).fold(source, fold, folded.region.address);
      }
      partials = std::move(folded);
      arguments[1] = partials.region;
      source = {&expression_kernel<T, N, StreamLeaf<T, N>>, source.begin, extents, arguments};
    }
  }
}

template <Storable T, int N, Lazy X, class Identity, class Operator>
void reduce_into(const Window& out, const X& x, const Identity& identity, const Operator& op) {
  constexpr const char* name = "reduce_into";
  using Bound = BoundOperator<T, Operator>;
  const Bound bound(name, identity, op);
  BoundSource<X, T> source(name, x, out.backend());
  check_blocks(out.region.extents, source.launch().extents);
  check_apart(name, out.region, source.launch(), InPlace::allowed);
  if (source.size() == 0) {
    assign_to<T, N>(name, out, bound.identity());
  } else if (source.launch().extents == out.region.extents) {
    source.store(out.region);
  } else if (out.region.size() == 1) {
    reduce_to_one(source.backend(), source.launch(), bound.info(), out.region.address);
  } else if constexpr (rank_of<X> == N) {
    const DenseOutput<T, N> dense(out);
    reduce_blocks<T, N, Bound::code>(source.launch(), bound.info(), dense.window());
    dense.finish();
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Sets each element of `out` to the fold of one block of `x`, in row-major order. The ranks are equal, and the
/// extents of `out` divide those of `x`; or else `out` has one element, which takes the total.
template <class Output, detail::Lazy X, class Identity = detail::ElementOf<Output>, class Operator>
void reduce_into(Output&& out, const X& x, const Identity& identity, const Operator& op) {
  if constexpr (detail::check_output<Output>()) {
    detail::reduce_into<detail::ElementOf<Output>, detail::rank_of<Output>>(window_of(out), x, identity, op);
  }
}

}  // namespace streamdsl
