// An algorithm's operator as code to inline into a loop, with its operands in registers.
#pragma once

#include <cstring>

#include "streamdsl/native/control.hpp"
#include "streamdsl/native/start.hpp"

namespace streamdsl::detail::cpu {

using CombineEach = void (*)(const OperatorInfo&, std::byte* to, const void* first, const std::byte* from,
                             std::int64_t count);

// Combines or compares two elements with no native code. Each loop that has an operator inlined has a slow twin on
// this, for a processor that cannot run it. The result may be either operand.
void interpret_operator(const OperatorInfo& op, void* result, const void* left, const void* right);

STREAMDSL_DETAIL_COLD inline void combine_each_slowly(const OperatorInfo& op, std::byte* to, const void* first,
                                                      const std::byte* from, std::int64_t count) {
  const std::int64_t size = op.element_size();
  std::byte left[max_element_size];
  std::memcpy(left, first, static_cast<std::size_t>(size));
  for (std::int64_t offset = 0; offset < count * size; offset += size) {
    interpret_operator(op, to + offset, left, from + offset);
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

// An operator is an expression, so it has no arrays and needs no scratch memory.
template <class P>
STREAMDSL_DETAIL_INLINE void start_operator(Frame<P>& frame, const OperatorInfo& op) {
  std::byte* const no_elements[3] = {};
  start(frame, NativeCall{op.arguments, no_elements});
  run_block<0, P::program.size, Phase::prologue>(frame);
}

template <class P>
STREAMDSL_DETAIL_INLINE void run_operator(Frame<P>& frame) {
  frame.running = frame.active = splat(true);
  frame.continued = frame.returned = Mask{};
  run_block<0, P::program.size>(frame);
}

// A field in memory. Copying its bytes would make g++ keep a running float in an integer register, at thrice the delay.
template <class T>
struct [[gnu::packed, gnu::may_alias]] FieldPlace {
  std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value;
};

// g++ packs no member that has constructors.
template <NarrowFloat T>
struct [[gnu::may_alias]] FieldPlace<T> {
  T value;
};

// Combines or compares two elements.
template <Storable T, const ir::Program* Code, Storable Result = T>
class ScalarOperator {
  using P = Plan<Code, 0, 1, true>;

 public:
  STREAMDSL_DETAIL_INLINE ScalarOperator(const OperatorInfo& op) { start_operator(frame_, op); }

  // The result may be either operand.
  STREAMDSL_DETAIL_INLINE void operator()(Result& result, const T& left, const T& right) {
    const std::byte* const operands[] = {nullptr, reinterpret_cast<const std::byte*>(&left),
                                         reinterpret_cast<const std::byte*>(&right)};
    load_fields(operands, Fields{});
    run_operator(frame_);
    store_fields(reinterpret_cast<std::byte*>(&result), Fields{});
  }

 private:
  // The instructions that hold a field of the result or of an operand.
  static constexpr auto fields = [] {
    Ids<3 * field_count<T>> found;
    for (Id id = 0; id < Code->size; ++id) {
      if (Code->code[id].op == Op::element) {
        found.at[found.count++] = id;
      }
    }
    return found;
  }();
  using Fields = std::make_index_sequence<fields.count>;

  // Lists, since there may be more fields than a fold expression takes.
  template <std::size_t... I>
  STREAMDSL_DETAIL_INLINE void load_fields(const std::byte* const* operands, std::index_sequence<I...> /*fields*/) {
    [[maybe_unused]] const bool done[] = {(load_field<fields.at[I]>(operands), true)...};
  }

  template <std::size_t... I>
  STREAMDSL_DETAIL_INLINE void store_fields(std::byte* result, std::index_sequence<I...> /*fields*/) {
    [[maybe_unused]] const bool done[] = {(store_field<fields.at[I]>(result), true)...};
  }

  template <Id id>
  STREAMDSL_DETAIL_INLINE void load_field([[maybe_unused]] const std::byte* const* operands) {
    using Field = ElementField<P, id>;
    using Value = typename Held<P, id>::Scalar;
    Value value{};
    if constexpr (Field::number != 0) {
      value = static_cast<Value>(
          reinterpret_cast<const FieldPlace<Value>*>(operands[Field::number] + Field::offset)->value);
    }
    Held<P, id>::set(cell<id>(frame_), value);
  }

  template <Id id>
  STREAMDSL_DETAIL_INLINE void store_field([[maybe_unused]] std::byte* result) {
    using Field = ElementField<P, id>;
    if constexpr (Field::number == 0) {
      reinterpret_cast<FieldPlace<typename Held<P, id>::Scalar>*>(result + Field::offset)->value =
          scalar_of<id>(frame_);
    }
  }

  Frame<P> frame_;
};

// Combines two packs of scalars, lane by lane.
template <Scalar T, const ir::Program* Code>
class PackOperator {
 public:
  STREAMDSL_DETAIL_INLINE PackOperator(const OperatorInfo& op) { start_operator(frame_, op); }

  STREAMDSL_DETAIL_INLINE Pack<T> operator()(const Pack<T>& left, const Pack<T>& right) {
    pass<0>(frame_, Pack<T>{});
    pass<1>(frame_, left);
    pass<2>(frame_, right);
    run_operator(frame_);
    return pack_of<variable_of(*Code, 0)>(frame_);
  }

 private:
  Frame<Plan<Code, 0>> frame_;
};

// Other elements cost more to move in and out of packs than packs save.
template <Storable T>
inline constexpr bool fills_lanes = Scalar<T> && sizeof(T) >= 4;

// Puts an element in front of each of the others. It is copied first, so that no store can seem to change it.
template <Storable T, const ir::Program* Code>
void combine_each(const OperatorInfo& op, std::byte* to, const void* first, const std::byte* from, std::int64_t count) {
  T left;
  std::memcpy(static_cast<void*>(&left), first, sizeof left);
  T* const results = reinterpret_cast<T*>(to);
  const T* const rights = reinterpret_cast<const T*>(from);
  std::int64_t item = 0;
  if constexpr (fills_lanes<T>) {
    PackOperator<T, Code> combine(op);
    for (; item + lanes <= count; item += lanes) {
      const Pack<T> right = load_pack<T, sizeof(T)>(reinterpret_cast<const std::byte*>(rights + item));
      store_pack<T, sizeof(T)>(reinterpret_cast<std::byte*>(results + item), combine(splat(left), right));
    }
  }
  ScalarOperator<T, Code> combine(op);
  for (; item < count; ++item) {
    combine(results[item], left, rights[item]);
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code>
CombineEach each_combiner() {
  return native_or<&combine_each<T, Code>, &combine_each_slowly>();
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
