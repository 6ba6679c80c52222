// What the folds by segments share: keys and their values, and the trial of an operator.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/filter/predicate.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"
#include "streamdsl/expr/shifted.hpp"

namespace streamdsl::detail {

template <Lazy Keys, class X>
constexpr bool check_keyed() {
  static_assert(Lazy<X> || OnHost<X>, "streamdsl: the values are a stream, an expression or one host value");
  if constexpr (Lazy<X> && rank_of<Keys> == 1) {
    return check_flat<X>();
  } else {
    return check_flat<Keys>() && OnHost<X>;
  }
}

inline void check_one_for_each_key(const char* name, const Axes& keys, const Axes& values) {
  if (keys != values) {
    fail(ErrorCode::shape_mismatch, {name, ": the keys have the shape ", to_text(keys), ", but the values have ",
                                     to_text(values), "; give both the same length"});
  }
}

// Returns their device, which either may leave to the other.
template <Lazy Keys, Node Values>
Backend& check_keyed_operands(const char* name, const Keys& keys, const Values& values) {
  const NodeOf<Keys> root = to_node(keys);
  CallOf<NodeOf<Keys>::parameter_count + Values::parameter_count> call(name);
  Axes key_shape;
  Axes value_shape;
  root.bind(call, key_shape);
  values.bind(call, value_shape);
  check_one_for_each_key(name, key_shape, value_shape);
  return call.backend();
}

struct ValueOfKey {
  constexpr auto operator()(const auto& /*key*/, const auto& value) const { return value; }
};

// One host value becomes a T, and repeats.
template <Storable T, Lazy Keys, class X>
auto for_each_key([[maybe_unused]] const char* name, [[maybe_unused]] const Keys& keys, const X& x) {
  if constexpr (Lazy<X>) {
    return to_node(x);
  } else if constexpr (Vector<T> && Scalar<X>) {
    return streamdsl::map(ValueOfKey{}, keys, make<T>(host_value_as<Component<T>>(name, x)));
  } else {
    return streamdsl::map(ValueOfKey{}, keys, host_value_as<T>(name, x));
  }
}

struct JoinsByKey {
  auto operator()(const auto& keys) const {
    return !streamdsl::map(KeysDiffer{}, keys, streamdsl::shifted(keys, {-1}));
  }
};

inline namespace STREAMDSL_DETAIL_ISA {

// As run_fold. `joins(operands...)` is the expression that says whether each element is in the segment of the one
// before it. It is compiled only for a trial.
template <bool NeedsTrial>
void run_segmented_fold(Backend& backend, const Primitive& primitive, [[maybe_unused]] const char* name,
                        [[maybe_unused]] const auto& joins, [[maybe_unused]] const auto&... operands) {
  if constexpr (NeedsTrial) {
    if (const Launch& source = *primitive.first<Launch>(); source.extents[0] != 0) {
      const BoundSource<decltype(joins(operands...)), std::uint32_t> joined(name, joins(operands...), &backend);
      run_on_trial(backend, primitive,
                   {name, source, *primitive.first<OperatorInfo>(), source.extents, {}, nullptr, 0, &joined.launch()});
      return;
    }
  }
  backend.run(primitive);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
