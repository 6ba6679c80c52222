// The derivative of a function, written into the kernel that calls it.
#pragma once

#include "streamdsl/autodiff/passes/derive.hpp"
#include "streamdsl/autodiff/rules.hpp"

namespace streamdsl {
namespace detail::derivative {

constexpr bool has_effects(const Outline& code) {
  int loops = 0;
  for (Id id = code.first; id < code.program.size; ++id) {
    const Op op = code[id].op;
    loops += is_loop(op) ? 1 : op == Op::loop_end ? -1 : 0;
    const bool leaves = op == Op::early_return || (has(op, ir::is::jumps) && loops == 0);
    if (leaves || op == Op::note || op == Op::barrier || op == Op::atomic ||
        (code.changes(id) && code.state_of(id) < code.first)) {
      return true;
    }
  }
  return false;
}

// The function's own code stays where it is, since rehearsals count on a capture that only grows. Its derivative
// follows. One number takes forward mode, which needs no checkpoints.
class GradientWriter : Writer {
 public:
  // Gives the argument's fields names of their own, before the function runs.
  constexpr GradientWriter(Builder& builder, Operand* fields, const Field* types, int count, Type result)
      : Writer(builder), mode_(count == 1 ? Mode::forward : Mode::reverse) {
    const bool is_forward = mode_ == Mode::forward;
    for (int field = 0; field < count; ++field) {
      const Type type = types[field].type;
      fields[field] = {&out, read(variable(fields[field].id_in(out, type)))};
      const Id twin = is_forward ? real(slope_type(type), 1) : variable(zero(slope_type(type)));
      ports_.push({fields[field].id, 0, twin, is_real(type), false});
    }
    result_ = is_forward ? variable(zero(result)) : no_id;
    slope_ = variable(real(slope_type(result), is_forward ? 0 : 1));
    first_ = out.code.size;
  }

  // Sets the fields to the derivative.
  constexpr void finish(Id result, Operand* fields) {
    const int count = ports_.size;
    if (out.misuse == Misuse::none) {
      derive_from(result);
    }
    for (int field = 0; field < count; ++field) {
      fields[field].id = as(type_at(ports_[field].id), read(mode_ == Mode::forward ? slope_ : ports_[field].twin));
    }
  }

 private:
  constexpr void derive_from(Id result) {
    Misuse obstacle = has_effects(Outline(out.program(), first_)) ? Misuse::derives_effects : Misuse::none;
    if (mode_ == Mode::forward) {
      write(result_, result);
    }
    ports_.push({mode_ == Mode::forward ? result_ : variable(result), 0, slope_, false, true});
    Builder derived;
    obstacle = obstacle != Misuse::none ? obstacle : derive(mode_, out, first_, ports_, derived, [](const Writer&) {});
    obstacle = obstacle != Misuse::none ? obstacle : keep_needed(derived, first_, out);
    if (obstacle != Misuse::none) {
      out.refuse(obstacle);
    }
  }

  Mode mode_;
  List<Port> ports_;
  Id result_ = no_id;
  Id slope_ = no_id;
  Id first_ = no_id;
};

template <Storable T>
constexpr bool has_floats() {
  bool found = false;
  for (const Field& field : fields_of<T>) {
    found = found || is_real(field.type);
  }
  return found;
}

// It derives from the function so that it is empty if that is.
template <std::size_t Position, class F>
class Gradient : F {
 public:
  constexpr Gradient() = default;
  constexpr explicit Gradient(const F& f) : F(f) {}

  template <class... Arguments>
  constexpr auto operator()(const Arguments&... arguments) const {
    static_assert(Position < sizeof...(Arguments), "streamdsl: sd::grad<I> counts the function's arguments from 0");
    if constexpr ((Lazy<Arguments> || ...)) {
      static_assert(
          Stateless<F>,
          "streamdsl: on streams, sd::grad takes a lambda that does not capture; pass values as further arguments");
      if constexpr (Stateless<F>) {
        return streamdsl::map(*this, arguments...);
      }
    } else {
      static_assert(
          (Symbolic<Arguments> || ...),
          "streamdsl: sd::grad works on streams and in kernels; pass a stream, or a value such as it.var(2.0)");
      return by_argument(std::index_sequence_for<Arguments...>{}, std::get<Position>(std::tie(arguments...)),
                         arguments...);
    }
  }

 private:
  template <std::size_t Number, class Chosen, class Other>
  static constexpr const auto& either(const Chosen& chosen, const Other& other) {
    if constexpr (Number == Position) {
      return chosen;
    } else {
      return other;
    }
  }

  template <std::size_t... Number, Eager X, class... Arguments>
  constexpr auto by_argument(std::index_sequence<Number...> /*numbers*/, const X& x,
                             const Arguments&... arguments) const {
    using T = ElementOf<X>;
    const F& f = *this;
    using Result = ElementOf<decltype(f(either<Number>(std::declval<const Value<T>&>(), arguments)...))>;
    static_assert(has_floats<T>(),
                  "streamdsl: sd::grad takes the derivative by a floating-point argument; use sd::cast");
    static_assert(Scalar<Result> && is_real(type_of<Result>),
                  "streamdsl: sd::grad takes a function that returns one real number; for more, use sd::forward or "
                  "sd::backward on a kernel");
    Builder* const builder = builder_behind_any(arguments...);
    if (builder == nullptr) {
      fail(ErrorCode::invalid_argument, {"grad: every argument is a literal; pass one as it.var(...)"});
    }
    Fields<T> fields = read(x);
    GradientWriter writer(*builder, fields.at, fields_of<T>.data(), fields.count, type_of<Result>);
    const Value<T> own(fields);
    writer.finish(read(f(either<Number>(own, arguments)...)).at[0].id_in(*builder, type_of<Result>), fields.at);
    return Value<T>(fields);
  }
};

}  // namespace detail::derivative

/// A function with the arguments of `f`, which gives the derivative of its scalar result by argument I, in that
/// argument's type. It works in kernels and on streams, and it nests.
template <std::size_t I = 0, class F>
constexpr auto grad(const F& f) {
  static_assert(std::is_class_v<F>, "streamdsl: sd::grad takes a lambda or function object, not a function pointer");
  return detail::derivative::Gradient<I, F>(f);
}

}  // namespace streamdsl
