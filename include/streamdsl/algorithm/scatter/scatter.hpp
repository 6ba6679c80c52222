// Folds elements onto the places that indices name.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/scatter/loops.hpp"
#include "streamdsl/algorithm/sort/sort.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/lang/zip.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// Evaluates a source into new memory, on one axis.
Window store_flat(Runtime& runtime, const Launch& source);
// The indices are uint32. Both buffers are used up, as the levels take turns with them.
void scatter_sorted(Runtime& runtime, std::shared_ptr<Buffer> indices, std::shared_ptr<Buffer> values,
                    const OperatorInfo& op, const Region& out);
bool has_atomics(const Runtime& runtime, const Accumulation& how);
void accumulate(Runtime& runtime, const Launch& entries, const Accumulation& how, const Region& out);
}  // namespace vulkan

// These two each see both operands, and so have the shape of both. All indices out of range become `size`.
struct ScatterIndex {
  constexpr Value<std::uint32_t> operator()(const auto& index, const auto& /*value*/, const auto& size) const {
    return streamdsl::min(cast<std::uint32_t>(to_index(index)), size);
  }
};

// It is also the operator by which the last value wins.
struct ScatterValue {
  constexpr auto operator()(const auto& /*index*/, const auto& value) const { return value; }
};

template <Storable Total>
struct ScatterEntry {
  constexpr auto operator()(const auto& index, const auto& value, const auto& size) const {
    return zip(ScatterIndex{}(index, value, size), Value<Total>(read_as<Total>(value)));
  }
};

template <class X, class T>
concept StreamOf = std::same_as<NodeOf<X>, StreamLeaf<T, rank_of<X>>>;

inline namespace STREAMDSL_DETAIL_ISA {

// A stable sort brings each element's values together, in order.
template <Storable T>
void scatter_on_gpu(vulkan::Runtime& runtime, const Launch& indices, const Launch& values, const OperatorInfo& op,
                    const Written& out) {
  const Window keys = vulkan::store_flat(runtime, indices);
  const Window items = vulkan::store_flat(runtime, values);
  sort_pairs<std::uint32_t, T>(keys, items, floor_log2(out.region.size()) / 8 + 1);
  vulkan::scatter_sorted(runtime, keys.buffer, items.buffer, op, out.region);
}

// `entries` is a source of each index together with its value.
template <Storable T>
void scatter_freely_on_gpu(vulkan::Runtime& runtime, const Launch& indices, const Launch& values,
                           const OperatorInfo& op, const Written& out, const Launch& entries, Accumulation how) {
  if constexpr (std::integral<Stored<fields_of<T>[0].type>> && size_of(fields_of<T>[0].type) == 4) {
    vulkan::accumulate(runtime, entries, how, out.region);
  } else if (vulkan::has_atomics(runtime, how)) {
    vulkan::accumulate(runtime, entries, how, out.region);
  } else {
    scatter_on_gpu<T>(runtime, indices, values, op, out);
  }
}

// The values convert to Total, in which the operator works.
template <Storable T, Storable Total, bool MayRound, Lazy I, class X, class Operator>
void scatter(const Window& out, const I& i, const X& x, const Operator& op) {
  constexpr const char* name = "scatter";
  using Bound = BoundOperator<Total, Operator>;
  const Bound bound(name, NoInit{}, op);
  const auto places = static_cast<std::uint32_t>(out.region.size());
  const auto index_of = streamdsl::map(ScatterIndex{}, i, x, places);
  const auto value_of = streamdsl::map(ScatterValue{}, i, x);
  BoundSource<decltype(index_of)> indices(name, index_of, out.backend());
  BoundSource<decltype(value_of), Total> values(name, value_of, out.backend());
  require_storage(name, out);
  indices.check_overlaps(out.region, InPlace::refused);
  if (indices.size() > max_extent) {
    fail(ErrorCode::unsupported,
         {"scatter: the shape ", to_text(indices.launch().extents), " has 2^31 or more elements; scatter it in parts"});
  }
  if (indices.size() == 0 || out.region.size() == 0) {
    return;
  }
  constexpr cpu::ScatterStreams streams{StreamOf<I, std::int32_t> || StreamOf<I, std::uint32_t>, StreamOf<X, Total>};
  const auto fold = [&](const Window& totals) {
    if constexpr (constexpr Accumulation how = accumulation_of<Total>(*Bound::code, MayRound); how.fields != 0) {
      const auto entry_of = streamdsl::map(ScatterEntry<Total>{}, i, x, places);
      const BoundSource<decltype(entry_of)> entries(name, entry_of, out.backend());
      indices.backend().run({name, cpu::scatter_freely<Total, Bound::code, streams>,
                             STREAMDSL_DETAIL_GPU_METHOD(scatter_freely_on_gpu<Total>), indices.launch(),
                             values.launch(), bound.info(), Written(totals, Use::updates), entries.launch(), how});
    } else {
      // Only a GPU regroups the values, but a program is to be refused on any device or on none.
      run_fold<Bound::needs_trial>(
          indices.backend(),
          {name, cpu::scatter<Total, Bound::code, streams>, STREAMDSL_DETAIL_GPU_METHOD(scatter_on_gpu<Total>),
           indices.launch(), values.launch(), bound.info(), Written(totals, Use::updates)},
          {name, values.launch(), bound.info(), values.launch().extents, {}, &indices.launch(), out.region.size()});
    }
  };
  if constexpr (std::same_as<T, Total>) {
    fold(out);
  } else {
    fold_onto<T, 1, Use::updates>(name, out, fold);
  }
}

template <bool MayRound, class Output, Lazy I, class X, class Operator>
void scatter_into(Output&& out, const I& i, const X& x, const Operator& op) {
  static_assert(Lazy<X> || OnHost<X>, "streamdsl: sd::scatter takes a stream, an expression or one value");
  require_lasting<Output>();
  refuse_mask<I>();
  if constexpr (check_flat_output<Output>()) {
    using T = ElementOf<Output>;
    using Total = std::conditional_t<std::same_as<Operator, ScatterValue>, T, Widened<T>>;
    if constexpr (Vector<T> && Scalar<X>) {
      scatter<T, Total, MayRound>(window_of(out), i, make<Total>(host_value_as<Component<Total>>("scatter", x)), op);
    } else if constexpr (OnHost<X>) {
      scatter<T, Total, MayRound>(window_of(out), i, host_value_as<Total>("scatter", x), op);
    } else {
      scatter<T, Total, MayRound>(window_of(out), i, x, op);
    }
  }
}

}  // namespace STREAMDSL_DETAIL_ISA

struct Unordered {};

}  // namespace detail

/// Lets a scatter add floats in any order, so that their rounding may differ from run to run.
inline constexpr detail::Unordered unordered;

/// Does `out[index] = op(out[index], element)` for each element of `x`, in row-major order. `x` may be one host value.
/// Indices out of range are dropped. Example: `sd::scatter(totals, keys, amounts, std::plus<>{})` adds up by key.
template <class Output, Lazy Indices, class X, class Operator>
void scatter(Output&& out, const Indices& indices, const X& x, const Operator& op) {
  constexpr bool has_operator = !std::same_as<Operator, detail::Unordered>;
  static_assert(has_operator, "streamdsl: sd::unordered follows an operator, such as std::plus<>{}");
  if constexpr (has_operator) {
    detail::scatter_into<false>(std::forward<Output>(out), indices, x, op);
  }
}

/// Likewise, but a sum of floats may take them in any order, which is faster.
template <class Output, Lazy Indices, class X, class Operator>
void scatter(Output&& out, const Indices& indices, const X& x, const Operator& op, detail::Unordered /*unordered*/) {
  detail::scatter_into<true>(std::forward<Output>(out), indices, x, op);
}

/// Does `out[index] = element` for each element of `x`. Where indices repeat, the last in row-major order wins.
/// Example: the indices {2, 0, 2} and the elements {7, 8, 9} turn three zeros into {8, 0, 9}.
template <class Output, Lazy Indices, class X>
void scatter(Output&& out, const Indices& indices, const X& x) {
  detail::scatter_into<false>(std::forward<Output>(out), indices, x, detail::ScatterValue{});
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/scatter/cpu.hpp"
#endif
