// Folds an expression into one host value.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/common/source.hpp"
#include "streamdsl/algorithm/reduce/loops.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"
#include "streamdsl/lang/zip.hpp"

namespace streamdsl {
namespace detail {
namespace cpu {
using Reduce = void (*)(Backend& backend, const Launch& source, const OperatorInfo& op, Answer total);

void reduce_with(const ReduceLoops& loops, const Launch& source, const OperatorInfo& op, void* total);

inline namespace STREAMDSL_DETAIL_ISA {

// The method for the elements of X. A node that knows a quicker way may specialise it.
template <class X, Storable T, class Operator>
struct ReduceMethod {
  static void run(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, Answer total) {
    reduce_with(reduce_loops<T, Operator, expression_kernel<T, rank_of<X>, NodeOf<X>>>(), source, op, total.to);
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace cpu

namespace vulkan {
void reduce(Runtime& runtime, const Launch& source, const OperatorInfo& op, Answer total);
}  // namespace vulkan

// Folds the elements, of which there are some. The initial value is only for the trial.
template <bool NeedsTrial>
STREAMDSL_DETAIL_COLD void reduce_on(const char* name, Backend& backend, const Launch& source, const OperatorInfo& op,
                                     cpu::Reduce on_cpu, void* total) {
  const OperatorInfo bare{op.kernel, op.run_on_pairs, op.arguments};
  run_fold<NeedsTrial>(backend,
                       {"reduce", on_cpu, STREAMDSL_DETAIL_GPU_METHOD(vulkan::reduce), source, bare, Answer{total}},
                       {name, source, op, source.extents});
}

// How an X, or whatever is computed from it, folds to a host value. A layer with streams of its own may specialise it.
template <class X>
struct Reduction {
  static Axes shape(const char* name, const X& x) { return shape_of(name, x); }

  // Sets `result` to the fold, and returns true, unless there is neither an element nor an initial value.
  template <Storable T, Lazy Elements, class Init, class Operator>
  static bool fold(T& result, const char* name, const Elements& elements, const Init& init, const Operator& op) {
    refuse_while_recording(name, ", or keep the result on the device with sd::sum_along or its kin");
    const BoundOperator<T, Operator> bound(name, init, op);
    const OperatorInfo info = bound.info();
    BoundSource<Elements, T> source(name, elements);
    if (source.size() != 0) {
      reduce_on<BoundOperator<T, Operator>::needs_trial>(name, source.backend(), source.launch(), info,
                                                         cpu::ReduceMethod<Elements, T, Operator>::run, &result);
    }
    if constexpr (InitialValue<Init>) {
      if (source.size() == 0) {
        result = *static_cast<const T*>(info.init);
      } else {
        cpu::combine_one(info, &result, info.init, &result);
      }
    }
    return InitialValue<Init> || source.size() != 0;
  }
};

template <Storable T, Lazy X, class Init, class Operator>
T reduce_as(const char* name, const X& x, const Init& init, const Operator& op) {
  T result{};
  if (!Reduction<X>::fold(result, name, x, init, op)) {
    refuse_no_elements(name);
  }
  return result;
}

// Whether no struct's own + takes part in a sum of these.
template <class T>
inline constexpr bool adds_numbers = Numeric<T>;
template <class T, std::size_t Size>
inline constexpr bool adds_numbers<std::array<T, Size>> = adds_numbers<T>;
template <class... Types>
inline constexpr bool adds_numbers<Tuple<Types...>> = (adds_numbers<Types> && ...);

struct AddNumbers : AddMembers {};

template <>
inline constexpr bool is_commuting<AddNumbers> = true;

template <class T>
using Adding = std::conditional_t<Numeric<T>, std::plus<>, std::conditional_t<adds_numbers<T>, AddNumbers, AddMembers>>;

// It starts from no value, since adding 0 would lose the sign of a sum of negative zeros.
template <Storable T, Lazy X>
T sum_as(const char* name, const X& x) {
  T total{};
  Reduction<X>::fold(total, name, x, NoInit{}, Adding<T>{});
  return total;
}

template <class T>
struct SumOf {
  static_assert(!Enum<T>, "streamdsl: enums have no sum; use sd::cast<int>, or sd::count");
  using Type = T;
};

template <Scalar T>
struct SumOf<T> {
  using Type =
      std::conditional_t<std::floating_point<Widened<T>>, Widened<T>,
                         std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>>;
};

template <class T>
requires Vector<T> || Algebraic<T>
struct SumOf<T> {
  using Type = WithNumbers<T, typename SumOf<NumberIn<T>>::Type>;
};

template <class T, std::size_t Size>
struct SumOf<std::array<T, Size>> {
  using Type = std::array<typename SumOf<T>::Type, Size>;
};

template <class... Types>
struct SumOf<Tuple<Types...>> {
  using Type = Tuple<typename SumOf<Types>::Type...>;
};

}  // namespace detail

/// Folds `init` and then the elements in row-major order, and waits for the result. `op` must be associative, and need
/// not commute. The fold has the type that `op` names, as `std::plus<double>` does. Otherwise it has the elements', but
/// integers and bools take that of `init` if it is floating or wider.
/// Example: `sd::reduce(x, 1, std::multiplies<>{})` is 24 for {2, 3, 4}.
template <Lazy X, class Init = ElementOf<X>, class Operator>
[[nodiscard]] auto reduce(const X& x, const Init& init, const Operator& op) {
  return detail::reduce_as<detail::FoldType<ElementOf<X>, Init, Operator>>("reduce", x, init, op);
}

/// Likewise with no initial value, as in `reduce(x, sd::maximum{})`. Throws if `x` is empty.
template <Lazy X, class Operator>
[[nodiscard]] auto reduce(const X& x, const Operator& op) {
  return streamdsl::reduce(x, detail::NoInit{}, op);
}

/// The sum of the elements. Integers add up in 64 bits. Floats add up in a fixed tree, the same from run to run.
/// Arrays and tuples add up member by member, and a struct with its own +.
/// Example: `sd::sum(x * y)` is a dot product, in one pass.
template <Lazy X>
[[nodiscard]] auto sum(const X& x) {
  using T = typename detail::SumOf<ElementOf<X>>::Type;
  return detail::sum_as<T>("sum", x);
}

/// How many elements are true, or not zero: `sd::count(x > 2)` is 2 for {2, 3, 4}.
template <Lazy X>
[[nodiscard]] std::int64_t count(const X& x) {
  static_assert(Scalar<ElementOf<X>>, "streamdsl: sd::count takes one condition for each element, such as x > 0");
  return detail::sum_as<std::int64_t>("count", cast<bool>(x));
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/reduce/cpu.hpp"
#endif
