// Folds an expression into one host value.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "streamdsl/algorithm/operator.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/reduce.hpp"
#include "streamdsl/vulkan/reduce.hpp"

namespace streamdsl {
namespace detail {

STREAMDSL_DETAIL_COLD inline void reduce_on(Backend& backend, const Launch& source, const OperatorInfo& op,
                                            void* result) {
  if (backend.kind() == BackendKind::cpu) {
    backend.wait(backend.flush());
    const TraceSpan span(backend.trace, {"kernel", "reduce", &source});
    cpu::Reducer(source, op).reduce(result);
  } else {
    vulkan::Reducer(static_cast<vulkan::Runtime&>(backend), op).reduce(source, result);
  }
}

template <Storable T, Lazy X, class Identity, class Operator>
T reduce_as(const char* name, const X& x, const Identity& identity, const Operator& op) {
  refuse_while_recording(name);
  const BoundOperator<T, Operator> bound(name, identity, op);
  BoundSource<X, T> source(name, x);
  T result = bound.identity();
  if (source.size() != 0) {
    reduce_on(source.backend(), source.launch(), bound.info(), &result);
  }
  return result;
}

template <Storable T, Split X, class Identity, class Operator>
T reduce_as(const char* name, const X& x, const Identity& identity, const Operator& op) {
  return Collective<X>::template reduce<T>(name, x, identity, op);
}

template <class T>
struct SumOf {
  using Type =
      std::conditional_t<std::floating_point<T>, T,
                         std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>>;
};

template <class T, int N>
struct SumOf<Vec<T, N>> {
  using Type = Vec<typename SumOf<T>::Type, N>;
};

}  // namespace detail

/// Folds the elements in row-major order, and waits for the result. `op` must be associative, and need not commute.
template <detail::Lazy X, class Identity = detail::ElementOf<X>, class Operator>
[[nodiscard]] detail::ElementOf<X> reduce(const X& x, const Identity& identity, const Operator& op) {
  return detail::reduce_as<detail::ElementOf<X>>("reduce", x, identity, op);
}

/// The sum of the elements. Integers add up in 64 bits. Floats add up in a fixed tree, the same from run to run.
template <detail::Lazy X>
[[nodiscard]] auto sum(const X& x) {
  static_assert(Scalar<detail::Component<detail::ElementOf<X>>>,
                "streamdsl: sd::sum takes scalars and vectors; use sd::reduce");
  using T = typename detail::SumOf<detail::ElementOf<X>>::Type;
  return detail::reduce_as<T>("sum", x, T{}, std::plus<>{});
}

/// How many elements are true, or not zero.
template <detail::Lazy X>
[[nodiscard]] std::int64_t count(const X& x) {
  static_assert(Scalar<detail::ElementOf<X>>,
                "streamdsl: sd::count takes one condition for each element, such as x > 0");
  return detail::reduce_as<std::int64_t>("count", cast<bool>(x), 0, std::plus<>{});
}

}  // namespace streamdsl
