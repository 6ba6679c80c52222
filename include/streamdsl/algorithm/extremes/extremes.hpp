// The least and the greatest element, and where they are.
#pragma once

#include <limits>

#include "streamdsl/algorithm/extremes/loops.hpp"
#include "streamdsl/algorithm/reduce/reduce.hpp"
#include "streamdsl/lang/maths/basic.hpp"

namespace streamdsl {
namespace detail {

struct LesserPair {
  constexpr Value<ulong2> operator()(const Value<ulong2>& left, const Value<ulong2>& right) const {
    return streamdsl::select(right.x < left.x || (right.x == left.x && right.y < left.y), right, left);
  }
};

template <>
inline constexpr bool is_commuting<LesserPair> = true;

// An unsigned number that is lower for a better value. Both zeros have the same, and NaN has the highest.
// It serves only to compare, so no derivative passes through it.
template <bool Greatest, Scalar T>
constexpr Value<Bits<T>> standing_of(const Value<T>& x) {
  constexpr Bits<T> sign = Bits<T>{1} << (8 * sizeof(Bits<T>) - 1);
  if constexpr (std::floating_point<T>) {
    constexpr auto infinity = std::bit_cast<Bits<T>>(std::numeric_limits<T>::infinity());
    const auto bits = bit_cast<Bits<T>>(x);
    const auto magnitude = bits & (sign - 1);
    const auto ordered = streamdsl::select((bits == magnitude) == Greatest, sign - magnitude, sign + magnitude);
    return value_of<Bits<T>>(choose(type_of<Bits<T>>, handle_of(magnitude > infinity), literal(~Bits<T>{0}),
                                    handle_of(ordered), ir::no_slope));
  } else {
    constexpr Bits<T> flipped = std::is_signed_v<T> ? sign : 0;
    return cast<Bits<T>>(x) ^ (Greatest ? ~flipped : flipped);
  }
}

// A standing and then a position, as one uint64 or as two. The least entry names the winner.
template <class Entry>
constexpr Value<Entry> make_entry(const Value<std::uint64_t>& standing, const auto& position) {
  if constexpr (Scalar<Entry>) {
    return standing << 32 | position;
  } else {
    return make<Entry>(standing, cast<std::uint64_t>(position));
  }
}

// Each element's entry, with its flat index.
template <Node Source, bool Greatest, class Entry>
struct Entries : Expression<Entry, Source::rank> {
  using Lowered = Value<Entry>;
  using Number = std::conditional_t<Scalar<Entry>, std::uint32_t, std::uint64_t>;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Source::parameter_count + rank - 1;
  static constexpr int node_count = Source::node_count + 1;

  Source source;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    using T = Widened<ElementOf<detail::Lowered<Source>>>;
    const auto standing = cast<std::uint64_t>(standing_of<Greatest, T>(Source::lower(cursor, scope)));
    Value<Number> number = cast<Number>(cursor.coordinate(0));
    for (int axis = 1; axis < rank; ++axis) {
      number = number * Value<Number>(declare_uniform<Number>(cursor.builder)) + cast<Number>(cursor.coordinate(axis));
    }
    return make_entry<Entry>(standing, number);
  }

  void bind(Call& call, Axes& shape) const {
    source.bind(call, shape);
    for (int axis = 1; axis < rank; ++axis) {
      call.add_copy(static_cast<Number>(shape[axis]));
    }
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

namespace cpu {
// `values` is the kernel of the entries' source, whose parameters are the first of theirs.
void find_winner(const Launch& entries, const KernelInfo& values, BestStanding best_of, void* entry);

inline namespace STREAMDSL_DETAIL_ISA {

template <Node Source, bool Greatest, Storable Entry, class Lesser>
struct ReduceMethod<Entries<Source, Greatest, Entry>, Entry, Lesser> {
  static void run(Backend& /*backend*/, const Launch& entries, const OperatorInfo& lesser, Answer entry) {
    using T = Promoted<Lowered<Source>>;
    if (const BestStanding best_of = native_or<&best_standing<T, Greatest>, nullptr>()) {
      find_winner(entries, expression_kernel<T, Source::rank, Source>, best_of, entry.to);
    } else {
      reduce_with({}, entries, lesser, entry.to);
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace cpu

// The number of elements, which must not be 0.
template <Lazy X>
std::int64_t count_candidates(const char* name, const X& x) {
  const Axes shape = Reduction<X>::shape(name, x);
  if (shape.product() == 0) {
    fail(ErrorCode::invalid_argument, {name, ": the shape ", to_text(shape),
                                       " is empty; test for that first, or use sd::reduce with an initial value"});
  }
  return shape.product();
}

template <bool Greatest, Lazy X>
ElementOf<X> extreme_value(const char* name, const X& x) {
  static_assert(Scalar<Component<ElementOf<X>>>,
                "streamdsl: sd::min_value and sd::max_value take scalars and vectors; use sd::reduce");
  count_candidates(name, x);
  using Extreme = std::conditional_t<Greatest, maximum<>, minimum<>>;
  return host_value_as<ElementOf<X>>(name, reduce_as<Widened<ElementOf<X>>>(name, x, NoInit{}, Extreme{}));
}

template <bool Greatest, class Entry, class Lesser, Lazy X>
Entry least_entry(const char* name, const X& x) {
  Entry entry{};
  Reduction<X>::fold(entry, name, Entries<NodeOf<X>, Greatest, Entry>{{}, to_node(x)}, NoInit{}, Lesser{});
  return entry;
}

template <bool Greatest, Lazy X>
std::int64_t extreme_index(const char* name, const X& x) {
  static_assert(Scalar<ElementOf<X>>,
                "streamdsl: sd::argmin and sd::argmax take scalars; pass a member, or use sd::map");
  [[maybe_unused]] const std::int64_t count = count_candidates(name, x);
  if constexpr (sizeof(ElementOf<X>) <= 4) {
    if (count <= std::numeric_limits<std::uint32_t>::max()) {
      return static_cast<std::uint32_t>(least_entry<Greatest, std::uint64_t, minimum<>>(name, x));
    }
  }
  return static_cast<std::int64_t>(least_entry<Greatest, ulong2, LesserPair>(name, x).y);
}

}  // namespace detail

/// The least element; for vectors, the least of each component. NaN is skipped unless all are. Throws if `x` is empty.
template <Lazy X>
[[nodiscard]] ElementOf<X> min_value(const X& x) {
  return detail::extreme_value<false>("min_value", x);
}

/// Likewise the greatest: `sd::max_value(sd::abs(x))` is 4 for {2, -4, 3}.
template <Lazy X>
[[nodiscard]] ElementOf<X> max_value(const X& x) {
  return detail::extreme_value<true>("max_value", x);
}

/// The row-major index of the first least element. NaN is skipped unless all are. Throws if `x` is empty.
template <Lazy X>
[[nodiscard]] std::int64_t argmin(const X& x) {
  return detail::extreme_index<false>("argmin", x);
}

/// Likewise of the first greatest: `sd::argmax(x)` is 1 for {2, 4, 4}.
template <Lazy X>
[[nodiscard]] std::int64_t argmax(const X& x) {
  return detail::extreme_index<true>("argmax", x);
}

// NumPy's spellings of these reductions.
template <Lazy X>
X min(const X& x) {
  static_assert(detail::never<X>,
                "streamdsl: sd::min takes two operands; use sd::min_value(x), or sd::min_along(x, axis)");
  return x;
}

template <Lazy X>
X max(const X& x) {
  static_assert(detail::never<X>,
                "streamdsl: sd::max takes two operands; use sd::max_value(x), or sd::max_along(x, axis)");
  return x;
}

template <Lazy X>
X argmin(const X& x, std::int64_t /*axis*/) {
  static_assert(detail::never<X>, "streamdsl: sd::argmin takes no axis; use sd::argmin_along(x, axis)");
  return x;
}

template <Lazy X>
X argmax(const X& x, std::int64_t /*axis*/) {
  static_assert(detail::never<X>, "streamdsl: sd::argmax takes no axis; use sd::argmax_along(x, axis)");
  return x;
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/extremes/cpu.hpp"
#endif
