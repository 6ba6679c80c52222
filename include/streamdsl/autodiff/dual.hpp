// The derivatives of a statement kernel, which are captured at compile time as the kernel is.
#pragma once

#include "streamdsl/autodiff/dual_call.hpp"
#include "streamdsl/autodiff/grad.hpp"
#include "streamdsl/expr/kernel.hpp"

namespace streamdsl {
namespace detail::derivative {

// It refers to a named operand, and holds a temporary one.
template <class X, class Twin>
struct Dual {
  X x;
  Twin dx;
};

template <class X>
inline constexpr bool is_dual = false;
template <class X, class Twin>
inline constexpr bool is_dual<Dual<X, Twin>> = true;

template <class X>
auto& primal_of(X& given) {
  if constexpr (is_dual<std::remove_const_t<X>>) {
    return given.x;
  } else {
    return given;
  }
}

template <int Count>
struct Mask {
  bool at[Count + 1] = {};
};

template <Mode M, class Tracer, auto TakesPart>
struct Derived {
  static constexpr void trace(Builder& builder) {
    if (const Misuse obstacle = derive_kernel(M, ir::program_of<Tracer>, TakesPart.at, builder);
        obstacle != Misuse::none) {
      builder.refuse(obstacle);
    }
  }
};

template <class Whole, int Rank>
inline constexpr Parts parts_of(ir::program_of<Whole>, Rank);

template <class Whole, int Rank, int Part>
struct PartOf {
  static constexpr void trace(Builder& builder) {
    parts_of<Whole, Rank>.write(Part, ir::program_of<Whole>, Rank, builder);
  }
};

// One argument, as the parameter that takes it sees it.
template <Mode M, class Declared, class Given>
struct TwinArgument {
  static constexpr bool valid = true;
  static constexpr bool takes_part = false;
  static constexpr bool is_result = false;

  explicit TwinArgument(const Given& /*given*/) {}
  [[nodiscard]] GivenTwin given() const { return {}; }
};

template <Mode M, class Declared, class X, class Twin>
class TwinArgument<M, Declared, Dual<X, Twin>> {
  using Traits = ParameterOf<Declared>;
  using Own = std::remove_cvref_t<X>;
  using Other = std::remove_cvref_t<Twin>;
  using T = std::conditional_t<OnHost<Own>, typename Traits::Element, ElementOf<Own>>;

  static constexpr bool check() {
    constexpr bool is_plain = Windowed<Own> || OnHost<Own>;
    constexpr bool is_host_twin = M == Mode::forward && OnHost<Own>;
    constexpr bool matches = is_host_twin ? OnHost<Other> : Windowed<Other> && std::same_as<ElementOf<Other>, T>;
    constexpr bool is_changed = is_written(role_of_twin(M, Traits::role));
    static_assert(is_plain, "streamdsl: sd::dual takes a stream, a view or a host value; store an expression first");
    static_assert(has_floats<T>(), "streamdsl: only an argument with floating-point numbers has a derivative");
    static_assert(
        matches,
        "streamdsl: in sd::dual(x, dx), dx is a stream or view of the type of x. For a host value it is a host "
        "value in sd::forward, and a stream of one element in sd::backward");
    static_assert(!matches || !is_changed || Writable<std::remove_reference_t<Twin>>,
                  "streamdsl: this derivative is written, so it cannot be a const stream, or a view of one");
    return is_plain && matches;
  }

 public:
  static constexpr bool valid = check();
  static constexpr bool takes_part = true;
  static constexpr bool is_result = is_written(Traits::role);

  explicit TwinArgument(const Dual<X, Twin>& dual) {
    if constexpr (Windowed<Other>) {
      stream_ = &window_of(dual.dx);
    } else if constexpr (valid) {
      value_ = host_value_as<T>("forward", dual.dx);
    }
  }

  [[nodiscard]] GivenTwin given() const { return {stream_, stream_ == nullptr ? &value_ : nullptr}; }

 private:
  const Window* stream_ = nullptr;
  T value_{};
};

// The parameters that take an argument.
template <class... Declared>
auto explicit_parameters(TypeList<Declared...>) -> decltype(std::tuple_cat(
    std::conditional_t<ParameterOf<Declared>::takes_argument, std::tuple<TypeList<Declared>>, std::tuple<>>{}...));

inline namespace STREAMDSL_DETAIL_ISA {

template <const Program* Code, int Rank>
inline constexpr KernelInfo without_native_code{Code, Rank, ir::profile_of(*Code), nullptr, 1, 0};

template <class Whole, int Rank, int Part>
constexpr const KernelInfo* kernel_for() {
  constexpr const Program* code = &ir::program_of<PartOf<Whole, Rank, Part>>;
  constexpr int rank = parts_of<Whole, Rank>.rank_of(Part, Rank);
  if constexpr (parts_of<Whole, Rank>.is_for_gpus(Part)) {
    return &without_native_code<code, rank>;
  } else {
    return &cpu::kernel_info<code, rank>;
  }
}

template <class Whole, int Rank, int... Part>
constexpr DerivedKernels kernels_for(std::integer_sequence<int, Part...> /*parts*/) {
  return {&ir::program_of<Whole>, parts_of<Whole, Rank>, {kernel_for<Whole, Rank, Part>()...}};
}

template <Mode M, class Whole, int Rank>
inline constexpr DerivedKernels kernels_of = [] {
  if constexpr (M == Mode::reverse) {
    return kernels_for<Whole, Rank>(std::make_integer_sequence<int, parts_of<Whole, Rank>.count()>{});
  } else {
    return DerivedKernels{&ir::program_of<Whole>, {}, {&cpu::kernel_info<&ir::program_of<Whole>, Rank>}};
  }
}();

// A method of detail::launch. There is a flag for each argument.
template <Mode M, bool... TakesPart>
struct WithTwins {
  const GivenTwin* twins;

  template <class Tracer, int Rank, class... Declared, class... Given>
  void run(const Domain& domain, TypeList<Declared...> /*signature*/, Given&... given) const {
    constexpr auto mask = [] {
      constexpr bool flags[] = {TakesPart...};
      Mask<Tracer::parameter_count> found;
      int parameter = 0;
      int argument = 0;
      ((ParameterOf<Declared>::takes_argument
            ? (found.at[parameter] = flags[argument++], parameter += Argument<Declared, Given>::Input::parameter_count)
            : 0),
       ...);
      return found;
    }();
    constexpr const Program* code = &ir::program_of<Tracer>;
    static constexpr KernelInfo primal{code, Rank, {}, nullptr, 1, 0, cpu::host_value_check<code>()};
    if constexpr (ir::is_valid<Derived<M, Tracer, mask>>) {
      CallOf<Tracer::parameter_count> call(M == Mode::forward ? "forward" : "backward");
      DualCall{call,  primal, kernels_of<M, Derived<M, Tracer, mask>, Rank>,
               twins, domain, Argument<Declared, Given>(call, given)...};
    }
  }
};

template <Mode M, class F, int Rank, bool HasSteps>
struct KernelDerivative {
  Domain domain;

  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    using Parameters = decltype(explicit_parameters(SignatureOf<F>{}));
    constexpr bool counts_agree = std::tuple_size_v<Parameters> == sizeof...(Arguments);
    static_assert(counts_agree,
                  "streamdsl: a kernel's derivative takes the kernel's arguments, some of them as sd::dual(x, dx)");
    if constexpr (counts_agree) {
      call(Parameters{}, arguments...);
    }
  }

 private:
  template <class... Declared, class... Arguments>
  void call(std::tuple<TypeList<Declared>...> /*parameters*/, Arguments&... arguments) const {
    constexpr bool pushes = (ParameterOf<Declared>::pushes || ...);
    static_assert(!pushes, "streamdsl: a kernel with a Push has no derivative; push the indices, and gather with them");
    if constexpr (!pushes) {
      bind(TwinArgument<M, Declared, std::remove_const_t<Arguments>>(arguments)...)(primal_of(arguments)...);
    }
  }

  // The result is called at once, while the twins last.
  template <class... Twins>
  auto bind(const Twins&... twins) const {
    static_assert((Twins::is_result || ...),
                  "streamdsl: no output takes part in this derivative; pass at least one as sd::dual(y, dy)");
    return [this, given = std::array{twins.given()...}](auto&... arguments) {
      if constexpr ((Twins::valid && ...)) {
        match_and_launch<F, Rank, HasSteps>(WithTwins<M, Twins::takes_part...>{given.data()}, domain, SignatureOf<F>{},
                                            arguments...);
      }
    };
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail::derivative

/// An argument that takes part in `forward` or `backward`, together with its derivative.
template <class X, class Twin>
[[nodiscard]] auto dual(X&& x, Twin&& dx) {
  return detail::derivative::Dual<X, Twin>{std::forward<X>(x), std::forward<Twin>(dx)};
}

/// Runs the kernel, and sets the `dx` of its outputs from those of its inputs. It may be `kernel.over(...)`.
template <class F, int Rank, bool HasSteps>
[[nodiscard]] auto forward(const detail::KernelOver<F, Rank, HasSteps>& kernel) {
  return detail::derivative::KernelDerivative<detail::derivative::Mode::forward, F, Rank, HasSteps>{kernel.domain};
}

template <class F>
[[nodiscard]] auto forward(const Kernel<F>& kernel) {
  return streamdsl::forward(detail::KernelOver<F, 0>{{{}, {}, kernel.source}});
}

/// From the `dx` of the outputs, adds to those of the inputs. It replaces that of an InOut or a Scatter. Each `x` must
/// be as it was before the kernel ran, and none is changed.
template <class F, int Rank, bool HasSteps>
[[nodiscard]] auto backward(const detail::KernelOver<F, Rank, HasSteps>& kernel) {
  return detail::derivative::KernelDerivative<detail::derivative::Mode::reverse, F, Rank, HasSteps>{kernel.domain};
}

template <class F>
[[nodiscard]] auto backward(const Kernel<F>& kernel) {
  return streamdsl::backward(detail::KernelOver<F, 0>{{{}, {}, kernel.source}});
}

}  // namespace streamdsl
