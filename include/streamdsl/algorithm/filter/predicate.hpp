// Captures the test of a filter, and the one that finds where runs of equal keys start.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/lang/maths/geometry.hpp"

namespace streamdsl::detail {

// Such a predicate takes an element and the one before it. The first element always passes. Only the CPU filters by
// one.
inline bool compares_neighbours(const OperatorInfo& predicate) {
  const ir::Program& program = *predicate.kernel->program;
  return program.parameter_count > 2 && program.resources[2].role == ir::Role::input;
}

namespace equality {
struct Missing {};

// It loses to any real operator, and wins over the one that only reports their lack.
template <class T>
Missing operator==(const DeviceValue<T>& left, const DeviceValue<T>& right);

template <class T>
concept IsDefined =
    !std::same_as<decltype(std::declval<const Value<T>&>() == std::declval<const Value<T>&>()), Missing>;
}  // namespace equality

// Uses the type's own == if a kernel can call one, and otherwise that of each member.
template <class T>
constexpr Value<bool> is_same_key(const Value<T>& left, const Value<T>& right) {
  if constexpr (Vector<T>) {
    return streamdsl::all(left == right);
  } else if constexpr (!Matrix<T> && equality::IsDefined<T>) {
    return left == right;
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      const Value<bool> members[] = {detail::is_same_key(to_argument(Reflection<T>::template get<I>(left)),
                                                         to_argument(Reflection<T>::template get<I>(right)))...};
      Value<bool> same = true;
      for (const Value<bool>& member : members) {
        same = same && member;
      }
      return same;
    }
    (MemberIndices<T>{});
  }
}

struct KeysDiffer {
  template <class T>
  constexpr Value<bool> operator()(const Value<T>& key, const Value<T>& previous) const {
    return !detail::is_same_key(previous, key);
  }
};

template <Storable T, class Predicate>
auto test_of(const Predicate& predicate) {
  const auto test = streamdsl::map(predicate, StreamLeaf<T, 1>{});
  static_assert(Scalar<ElementOf<decltype(test)>>, "streamdsl: the predicate must return one condition, such as x > 0");
  return to_node(cast<bool>(test));
}

template <Storable Key>
auto starts_run() {
  return to_node(streamdsl::map(KeysDiffer{}, StreamLeaf<Key, 1>{}, StreamLeaf<Key, 1>{}));
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Node Root, int Operands = 1>
class BoundPredicate {
  static_assert(captures_only_values(ir::program_of<ExpressionTracer<bool, 1, Root>>, Operands),
                "streamdsl: a predicate may capture values, but not streams");

 public:
  BoundPredicate(const char* name, const Root& root) : root_(root), call_(name) {
    Axes shape;
    call_.skip();
    root_.bind(call_, shape);
    call_.check_host_values(expression_kernel<bool, 1, Root>);
  }

  [[nodiscard]] OperatorInfo info() const { return {&expression_kernel<bool, 1, Root>, nullptr, call_.regions()}; }

 private:
  Root root_;
  CallOf<1 + Root::parameter_count> call_;
};

template <Storable Key>
struct RunStarts : BoundPredicate<decltype(starts_run<Key>()), 2> {
  explicit RunStarts(const char* name) : RunStarts::BoundPredicate(name, starts_run<Key>()) {}
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
