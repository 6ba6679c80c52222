// The state of one vector of instances. It is only ever indexed by constants, so the compiler keeps it in registers.
#pragma once

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/native/pack.hpp"
#include "streamdsl/native/plan.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Holds one value, always as the same member: a pack if it varies, else the scalar of its first lane.
union alignas(vector_bytes) Cell {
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

// Picks a member by its type. A std::tuple is slow to compile.
template <class Member>
struct Pointer {
  Member Cell::*to;
};

template <class... Member>
struct Pointers : Pointer<Member>... {
  constexpr explicit Pointers(Member Cell::*... members) : Pointer<Member>{members}... {}
};

inline constexpr Pointers cell_members(&Cell::i32, &Cell::u32, &Cell::i64, &Cell::u64, &Cell::f32, &Cell::f64,
                                       &Cell::i32s, &Cell::u32s, &Cell::i64s, &Cell::u64s, &Cell::f32s, &Cell::f64s);

// A parameter's memory, copied here so that stores to streams cannot seem to change it.
struct Source {
  std::byte* data;
  std::int32_t extents[max_rank];
  std::int64_t steps[max_rank];  // In bytes.
  std::uint32_t dense;           // The extent of the last axis, or 0 if it has gaps.
  std::uint32_t starts;          // How many places on it a whole vector can be loaded from.
};

STREAMDSL_DETAIL_INLINE std::uint32_t starts_in_row(std::int32_t extent) {
  return static_cast<std::uint32_t>(extent < lanes ? 0 : extent - lanes + 1);
}

struct Homes {
  Cell* homes;
};

// What a piece takes over from its caller.
template <int ParameterCount>
struct Surroundings : Homes {
  Source sources[ParameterCount + 1];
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
  bool in_interior = false;  // A constant wherever it is read, once the code is inlined.
};

template <class P>
struct Frame : Surroundings<P::program.parameter_count> {
  using Plan = P;

  Cell cells[P::cell_count];
};

// How an instruction's value is held. Instructions that agree in this share one instantiation of each accessor.
template <class T, Variation V>
struct Holding {
  using Scalar = T;
  static constexpr bool varies = V == Variation::varying;
  static constexpr auto member =
      static_cast<const Pointer<std::conditional_t<varies, Pack<T>, Lane<T>>>&>(cell_members).to;

  STREAMDSL_DETAIL_INLINE static T scalar(const Cell& cell) { return from_lane<T>(cell.*member); }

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
    if constexpr (NarrowFloat<T> && !varies) {
      cell.*member = to_lane(value);
    } else {
      cell.*member = value;
    }
  }
};

template <class P, Id id>
using Held = Holding<Stored<P::program.code[id].type>, P::variation(id)>;

enum class Kept { in_cell, at_home, as_constant };

// Finds a value from its key: the number of its cell or home, or a constant's bits.
template <class H, Kept kept>
struct Keeping {
  using Held = H;

  STREAMDSL_DETAIL_INLINE static Cell& find(const Homes& frame, Cell* cells, std::uint64_t key, Cell& spare) {
    if constexpr (kept == Kept::as_constant) {
      spare.*H::member = from_bits<Lane<typename H::Scalar>>(key);
      return spare;
    } else {
      return (kept == Kept::at_home ? frame.homes : cells)[key];
    }
  }
};

template <class P, Id id>
using Finder = Keeping<Held<P, id>, P::program.code[id].op == Op::constant ? Kept::as_constant
                                    : P::note(id).home >= 0                ? Kept::at_home
                                                                           : Kept::in_cell>;

template <class P, Id id>
inline constexpr std::uint64_t key = P::program.code[id].op == Op::constant
                                         ? P::program.code[id].bits
                                         : static_cast<std::uint64_t>(P::note(id).home >= 0 ? P::note(id).home
                                                                                            : id % P::cell_count);

// These three are instantiated for each instruction, so none calls another.
template <Id id, class P>
STREAMDSL_DETAIL_INLINE Cell& cell(Frame<P>& frame) {
  return Finder<P, id>::find(frame, frame.cells, key<P, id>, frame.cells[id % P::cell_count]);
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto scalar_of(Frame<P>& frame) {
  Cell spare;
  return Held<P, id>::scalar(Finder<P, id>::find(frame, frame.cells, key<P, id>, spare));
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto pack_of(Frame<P>& frame) {
  Cell spare;
  return Held<P, id>::pack(Finder<P, id>::find(frame, frame.cells, key<P, id>, spare));
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
