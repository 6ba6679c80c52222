// Statement kernels: lambdas with loops, branches and several outputs.
#pragma once

#include "streamdsl/expr/arguments.hpp"
#include "streamdsl/expr/domain.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/native/kernel.hpp"
#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/runtime/rehearse.hpp"
#endif

namespace streamdsl {
namespace detail {

// Before a kernel's first call, makes the rehearsals that would cost the compiler too much.
bool rehearse(ir::Rehearsal::Trace trace, const SourceLine& kernel);

// A kernel that is refused is refused in every call.
template <ir::Tracer Tracer>
void rehearse_once([[maybe_unused]] const SourceLine& kernel) {
  if constexpr (ir::survey_of<Tracer>.has_bodies) {
    [[maybe_unused]] static const bool done = rehearse(&Tracer::trace, kernel);
  }
}

// Binds the arguments strictly from left to right, by being built with braces.
struct Launcher {
  template <class... Arguments>
  Launcher(Call& call, const KernelInfo& kernel, const Domain& chosen, const Arguments&... arguments) {
    const Domain domain = checked_domain(call, chosen, {arguments.shape...});
    call.run(kernel, domain.begin, domain.end);
  }
};

// Any other method takes over a call once its tracer is known, as a derivative does.
struct AsWritten {};

inline namespace STREAMDSL_DETAIL_ISA {

// Defined in algorithm/push/push.hpp, since it scans.
template <class CountedTracer, int Rank, class Count = std::uint32_t>
class PushingCall;

// `Given` has an entry for every parameter.
template <class F, int ChosenRank, bool HasSteps, class Method, class... Declared, class... Given>
void launch([[maybe_unused]] const Method& method, const Domain& domain, TypeList<Declared...> /*signature*/,
            Given&... given) {
  if constexpr ((Argument<Declared, Given>::valid && ...)) {
    constexpr int output_rank = highest_of({Argument<Declared, Given>::output_rank...});
    constexpr int input_rank = highest_of({Argument<Declared, Given>::input_rank...});
    constexpr int rank = ChosenRank != 0 ? ChosenRank : output_rank != 0 ? output_rank : input_rank;
    constexpr bool direct =
        (std::is_same_v<typename Argument<Declared, Given>::Input, typename ParameterOf<Declared>::Input> && ...);
    using Dense = KernelTracer<F, direct ? capture_rank<F, direct ? rank : 0>() : rank, TypeList<Declared...>,
                               typename Argument<Declared, Given>::Input...>;
    using Tracer = std::conditional_t<HasSteps, ir::Strided<Dense>, Dense>;
    constexpr const ir::Program& program = ir::program_of<Tracer>;
    constexpr bool axes_exist =
        rank >= ir::survey_of<Tracer>.least_rank && (program.group.rank == 0 || program.group.rank == rank);
    static_assert(rank != 0,
                  "streamdsl: this kernel has no elementwise stream to give it a domain; call it as "
                  "kernel.over(sd::Shape{...})(...)");
    static_assert(
        ((Argument<Declared, Given>::output_rank == 0 || Argument<Declared, Given>::output_rank == rank) && ...),
        "streamdsl: every Out and InOut must have the rank of the domain");
    static_assert(rank == 0 || axes_exist,
                  "streamdsl: the domain's rank does not match the axes or Group that the kernel uses");
    if constexpr (axes_exist && !std::same_as<Method, AsWritten>) {
      method.template run<Tracer, rank>(domain, TypeList<Declared...>{}, given...);
    } else if constexpr (axes_exist && (ParameterOf<Declared>::pushes || ...)) {
      PushingCall<Tracer, rank>{}(domain, TypeList<Declared...>{}, given...);
    } else if constexpr (axes_exist) {
      CallOf<Tracer::parameter_count> call("kernel");
      Launcher{call, cpu::kernel_info<&ir::program_of<Tracer>, rank>, domain,
               Argument<Declared, Given>(call, given)...};
    }
  }
}

template <class F, int ChosenRank, bool HasSteps, class Method, class... Declared, class... Arguments>
void match_and_launch(const Method& method, const Domain& domain, TypeList<Declared...> signature,
                      Arguments&... arguments) {
  constexpr bool counts_agree = sizeof...(Arguments) == (0U + ... + (ParameterOf<Declared>::takes_argument ? 1U : 0U));
  static_assert(counts_agree,
                "streamdsl: wrong number of arguments; a kernel takes one for each parameter but Instance and Group");
  if constexpr (counts_agree) {
    rehearse_once<DirectTracer<F>>(domain.source);
    [&]<std::size_t... Position>(std::index_sequence<Position...>) {
      launch<F, ChosenRank, HasSteps>(method, domain, signature, argument_for<Position>(signature, arguments...)...);
    }
    (std::index_sequence_for<Declared...>{});
  }
}

}  // namespace STREAMDSL_DETAIL_ISA

template <class F, int Rank, bool HasSteps = false>
struct KernelOver {
  Domain domain;

  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    match_and_launch<F, Rank, HasSteps>(AsWritten{}, domain, SignatureOf<F>{}, arguments...);
  }
};

template <class Lambda, class... Declared>
constexpr bool check_signature(TypeList<Declared...> /*signature*/) {
  constexpr bool known = (ParameterOf<Declared>::known && ...);
  static_assert(
      known, "streamdsl: a kernel's parameters are In, Out, InOut, Uniform, Gather, Scatter, Push, Instance or Group");
  if constexpr (known) {
    static_assert(std::is_void_v<std::invoke_result_t<Lambda, Declared...>>,
                  "streamdsl: a kernel returns nothing; write its result to an Out, or use sd::map");
    return ir::is_valid<DirectTracer<Lambda>>;
  }
  return false;
}

}  // namespace detail

/// A captured statement kernel. Calls are asynchronous, and run in program order. One with a Push waits.
template <class F>
class Kernel {
 public:
  detail::SourceLine source{};  ///< Where it was defined, for messages and traces.

  /// Runs one instance for each element of the elementwise outputs, or else of the elementwise inputs.
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    detail::match_and_launch<F, 0, false>(detail::AsWritten{}, {{}, {}, source}, detail::SignatureOf<F>{},
                                          arguments...);
  }

  /// The kernel with its domain set for one call: `kernel.over(shape)(arguments...)`.
  template <int N>
  [[nodiscard]] detail::KernelOver<F, N> over(const Shape<N>& shape) const {
    return {{detail::Axes::filled(N, 0), axes_of(shape), source}};
  }

  /// Likewise, for a half-open box. Indices and elementwise arguments stay absolute. `end` may be a Shape.
  template <int N>
  [[nodiscard]] detail::KernelOver<F, N> over(const Index<N>& begin, const detail::Later<N>& end) const {
    return {detail::chosen_domain(axes_of(begin), end.axes, source)};
  }

  /// Likewise, from the origin: `over({}, end)`.
  template <int N>
  [[nodiscard]] detail::KernelOver<F, N> over(detail::Origin /*origin*/, const Index<N>& end) const {
    return over(Index<N>{}, end);
  }

  /// Likewise, for the instances at `begin`, `begin + step` and so on. Each step is 1 or more.
  template <int N>
  [[nodiscard]] detail::KernelOver<F, N, true> over(const Index<N>& begin, const detail::Later<N>& end,
                                                    const detail::Later<N>& step) const {
    return {detail::strided_domain(axes_of(begin), end.axes, step.axes, source)};
  }

  /// The same with braces: `over({rows, columns})`, `over({1, 1}, {rows - 1, columns - 1})`, and
  /// `over({0, 1}, shape, {2, 2})`.
  template <int N>
  [[nodiscard]] detail::KernelOver<F, N> over(const detail::Coordinate (&extents)[N]) const {
    return {detail::chosen_domain(detail::Axes::filled(N, 0), detail::axes_from(extents), source)};
  }

  template <int N>
  [[nodiscard]] detail::KernelOver<F, N> over(const detail::Coordinate (&begin)[N], const detail::Later<N>& end) const {
    return {detail::chosen_domain(detail::axes_from(begin), end.axes, source)};
  }

  template <int N>
  [[nodiscard]] detail::KernelOver<F, N, true> over(const detail::Coordinate (&begin)[N], const detail::Later<N>& end,
                                                    const detail::Later<N>& step) const {
    return {detail::strided_domain(detail::axes_from(begin), end.axes, step.axes, source)};
  }

  [[nodiscard]] detail::KernelOver<F, 1> over(std::integral auto count) const { return over(Shape<1>(count)); }

  [[nodiscard]] detail::KernelOver<F, 1> over(std::integral auto begin, std::integral auto end) const {
    return over(Index<1>(begin), Index<1>(end));
  }

  [[nodiscard]] detail::KernelOver<F, 1, true> over(std::integral auto begin, std::integral auto end,
                                                    std::integral auto step) const {
    return over(Index<1>(begin), Index<1>(end), Index<1>(step));
  }
};

/// Captures a lambda over proxies at compile time. It has no captures of its own: pass values as Uniforms.
template <class F>
constexpr Kernel<F> kernel(const F& /*lambda*/, detail::Caller caller = detail::Caller::here()) {
  static_assert(detail::Stateless<F>,
                "streamdsl: the lambda given to sd::kernel cannot capture; pass values as Uniform parameters");
  constexpr bool typed = requires {
    typename detail::SignatureOf<F>;
  };
  static_assert(typed, "streamdsl: a kernel's parameters need proxy types, such as sd::In<float>, rather than auto");
  if constexpr (detail::Stateless<F> && typed) {
    [[maybe_unused]] constexpr bool valid = detail::check_signature<F>(detail::SignatureOf<F>{});
  }
  return {detail::SourceLine::of(caller)};
}

}  // namespace streamdsl
