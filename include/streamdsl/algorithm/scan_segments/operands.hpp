// The keys and values of a fold by key.
#pragma once

#include "streamdsl/algorithm/common/initial_value.hpp"
#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/expr/map.hpp"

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

}  // namespace streamdsl::detail
