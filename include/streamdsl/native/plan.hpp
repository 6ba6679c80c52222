// What is decided about a program, at compile time, before its native code is instantiated.
#pragma once

#include "streamdsl/backend/region.hpp"
#include "streamdsl/ir/find_nearly_linear.hpp"
#include "streamdsl/ir/marks.hpp"
#include "streamdsl/ir/profile.hpp"
#include "streamdsl/native/hints.hpp"
#include "streamdsl/native/isa.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

using ir::Id;
using ir::Op;
using ir::Role;
using ir::Variation;

// Clang refuses fold expressions of more than 256 terms.
inline constexpr int fold_limit = 128;

// A compiler's time grows with the square of a function's length. So a longer program than this is cut into pieces of
// up to fold_limit instructions, each a function of its own.
inline constexpr int longest_uncut = 640;

// A group runs one vector of instances at a time from barrier to barrier. The statements in between are a segment.
struct Note {
  Id last = 0;               // Where the statement that starts here ends.
  Id middle = 0;             // A branch's else, or its end.
  bool has_barrier = false;  // The statement is, or holds, a barrier.
  bool hoisted = false;      // It is the same for a whole run of instances, and is worked out before them.
  bool is_small = false;     // A division, which floats can do.
  bool leads = false;        // A load, which prefetches.
  bool is_steady = false;    // An access that moves evenly along one row of a stream.
  int home = -1;             // Where a value that outlives its segment or its piece is kept.
  Id piece_end = 0;          // Of the piece that starts here.
};

template <int Size, int ResourceCount>
struct Analysis {
  ir::Behaviour behaviours[Size + 1] = {};
  Note notes[Size + 1] = {};
  std::int64_t array_offsets[ResourceCount + 1] = {};  // Within the shared, or one vector's private, bytes.
  std::int64_t shared_bytes = 0;
  std::int64_t private_bytes = 0;
  int home_count = 0;
  int steady_count = 0;

  constexpr Analysis(const ir::Program& program, int rank, bool alone, bool cut) {
    ir::find_variation(program, alone ? ir::alone : rank - 1, behaviours);
    ir::find_nearly_linear(program, behaviours);
    match_blocks(program);
    place_arrays(program);
    for_each_leading_load(program, behaviours, [&](Id id) { notes[id].leads = true; });
    if (program.contains(Op::divide)) {
      for_each_small_division(program, [&](Id id) { notes[id].is_small = true; });
    }
    if (cut) {
      cut_pieces(program);
    }
    if (program.group.rank != 0 || cut) {
      find_homes(program, cut);
    } else if (rank != 0) {
      find_hoisted(program, alone);
      find_steady(program);
    }
  }

  // If a location's last index is a linear one that is wrapped, mirrored or otherwise led into its axis, this is that
  // one. Away from the edges the two are equal.
  [[nodiscard]] constexpr Id unfolded_index(const ir::Program& program, Id location) const {
    const ir::Instruction& locate = program.code[location];
    const int last = program.resources[locate.resource].extents.rank - 1;
    const ir::Instruction& index = program.code[locate.operands[last]];
    const Id given = index.op == Op::wrap || index.op == Op::mirror               ? index.operands[0]
                     : index.op == Op::select && index.flags == ir::only_at_edges ? index.operands[1]
                                                                                  : ir::no_id;
    return given != ir::no_id && behaviours[location].nearly_linear &&
                   behaviours[given].variation == Variation::linear && ir::stays_in_row(program, locate, behaviours)
               ? given
               : ir::no_id;
  }

  // A location's last index, as it is away from the edges.
  [[nodiscard]] constexpr Id moving_index(const ir::Program& program, Id location) const {
    const ir::Instruction& locate = program.code[location];
    const Id unfolded = unfolded_index(program, location);
    return unfolded != ir::no_id ? unfolded : locate.operands[program.resources[locate.resource].extents.rank - 1];
  }

 private:
  constexpr void match_blocks(const ir::Program& program) {
    ir::List<Id> open;
    for (Id id = 0; id < Size; ++id) {
      const Op op = program.code[id].op;
      notes[id].last = id;
      if (opens_block(op)) {
        open.push(id);
      } else if (op == Op::else_begin) {
        notes[open.back()].middle = id;
      } else if (closes_block(op)) {
        Note& opener = notes[open[--open.size]];
        opener.last = id;
        opener.middle = opener.middle == 0 ? id : opener.middle;
        notes[id].has_barrier = notes[opener.middle].has_barrier = opener.has_barrier;
      } else if (op == Op::barrier) {
        notes[id].has_barrier = true;
        for (int level = 0; level < open.size; ++level) {
          notes[open[level]].has_barrier = true;
        }
      }
    }
  }

  constexpr void place_arrays(const ir::Program& program) {
    for (int number = 0; number < ResourceCount; ++number) {
      const ir::Resource& array = program.resources[number];
      if (array.role == Role::shared_array) {
        array_offsets[number] = shared_bytes;
        shared_bytes += round_up(array.extents.product() * array.element_size, tuning::alignment);
      } else if (array.role == Role::private_array) {
        array_offsets[number] = private_bytes;
        private_bytes += array.extents.product() * private_offset(array, array.field_count);
      }
    }
  }

  // The C++ compiler cannot do this for loads, not knowing that no output overlaps a uniform or a gather.
  constexpr void find_hoisted(const ir::Program& program, bool alone) {
    for (Id id = 0; id < Size; ++id) {
      const ir::Instruction& instruction = program.code[id];
      const bool read_only = instruction.op == Op::load && !is_written(program.resources[instruction.resource].role);
      bool hoisted = behaviours[id].depth == 0 && behaviours[id].variation == Variation::uniform &&
                     (is_pure(instruction.op) || read_only);
      hoisted = hoisted && !(alone && instruction.op == Op::index);
      for (const Id operand : instruction.operands) {
        hoisted = hoisted && (operand == ir::no_id || notes[operand].hoisted);
      }
      notes[id].hoisted = hoisted;
    }
  }

  // Their indices must be short formulas of what is known before a row's first vector.
  constexpr void find_steady(const ir::Program& program) {
    constexpr std::int64_t too_long = 16;
    ir::List<std::int64_t> lengths(Size);
    const auto length = [&](Id id) { return id == ir::no_id ? 0 : lengths[id]; };
    for (Id id = 0; id < Size; ++id) {
      const ir::Instruction& instruction = program.code[id];
      const Op op = instruction.op;
      const bool is_index = instruction.type == Type::i32 || instruction.type == Type::u32;
      lengths[id] = too_long;
      if (is_index && (notes[id].hoisted || op == Op::constant || op == Op::index)) {
        lengths[id] = 1;
      } else if (is_index && (op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::shift_left ||
                              op == Op::convert)) {
        lengths[id] = least(1 + length(instruction.operands[0]) + length(instruction.operands[1]), too_long);
      }
      if ((op == Op::load || op == Op::store) && instruction.resource < program.parameter_count) {
        const Id moving = moving_index(program, instruction.operands[0]);
        bool is_steady = behaviours[moving].spacing > 0 && length(moving) < too_long;
        for (int axis = 0; axis < program.resources[instruction.resource].extents.rank - 1; ++axis) {
          const Id row = program.code[instruction.operands[0]].operands[axis];
          is_steady = is_steady && behaviours[row].variation == Variation::uniform && length(row) < too_long;
        }
        notes[id].is_steady = is_steady;
        steady_count += is_steady ? 1 : 0;
      }
    }
  }

  // A piece is whole statements. A block that is too long for one, or holds a barrier, has pieces within it.
  constexpr void cut_pieces(const ir::Program& program) {
    const auto ends_block = [&](Id id) {
      return closes_block(program.code[id].op) || program.code[id].op == Op::else_begin;
    };
    for (Id first = 0; first < Size;) {
      Id end = first;
      while (end < Size && notes[end].last < first + fold_limit && !notes[end].has_barrier && !ends_block(end)) {
        end = notes[end].last + 1;
      }
      notes[first].piece_end = end == first ? 0 : end;
      first = end == first ? first + 1 : end;
    }
  }

  constexpr void find_homes(const ir::Program& program, bool cut) {
    ir::List<int> segments(Size);
    const auto keep = [&](Id id) {
      const Op op = program.code[id].op;
      if (notes[id].home < 0 && (op != Op::constant || cut) && op != Op::locate) {
        notes[id].home = home_count++;
      }
    };
    int segment = 0;
    Id piece_end = 0;
    for (Id id = 0; id < Size; ++id) {
      const ir::Instruction& instruction = program.code[id];
      const bool starts_piece = notes[id].piece_end != 0;
      piece_end = starts_piece ? notes[id].piece_end : piece_end;
      const bool apart = cut ? id >= piece_end : notes[id].has_barrier;
      segment += apart || starts_piece ? 1 : 0;
      segments[id] = segment;
      segment += apart ? 1 : 0;
      if (instruction.op == Op::element && instruction.flags != 0) {
        keep(id);
      }
      // A location is worked out where it is used, so the use reads the indices.
      const bool accesses = has(instruction.op, ir::is::accesses);
      for (const ir::Instruction* user :
           {&instruction, accesses ? &program.code[instruction.operands[0]] : &instruction}) {
        for (const Id operand : user->operands) {
          if (operand != ir::no_id && segments[operand] != segments[id]) {
            keep(operand);
          }
        }
      }
      if (const Id index = accesses ? unfolded_index(program, instruction.operands[0]) : ir::no_id;
          index != ir::no_id && segments[index] != segments[id]) {
        keep(index);
      }
      if (instruction.op == Op::count_begin && apart) {
        keep(id);
      }
    }
  }

 public:
  // Where a field lies within an element of a private array, which holds a whole pack of each field.
  static constexpr std::int64_t private_offset(const ir::Resource& array, int field) {
    std::int64_t offset = 0;
    for (int before = 0; before < field; ++before) {
      offset += size_of(array.fields[before].type) == 8 ? 2 * vector_bytes : vector_bytes;
    }
    return offset;
  }
};

// `Rank` 0 plans a function, which takes its arguments in registers. The inputs' elements lie `InputStep` apart. With
// `Alone`, instances run one at a time, on scalars.
template <const ir::Program* Code, int Rank, int InputStep = 1, bool Alone = false>
struct Plan {
  static constexpr bool alone = Alone;
  static constexpr const ir::Program& program = *Code;
  static constexpr int rank = Rank;
  static constexpr int input_step = InputStep;
  static constexpr bool grouped = Code->group.rank != 0;
  static constexpr bool cut = Rank != 0 && Code->size > longest_uncut;
  // A piece's instructions are neighbours, so their numbers differ modulo this.
  static constexpr int cell_count = cut ? fold_limit : Code->size + 1;
  static constexpr Analysis<Code->size, Code->resource_count> analysis{*Code, Rank == 0 ? 1 : Rank, Alone, cut};

  static constexpr Variation variation(Id id) { return analysis.behaviours[id].variation; }
  static constexpr bool nearly_linear(Id id) { return analysis.behaviours[id].nearly_linear; }
  static constexpr bool divergent(Id id) { return analysis.behaviours[id].divergent; }
  static constexpr const Note& note(Id id) { return analysis.notes[id]; }
};

// Up to `Capacity` instruction numbers, and where the search for them stopped.
template <int Capacity>
struct Ids {
  Id at[Capacity + 1] = {};
  std::size_t count = 0;
  Id next = 0;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
