// The two ways for a user to overrule a derivative.
#pragma once

#include "streamdsl/autodiff/passes/writer.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/lang/instance.hpp"

namespace streamdsl {
namespace detail::derivative {

// The same value. Its derivative is that of `other`, or else it has none.
constexpr Operand with_slope_of(Builder& builder, Type type, const Operand& value, Id other) {
  const Writer code(builder);
  const Id own = value.id_in(builder, type);
  const unsigned mark = other == no_id ? ir::no_slope : ir::slope_of_last;
  return {&builder, code.select(code.whole(Type::boolean, 1), own, other == no_id ? own : code.as(type, other), mark)};
}

struct Stop {
  template <class X>
  constexpr Value<ElementOf<X>> operator()(const X& x) const {
    Fields<ElementOf<X>> fields = read(x);
    for (int field = 0; field < fields.count; ++field) {
      if (Operand& own = fields.at[field]; own.builder != nullptr && is_real(fields.type(field))) {
        own = with_slope_of(*own.builder, fields.type(field), own, no_id);
      }
    }
    return Value<ElementOf<X>>(fields);
  }
};

// Null if it is no device value.
template <class X>
constexpr Builder* builder_behind([[maybe_unused]] const X& x) {
  Builder* found = nullptr;
  if constexpr (Symbolic<X>) {
    for (const Operand& field : handles_of(x).at) {
      found = found != nullptr ? found : field.builder;
    }
  }
  return found;
}

template <class... Arguments>
constexpr Builder* builder_behind_any(const Arguments&... arguments) {
  Builder* found = nullptr;
  return ((found = found != nullptr ? found : builder_behind(arguments)), ..., found);
}

template <class F, class... Slopes>
struct Ruled {
  template <class... Arguments>
  constexpr auto operator()(const Arguments&... arguments) const {
    static_assert(sizeof...(Slopes) <= sizeof...(Arguments),
                  "streamdsl: sd::with_derivative takes at most one lambda for each argument of the function");
    if constexpr ((Lazy<Arguments> || ...)) {
      return streamdsl::map(*this, arguments...);
    } else if constexpr ((OnHost<Arguments> && ...)) {
      return F{}(arguments...);
    } else {
      static_assert(((Eager<Arguments> || std::same_as<Arguments, Instance>)&&...),
                    "streamdsl: a function with a derivative of its own takes values, and perhaps the Instance; read a "
                    "Gather or an array before the call");
      return on_device(std::index_sequence_for<Arguments...>{}, arguments...);
    }
  }

 private:
  template <std::size_t... Number, class... Arguments>
  static constexpr auto on_device(std::index_sequence<Number...> /*numbers*/, const Arguments&... arguments) {
    using Result = ElementOf<decltype(F{}(arguments...))>;
    Fields<Result> result = read(F{}(arguments...));
    if (Builder* const builder = builder_behind_any(arguments...)) {
      List<Id> terms(result.count);
      for (int field = 0; field < result.count; ++field) {
        terms[field] = no_id;
      }
      (add_terms<Number, Result>(Writer(*builder), terms, arguments, arguments...), ...);
      for (int field = 0; field < result.count; ++field) {
        Operand& own = result.at[field];
        own = is_real(result.type(field)) ? with_slope_of(*builder, result.type(field), own, terms[field]) : own;
      }
    }
    return Value<Result>(result);
  }

  // Each is a slope times a field of the argument. Nothing uses their values, so compilers drop them.
  template <std::size_t Number, class Result, class X, class... Arguments>
  static constexpr void add_terms(const Writer& code, List<Id>& terms, const X& x, const Arguments&... arguments) {
    if constexpr (Symbolic<X>) {
      constexpr bool has_rule = Number < sizeof...(Slopes);
      const auto given = read(x);
      const auto slopes = slopes_by<Number>(arguments...);
      static_assert(
          !has_rule || slopes.count == given.count * Fields<Result>::count,
          "streamdsl: a lambda of sd::with_derivative returns one slope for each number of the result and each "
          "of its argument, such as a scalar, a vector or a matrix with a row for each of the result's");
      for (int entry = 0; entry < terms.size * given.count; ++entry) {
        const Type type = slope_type(Fields<Result>::type(entry / given.count));
        if (const int field = entry % given.count; is_real(type) && is_real(given.type(field))) {
          const int place = has_rule ? entry : 0;
          const Id slope = code.as(type, slopes.at[place].id_in(code.out, slopes.type(place)));
          const Id term =
              code.formula(Op::multiply, slope, code.as(type, given.at[field].id_in(code.out, given.type(field))));
          code.out.code[term].flags = has_rule ? ir::slope_of_last : ir::unknown_slope;
          terms[entry / given.count] = code.plus(terms[entry / given.count], term);
        }
      }
    }
  }

  template <std::size_t Number, class... Arguments>
  static constexpr auto slopes_by([[maybe_unused]] const Arguments&... arguments) {
    if constexpr (Number < sizeof...(Slopes)) {
      return read(std::tuple_element_t<Number, std::tuple<Slopes...>>{}(arguments...));
    } else {
      return Fields<float>{};
    }
  }
};

}  // namespace detail::derivative

/// The same value, as a constant: no derivative passes through it. It works in kernels and in expressions.
template <detail::AnyOperand X>
constexpr auto stop_gradient(const X& x) {
  return detail::invoke<detail::derivative::Stop>(x);
}

/// `f`, with derivatives of your own. Each of `slopes` takes the arguments of `f`, and gives the derivative by one of
/// them, in their order. None of the lambdas may capture.
template <class F, class... Slopes>
constexpr auto with_derivative(const F& /*f*/, const Slopes&... /*slopes*/) {
  static_assert(detail::Stateless<F> && (detail::Stateless<Slopes> && ...),
                "streamdsl: sd::with_derivative takes lambdas that do not capture; pass values as further arguments");
  return detail::derivative::Ruled<F, Slopes...>{};
}

}  // namespace streamdsl
