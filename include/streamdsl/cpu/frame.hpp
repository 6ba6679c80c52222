// The state of one vector of instances. It is only ever indexed by constants, so the compiler keeps it in registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/cpu/pack.hpp"
#include "streamdsl/cpu/plan.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Holds one value, always as the same member: a pack if it varies, else the scalar of its first lane.
union Cell {
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  float f32;
  double f64;
  Pack<std::int32_t> i32s;
  Pack<std::uint32_t> u32s;
  Pack<std::int64_t> i64s;
  Pack<std::uint64_t> u64s;
  Pack<float> f32s;
  Pack<double> f64s;
};

template <bool Condition>
constexpr auto either(auto yes, auto no) {
  if constexpr (Condition) {
    return yes;
  } else {
    return no;
  }
}

// Picking from a std::tuple of the members would be shorter, but building one is slow to compile.
template <class T, bool Varies>
inline constexpr auto member_for = [] {
  constexpr Type type = type_of<Lane<T>>;
  if constexpr (type == Type::i32) {
    return either<Varies>(&Cell::i32s, &Cell::i32);
  } else if constexpr (type == Type::u32) {
    return either<Varies>(&Cell::u32s, &Cell::u32);
  } else if constexpr (type == Type::i64) {
    return either<Varies>(&Cell::i64s, &Cell::i64);
  } else if constexpr (type == Type::u64) {
    return either<Varies>(&Cell::u64s, &Cell::u64);
  } else if constexpr (type == Type::f32) {
    return either<Varies>(&Cell::f32s, &Cell::f32);
  } else {
    return either<Varies>(&Cell::f64s, &Cell::f64);
  }
}();

// A parameter's memory, copied here so that stores to streams cannot seem to change it.
struct Source {
  std::byte* data;
  std::int32_t extents[max_rank];
  std::int64_t steps[max_rank];  // In bytes.
};

template <class P>
struct Frame {
  using Plan = P;

  Cell cells[P::program.size + 1];
  Source sources[P::program.parameter_count + 1];
  Mask running;    // Never empty while code runs, except in a speculated branch.
  Mask continued;  // Waiting for the innermost loop's next trip.
  Mask returned;
  Mask active;
  std::int64_t position;  // Of the first lane among the elementwise parameters' elements.
  std::int32_t index[max_rank];
  std::int32_t group_index[max_rank];
  std::int32_t group_id[max_rank];
  std::int32_t domain[max_rank];
  std::byte* shared;
  std::byte* privates;
  Cell* homes;
};

// How an instruction's value is held. Instructions that agree in this share one instantiation of each accessor.
template <class T, Variation V>
struct Holding {
  using Scalar = T;
  static constexpr bool varies = V == Variation::varying;
  static constexpr auto member = member_for<T, varies>;

  STREAMDSL_DETAIL_INLINE static T scalar(const Cell& cell) { return static_cast<T>(cell.*member); }

  STREAMDSL_DETAIL_INLINE static Pack<T> pack(const Cell& cell) {
    if constexpr (varies) {
      return cell.*member;
    } else if constexpr (V == Variation::linear) {
      return count_from(scalar(cell));
    } else {
      return splat(scalar(cell));
    }
  }

  // The pack or the scalar, whichever a value held as `Other` needs.
  template <class Other>
  STREAMDSL_DETAIL_INLINE static auto for_use_by(const Cell& cell) {
    if constexpr (Other::varies) {
      return pack(cell);
    } else {
      return scalar(cell);
    }
  }

  STREAMDSL_DETAIL_INLINE static void set(Cell& cell, std::conditional_t<varies, Pack<T>, T> value) {
    cell.*member = value;
  }
};

template <class P, Id id>
using Held = Holding<Stored<P::program.code[id].type>, P::variation(id)>;

// Constants are set where they are used, so that they need no home.
template <Id id, class P>
STREAMDSL_DETAIL_INLINE Cell& cell(Frame<P>& frame) {
  if constexpr (P::note(id).home >= 0) {
    return frame.homes[P::note(id).home];
  } else {
    if constexpr (P::program.code[id].op == Op::constant) {
      constexpr auto value = from_bits<typename Held<P, id>::Scalar>(P::program.code[id].bits);
      frame.cells[id].*Held<P, id>::member = value;
    }
    return frame.cells[id];
  }
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto scalar_of(Frame<P>& frame) {
  return Held<P, id>::scalar(cell<id>(frame));
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto pack_of(Frame<P>& frame) {
  return Held<P, id>::pack(cell<id>(frame));
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
