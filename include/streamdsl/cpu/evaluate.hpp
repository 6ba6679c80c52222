// Native code for the instructions that are not control flow.
#pragma once

#include <cstddef>
#include <cstdint>

#include "streamdsl/cpu/access.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <const ir::Program* Callee, class T>
Pack<T> call(Pack<T> a, Pack<T> b, Pack<T> c);

template <Op op, class T, class Result, class Operand>
STREAMDSL_DETAIL_INLINE auto compute_as(Operand a, Operand b = Operand(), Operand c = Operand()) {
  if constexpr (Result::varies) {
    return compute<op, T>(a, b, c);
  } else {
    return ir::compute<op, T>(a, b, c);
  }
}

// One arithmetic instruction. Nothing here names the program, so all kernels share the instantiations.
template <Op op, unsigned Flags, class Result, class A, class B, class C>
STREAMDSL_DETAIL_INLINE void evaluate_arithmetic(Cell& result, const Cell& first, const Cell& second,
                                                 const Cell& third) {
  using To = typename Result::Scalar;
  using From = typename A::Scalar;
  const auto a = A::template for_use_by<Result>(first);
  const auto b = B::template for_use_by<Result>(second);
  const auto c = C::template for_use_by<Result>(third);
  if constexpr (op == Op::select && A::varies) {
    Result::set(result, select<To>(a, b, c));
  } else if constexpr (op == Op::select) {
    Result::set(result, A::scalar(first) ? b : c);
  } else if constexpr (op == Op::convert && Result::varies) {
    Result::set(result, convert<To, From>(a));
  } else if constexpr (op == Op::convert) {
    Result::set(result, ir::convert<To>(a));
  } else if constexpr (op == Op::bit_cast && Result::varies) {
    Result::set(result, reinterpret<To, From>(a));
  } else if constexpr (op == Op::bit_cast) {
    Result::set(result, __builtin_bit_cast(To, a));
  } else if constexpr (op == Op::read || op == Op::variable) {
    Result::set(result, a);
  } else if constexpr (op == Op::mad && Flags == ir::negated_product) {
    Result::set(result, compute_as<op, From, Result>(compute_as<Op::negate, From, Result>(a), b, c));
  } else if constexpr (op == Op::mad && Flags == ir::negated_addend) {
    Result::set(result, compute_as<op, From, Result>(a, b, compute_as<Op::negate, From, Result>(c)));
  } else {
    Result::set(result, compute_as<op, From, Result>(a, b, c));
  }
}

// Where an elementwise parameter's field lies for the frame's first lane, and how far apart the lanes are.
template <class P, Id id>
struct ElementField {
  static constexpr const ir::Instruction& instruction = P::program.code[id];
  static constexpr const ir::Resource& resource = P::program.resources[instruction.resource];
  static constexpr int number = instruction.resource;
  static constexpr std::int64_t offset = resource.fields[instruction.part].offset;
  static constexpr std::int64_t step =
      std::int64_t{resource.element_size} * (resource.role == Role::input ? P::input_step : 1);

  STREAMDSL_DETAIL_INLINE static std::byte* place(Frame<P>& frame) {
    return frame.sources[number].data + frame.position * step + offset;
  }
};

template <Id id, class P>
STREAMDSL_DETAIL_INLINE void fill_private_array(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  constexpr const ir::Resource& array = P::program.resources[instruction.resource];
  constexpr std::int64_t step = P::analysis.private_offset(array, array.field_count);
  constexpr std::int64_t start =
      P::analysis.array_offsets[instruction.resource] + P::analysis.private_offset(array, instruction.part);
  constexpr std::int64_t end = start + array.extents.product() * step;
  using T = Lane<Stored<instruction.type>>;
  for (std::int64_t offset = start; offset < end; offset += step) {
    store_pack<T, sizeof(T)>(frame.privates + offset, pack_of<instruction.operands[0]>(frame));
  }
}

// What an instance knows when it starts.
template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto starting_value(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  using T = Stored<instruction.type>;
  if constexpr (instruction.op == Op::uniform) {
    return load<T>(frame.sources[instruction.resource].data + ElementField<P, id>::offset);
  } else if constexpr (instruction.op == Op::extent) {
    return frame.sources[instruction.resource].extents[instruction.part];
  } else if constexpr (instruction.op == Op::domain_extent) {
    return frame.domain[instruction.part];
  } else if constexpr (instruction.op == Op::index) {
    return frame.index[instruction.part];
  } else if constexpr (instruction.op == Op::group_index) {
    return frame.group_index[instruction.part];
  } else if constexpr (instruction.op == Op::group_id) {
    return frame.group_id[instruction.part];
  } else if constexpr (instruction.op == Op::active) {
    return frame.active;
  } else if constexpr (P::alone) {
    constexpr bool is_output = P::program.resources[instruction.resource].role == Role::output;
    return is_output ? T{} : load<T>(ElementField<P, id>::place(frame));
  } else if constexpr (P::program.resources[instruction.resource].role == Role::output) {
    return Pack<T>{};
  } else {
    __builtin_prefetch(host_pointer<void>(host_address(ElementField<P, id>::place(frame)) + tuning::prefetch_bytes));
    return load_pack<T, ElementField<P, id>::step>(ElementField<P, id>::place(frame));
  }
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE void evaluate(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  constexpr Op op = instruction.op;
  // A missing operand repeats the first, and goes unused.
  constexpr Id a = instruction.operands[0];
  constexpr Id b = instruction.operands[1] == ir::no_id ? a : instruction.operands[1];
  constexpr Id c = instruction.operands[2] == ir::no_id ? a : instruction.operands[2];
  using Result = Held<P, id>;
  using T = typename Result::Scalar;
  if constexpr (op == Op::call) {
    const Pack<T> result = call<instruction.callee, T>(pack_of<a>(frame), pack_of<b>(frame), pack_of<c>(frame));
    if constexpr (Result::varies) {
      Result::set(cell<id>(frame), result);
    } else {
      Result::set(cell<id>(frame), lane_of<T>(result, 0));
    }
  } else if constexpr (is_arithmetic(op) || op == Op::read || op == Op::variable) {
    evaluate_arithmetic<op, instruction.flags, Result, Held<P, a>, Held<P, b>, Held<P, c>>(
        cell<id>(frame), cell<a>(frame), cell<b>(frame), cell<c>(frame));
  } else if constexpr (op == Op::write && P::divergent(id)) {
    Held<P, a>::set(cell<a>(frame), select<T>(frame.running, pack_of<b>(frame), pack_of<a>(frame)));
  } else if constexpr (op == Op::write) {
    Held<P, a>::set(cell<a>(frame), Held<P, b>::template for_use_by<Held<P, a>>(cell<b>(frame)));
  } else if constexpr (op == Op::load) {
    Result::set(cell<id>(frame), Access<P, id>::load(frame));
  } else if constexpr (op == Op::store) {
    Access<P, id>::store(frame);
  } else if constexpr (op == Op::atomic) {
    Result::set(cell<id>(frame), Access<P, id>::atomic(frame));
  } else if constexpr (op == Op::fill) {
    fill_private_array<id>(frame);
  } else {
    Result::set(cell<id>(frame), starting_value<id>(frame));
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
