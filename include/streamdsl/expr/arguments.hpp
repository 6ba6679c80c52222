// Matches the arguments of a call to a statement kernel's parameters.
#pragma once

#include <tuple>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/expr/signature.hpp"

namespace streamdsl::detail {

// A stream, unlike a view or a const stream, can be given other storage.
template <class X>
concept Resizable = requires(X& x) {
  replaceable_window_of(x);
};

// Fills the place of a parameter that takes no argument.
struct NoArgument {};

// The shape of one argument, kept until the domain is known. Its rank is 0 unless it is elementwise.
struct ArgumentShape {
  Axes extents;
  bool written = false;
  int number = 0;
};

// One parameter and its argument. X keeps its const.
template <class Declared, class X, bool = ParameterOf<Declared>::takes_argument>
struct Argument {
  using Input = Direct;
  static constexpr bool valid = true;
  static constexpr int output_rank = 0;
  static constexpr int input_rank = 0;

  ArgumentShape shape;

  Argument(Call& /*call*/, X& /*none*/) {}
};

template <class Declared, class X>
class Argument<Declared, X, true> {
  using Traits = ParameterOf<Declared>;
  using T = typename Traits::Element;
  using Given = std::remove_const_t<X>;
  static constexpr ir::Role role = Traits::role;
  static constexpr bool is_stream = Windowed<Given> && is_same_element<ElementOf<Given>, T>();

  static constexpr int given_rank = [] {
    if constexpr (Lazy<Given>) {
      return rank_of<Given>;
    } else {
      return 0;
    }
  }();

  static constexpr bool has_right_type() {
    if constexpr (Split<Given>) {
      static_assert(!Split<Given>, "streamdsl: a kernel runs on one rank's rows; pass local() or with_halo()");
      return false;
    } else if constexpr (Traits::pushes) {
      constexpr bool resizable = is_stream && Resizable<X> && given_rank == 1;
      static_assert(resizable,
                    "streamdsl: a Push<T> resizes its argument, so it takes a Stream<T> of rank 1 that is not const "
                    "and not a view");
      return resizable;
    } else if constexpr (role == ir::Role::uniform || (role == ir::Role::input && OnHost<Given>)) {
      constexpr bool converts = OnHost<Given> && is_assignable<Given, T>;
      static_assert(converts, "streamdsl: a Uniform<T> takes a host value that converts to T without narrowing");
      return converts;
    } else if constexpr (role == ir::Role::input) {
      constexpr bool converts = Lazy<Given> && widens<ElementOf<Given>, T>();
      static_assert(converts,
                    "streamdsl: an In<T> takes a stream or expression whose elements convert to T; use sd::cast<T>");
      return converts;
    } else {
      static_assert(is_stream,
                    "streamdsl: an Out, InOut or Scatter takes a stream or view of its own element type; a Gather also "
                    "takes such an expression");
      return is_stream;
    }
  }

  static constexpr bool check() {
    constexpr bool typed = has_right_type();
    constexpr bool ranked = !typed || Traits::rank == 0 || given_rank == 0 || given_rank == Traits::rank;
    static_assert(ranked, "streamdsl: this argument's rank differs from that of the kernel's parameter");
    constexpr bool permitted = !typed || !is_written(role) || Writable<X>;
    static_assert(permitted, "streamdsl: a const stream, or a view of one, cannot be written");
    return typed && ranked && permitted;
  }

  static auto hold(const Call& call, X& given) {
    if constexpr (!valid) {
      return Direct{};
    } else if constexpr (OnHost<Given>) {
      if constexpr (std::integral<Given> && std::integral<T>) {
        if (!fits<T>(given)) {
          fail(ErrorCode::invalid_argument,
               {call.name(), ": argument ", call.argument, " is ", given, ", which does not fit its ", 8 * sizeof(T),
                "-bit parameter; pass a value in range, or widen the parameter"});
        }
      }
      return to_node_of<T>(call.name(), given);
    } else if constexpr (is_stream) {
      return &window_of(given);
    } else {
      return to_node(given);
    }
  }

 public:
  static constexpr bool valid = check();
  using Held = decltype(hold(std::declval<Call&>(), std::declval<X&>()));
  using Input = std::conditional_t<role == ir::Role::input && !is_stream, Held, typename Traits::Input>;
  static constexpr int output_rank = role == ir::Role::output || role == ir::Role::in_out ? given_rank : 0;
  static constexpr int input_rank = role == ir::Role::input ? given_rank : 0;

  ArgumentShape shape;

  // Binds the argument. This object must outlive the launch, whose uniforms point into it.
  Argument(Call& call, X& given) : shape{{}, is_written(role), ++call.argument}, held_(hold(call, given)) {
    if constexpr (is_stream) {
      call.add(*held_);
      shape.extents = is_elementwise(role) ? held_->region.extents : Axes{};
    } else {
      held_.bind(call, shape.extents);
    }
  }
  Argument(const Argument&) = delete;
  Argument& operator=(const Argument&) = delete;

 private:
  Held held_;
};

// The elements of an expression that was given for a Gather.
template <Storable T, int N>
struct Evaluated : Expression<T, N> {
  Window window;

  friend const Window& window_of(const Evaluated& evaluated) { return evaluated.window; }
};

template <class Declared, class X>
concept GatheredExpression = ParameterOf<Declared>::role == ir::Role::gather&& Lazy<X> && !Windowed<X> && !Split<X> &&
                             is_same_element<ElementOf<X>, typename ParameterOf<Declared>::Element>();

template <class X>
Backend* backend_under([[maybe_unused]] const X& x) {
  if constexpr (Windowed<X>) {
    return window_of(x).backend();
  } else {
    return nullptr;
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// An expression without streams goes to the device of the other arguments. The result is const so that it binds as a
// const stream would.
template <Lazy X, class... Arguments>
// NOLINTNEXTLINE(readability-const-return-type)
const Evaluated<ElementOf<X>, rank_of<X>> evaluated(const X& x, const Arguments&... arguments) {
  using T = ElementOf<X>;
  const NodeOf<X> root = to_node(x);
  CallOf<NodeOf<X>::parameter_count> call("kernel");
  Backend* device = nullptr;
  ((device = device != nullptr ? device : backend_under(arguments)), ...);
  call.use_device(device);
  const Axes shape = measure(call, root);
  Evaluated<T, rank_of<X>> result{{}, allocate_window(call.backend(), sizeof(T), shape)};
  assign<T, rank_of<X>>("kernel", result.window, root);
  return result;
}

// The argument for the parameter at `Position`.
template <std::size_t Position, class... Declared, class... Arguments>
decltype(auto) argument_for(TypeList<Declared...> /*signature*/, Arguments&... arguments) {
  constexpr bool takes[] = {ParameterOf<Declared>::takes_argument...};
  if constexpr (takes[Position]) {
    constexpr std::size_t number = [&] {
      std::size_t before = 0;
      for (std::size_t other = 0; other < Position; ++other) {
        before += takes[other] ? 1 : 0;
      }
      return before;
    }();
    auto& given = std::get<number>(std::tie(arguments...));
    using Own = std::tuple_element_t<Position, std::tuple<Declared...>>;
    if constexpr (GatheredExpression<Own, std::remove_cvref_t<decltype(given)>>) {
      return evaluated(given, arguments...);
    } else {
      return given;
    }
  } else {
    static NoArgument none;
    return (none);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
