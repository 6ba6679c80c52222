// Native code for arithmetic, with no function of its own for each instruction. A compiler's time goes on functions:
// clang 14's OpenMP pass even takes the square of their number.
#pragma once

#include "streamdsl/ir/fuse_multiply_add.hpp"
#include "streamdsl/native/arithmetic.hpp"
#include "streamdsl/native/frame.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <Op op, class T, class Result, class Operand>
STREAMDSL_DETAIL_INLINE auto compute_as(Operand a, Operand b = Operand(), Operand c = Operand()) {
  if constexpr (Result::varies) {
    return compute<op, T>(a, b, c);
  } else {
    return ir::compute<op, T>(a, b, c);
  }
}

inline constexpr unsigned small_division = 1;  // A flag of Op::divide.

// Nothing here names the program, so all kernels share the instantiations. The last four parameters are Finders.
template <Op op, unsigned Flags, class Target, class A, class B, class C>
struct SharedStep {
  STREAMDSL_DETAIL_INLINE static bool run(const Homes& frame, Cell* cells, std::uint64_t result_key,
                                          std::uint64_t a_key, std::uint64_t b_key, std::uint64_t c_key) {
    using Result = typename Target::Held;
    using To = typename Result::Scalar;
    using From = typename A::Held::Scalar;
    Cell spare_a;
    Cell spare_b;
    Cell spare_c;
    Cell& result = Target::find(frame, cells, result_key, spare_a);
    const Cell& first = A::find(frame, cells, a_key, spare_a);
    const auto a = A::Held::template for_use_by<Result>(first);
    const auto b = B::Held::template for_use_by<Result>(B::find(frame, cells, b_key, spare_b));
    const auto c = C::Held::template for_use_by<Result>(C::find(frame, cells, c_key, spare_c));
    if constexpr (op == Op::select && A::Held::varies) {
      Result::set(result, select<To>(a, b, c));
    } else if constexpr (op == Op::select) {
      Result::set(result, A::Held::scalar(first) ? b : c);
    } else if constexpr (op == Op::convert && Result::varies) {
      Result::set(result, convert<To, From>(a));
    } else if constexpr (op == Op::convert) {
      Result::set(result, ir::convert<To>(a));
    } else if constexpr (op == Op::bit_cast && Result::varies) {
      Result::set(result, reinterpret<To, From>(a));
    } else if constexpr (op == Op::bit_cast) {
      Result::set(result, __builtin_bit_cast(To, a));
    } else if constexpr (op == Op::read || op == Op::variable || op == Op::write) {
      Result::set(result, a);
    } else if constexpr (op == Op::mad && Flags == ir::negated_product) {
      Result::set(result, compute_as<op, From, Result>(compute_as<Op::negate, From, Result>(a), b, c));
    } else if constexpr (op == Op::mad && Flags == ir::negated_addend) {
      Result::set(result, compute_as<op, From, Result>(a, b, compute_as<Op::negate, From, Result>(c)));
    } else if constexpr (op == Op::divide && Flags == small_division && Result::varies) {
      const float reciprocal = 1 / static_cast<float>(b[0]);
      const Native<float> quotients = __builtin_convertvector(a, Native<float>) * reciprocal + reciprocal / 2;
      Result::set(result, __builtin_convertvector(quotients, Mask));
    } else {
      Result::set(result, compute_as<op, From, Result>(a, b, c));
    }
    return true;
  }
};

// An instruction as an assignment. A missing operand repeats the first, and goes unused.
struct Formula {
  bool is_shared = false;  // It only computes one value from others, as a write does that all lanes make.
  Id result = 0;
  Id a = 0;
  Id b = 0;
  Id c = 0;
};

template <class P>
constexpr Formula formula_of(Id id) {
  const Op op = P::program.code[id].op;
  const Id* const operands = P::program.code[id].operands;
  if (op == Op::write) {
    return {!P::divergent(id), operands[0], operands[1], operands[1], operands[1]};
  }
  if (is_arithmetic(op) || op == Op::read || op == Op::variable) {
    return {op != Op::call, id, operands[0], operands[operands[1] == ir::no_id ? 0 : 1],
            operands[operands[2] == ir::no_id ? 0 : 2]};
  }
  return {false, id, id, id, id};
}

template <class P, Id id>
inline constexpr Formula formula = formula_of<P>(id);

template <class P, Id id>
using SharedStepFor =
    SharedStep<P::program.code[id].op, P::note(id).is_small ? small_division : P::program.code[id].flags,
               Finder<P, formula<P, id>.result>, Finder<P, formula<P, id>.a>, Finder<P, formula<P, id>.b>,
               Finder<P, formula<P, id>.c>>;

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
