// Folds elements onto the places that indices name.
#pragma once

#include <cstdint>

#include "streamdsl/algorithm/sort.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/perform.hpp"
#include "streamdsl/cpu/scatter.hpp"
#include "streamdsl/vulkan/scatter.hpp"

namespace streamdsl {
namespace detail {

// These two each see both operands, and so have the shape of both. All indices out of range become `size`.
struct ScatterIndex {
  constexpr Value<std::uint32_t> operator()(const auto& index, const auto& /*value*/, const auto& size) const {
    return streamdsl::min(cast<std::uint32_t>(to_index(index)), size);
  }
};

struct ScatterValue {
  constexpr auto operator()(const auto& /*index*/, const auto& value) const { return value; }
};

inline namespace STREAMDSL_DETAIL_ISA {

// On a GPU, a stable sort brings each element's values together, in order.
template <Storable T, class Indices, class Values>
void scatter_by_sorting(Indices& indices, Values& values, const OperatorInfo& op, const Region& out) {
  Backend& backend = indices.backend();
  const Axes& shape = indices.launch().extents;
  Window keys = allocate_window(backend, sizeof(std::uint32_t), shape);
  Window items = allocate_window(backend, sizeof(T), shape);
  indices.store(keys.region);
  values.store(items.region);
  keys = reshape("scatter", keys, {1, {shape.product()}});
  items = reshape("scatter", items, keys.region.extents);
  sort_pairs<std::uint32_t, T>(keys, items, floor_log2(out.size()) / 8 + 1);
  vulkan::scatter_sorted(static_cast<vulkan::Runtime&>(backend), keys.buffer, items.buffer, op, out);
}

template <Storable T, Lazy I, class X, class Operator>
void scatter(const Window& out, const I& i, const X& x, const Operator& op) {
  constexpr const char* name = "scatter";
  using Bound = BoundOperator<T, Operator>;
  const Bound bound(name, T{}, op);
  const auto index_of = streamdsl::map(ScatterIndex{}, i, x, static_cast<std::uint32_t>(out.region.size()));
  const auto value_of = streamdsl::map(ScatterValue{}, i, x);
  BoundSource<decltype(index_of)> indices(name, index_of, out.backend());
  BoundSource<decltype(value_of), T> values(name, value_of, out.backend());
  check_apart(name, out.region, indices.launch(), InPlace::refused);
  if (indices.size() > max_extent) {
    fail(ErrorCode::unsupported,
         {"scatter: the shape ", to_text(indices.launch().extents), " has 2^31 or more elements; scatter it in parts"});
  }
  if (indices.size() == 0 || out.region.size() == 0) {
    return;
  }
  if (indices.backend().kind() == BackendKind::cpu) {
    const auto work = [to = out.region](const Launch& places, const Launch& elements, const OperatorInfo& fold) {
      cpu::scatter<T, Bound::code>(places, elements, fold, to);
    };
    cpu::perform(indices.backend(), "scatter", {out.region.address}, work, indices.launch(), values.launch(),
                 bound.info());
  } else {
    scatter_by_sorting<T>(indices, values, bound.info(), out.region);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Does `out[index] = op(out[index], element)` for each element of `x`, in row-major order. `x` may be one host value.
/// Indices out of range are dropped.
template <class Output, detail::Lazy Indices, class X, class Operator>
void scatter(Output&& out, const Indices& indices, const X& x, const Operator& op) {
  static_assert(detail::Lazy<X> || detail::OnHost<X>,
                "streamdsl: sd::scatter takes a stream, an expression or one value");
  if constexpr (detail::check_flat_output<Output>()) {
    using T = detail::ElementOf<Output>;
    if constexpr (detail::Vector<T> && Scalar<X>) {
      detail::scatter<T>(window_of(out), indices, make<T>(x), op);
    } else if constexpr (detail::OnHost<X>) {
      detail::scatter<T>(window_of(out), indices, detail::host_value_as<T>("scatter", x), op);
    } else {
      detail::scatter<T>(window_of(out), indices, x, op);
    }
  }
}

}  // namespace streamdsl
