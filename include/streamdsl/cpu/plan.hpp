// What is decided about a program, at compile time, before its native code is instantiated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "streamdsl/backend/region.hpp"
#include "streamdsl/cpu/isa.hpp"
#include "streamdsl/cpu/tuning.hpp"
#include "streamdsl/ir/find_variation.hpp"
#include "streamdsl/ir/profile.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

using ir::Id;
using ir::Op;
using ir::Role;
using ir::Variation;

// A group runs one vector of instances at a time from barrier to barrier. The statements in between are a segment.
struct Note {
  Id last = 0;               // Where the statement that starts here ends.
  Id middle = 0;             // A branch's else, or its end.
  bool has_barrier = false;  // The statement is, or holds, a barrier.
  bool hoisted = false;      // It is the same for a whole run of instances, and is worked out before them.
  int home = -1;             // Where a value that outlives its segment is kept.
};

template <int Size, int ResourceCount>
struct Analysis {
  ir::Behaviour behaviours[Size + 1] = {};
  Note notes[Size + 1] = {};
  std::int64_t array_offsets[ResourceCount + 1] = {};  // Within the shared, or one vector's private, bytes.
  std::int64_t shared_bytes = 0;
  std::int64_t private_bytes = 0;
  int home_count = 0;

  constexpr Analysis(const ir::Program& program, int rank, bool alone) {
    ir::find_variation(program, alone ? ir::alone : rank - 1, behaviours);
    match_blocks(program);
    place_arrays(program);
    if (program.group.rank != 0) {
      find_homes(program);
    } else if (rank != 0) {
      find_hoisted(program, alone);
    }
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
        shared_bytes += divide_up(array.extents.product() * array.element_size, tuning::alignment) * tuning::alignment;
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
                     (instruction.op < Op::active || instruction.op == Op::locate || read_only);
      hoisted = hoisted && !(alone && instruction.op == Op::index);
      for (const Id operand : instruction.operands) {
        hoisted = hoisted && (operand == ir::no_id || notes[operand].hoisted);
      }
      notes[id].hoisted = hoisted;
    }
  }

  constexpr void find_homes(const ir::Program& program) {
    ir::List<int> segments(Size);
    const auto keep = [&](Id id) {
      const Op op = program.code[id].op;
      if (notes[id].home < 0 && op != Op::constant && op != Op::locate) {
        notes[id].home = home_count++;
      }
    };
    int segment = 0;
    for (Id id = 0; id < Size; ++id) {
      const ir::Instruction& instruction = program.code[id];
      segments[id] = segment + (notes[id].has_barrier ? 1 : 0);
      segment += notes[id].has_barrier ? 2 : 0;
      if (instruction.op == Op::element && instruction.flags != 0) {
        keep(id);
      }
      // A location is worked out where it is used, so the use reads the indices.
      const bool accesses = instruction.op >= Op::load && instruction.op <= Op::atomic;
      for (const ir::Instruction* user :
           {&instruction, accesses ? &program.code[instruction.operands[0]] : &instruction}) {
        for (const Id operand : user->operands) {
          if (operand != ir::no_id && segments[operand] != segments[id]) {
            keep(operand);
          }
        }
      }
      if (instruction.op == Op::count_begin && notes[id].has_barrier) {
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
  static constexpr Analysis<Code->size, Code->resource_count> analysis{*Code, Rank == 0 ? 1 : Rank, Alone};

  static constexpr Variation variation(Id id) { return analysis.behaviours[id].variation; }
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

// Clang refuses fold expressions of more than 256 terms.
inline constexpr int fold_limit = 128;

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
