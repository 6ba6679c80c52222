// A kernel or function as plain data: structured code in static single assignment form, and what it works on.
#pragma once

#include "streamdsl/core/reflection.hpp"
#include "streamdsl/core/shape.hpp"
#include "streamdsl/ir/operation.hpp"

namespace streamdsl::detail::ir {

struct Program;

// A value is named by the position of the instruction that makes it.
using Id = std::int32_t;
inline constexpr Id no_id = -1;
inline constexpr int max_operands = 4;

struct Instruction {
  Op op = Op::constant;
  Type type = Type::none;
  Id operands[max_operands] = {no_id, no_id, no_id, no_id};
  int resource = 0;
  int part = 0;
  unsigned flags = 0;
  std::uint64_t bits = 0;
  const Program* callee = nullptr;
};

enum class Role : std::uint8_t { input, output, in_out, uniform, gather, scatter, private_array, shared_array, table };
inline constexpr const char* role_names[] = {"input",   "output",        "in_out",       "uniform", "gather",
                                             "scatter", "private_array", "shared_array", "table"};

constexpr bool is_elementwise(Role role) {
  return role == Role::input || role == Role::output || role == Role::in_out;
}
constexpr bool is_array(Role role) {
  return role == Role::private_array || role == Role::shared_array || role == Role::table;
}
constexpr bool is_written(Role role) {
  return role == Role::output || role == Role::in_out || role == Role::scatter;
}

// A parameter or an array. A function's arguments are inputs and its results are outputs.
struct Resource {
  Role role = Role::input;
  std::uint32_t element_size = 0;
  int field_count = 0;
  const Field* fields = nullptr;
  Axes extents;                 // An array's. Gathers and scatters have only the rank.
  int first_word = 0;           // Where a table starts in Program::words: one word for each field of each element.
  bool zeroed = false;          // Whether a shared array starts as zeros.
  bool owned = false;           // Whether its updates were left plain, since each element has one writer.
  bool is_cells = false;        // Whether folds and teams pass their values through it.
  bool shapes_stencil = false;  // Whether it is a uniform of int32s that a shader may take as constants.
};

template <Storable T>
constexpr Resource resource_of(Role role, const Axes& extents = {}) {
  return {role, sizeof(T), static_cast<int>(field_count<T>), fields_of<T>.data(), extents};
}

struct Program {
  const Instruction* code = nullptr;
  int size = 0;
  const Resource* resources = nullptr;  // The parameters come first.
  int resource_count = 0;
  int parameter_count = 0;
  const std::uint64_t* words = nullptr;
  Axes group;  // Of rank 0 when the kernel has no groups.
  std::uint64_t hash = 0;
  const char* name = "";  // A function's.

  [[nodiscard]] constexpr const Instruction* begin() const { return code; }
  [[nodiscard]] constexpr const Instruction* end() const { return code + size; }

  // The instruction that begins the loop which `end` closes.
  [[nodiscard]] constexpr Id opener_of(Id end) const {
    for (int depth = 1; depth > 0;) {
      const Op op = code[--end].op;
      depth += op == Op::loop_end ? 1 : is_loop(op) ? -1 : 0;
    }
    return end;
  }

  [[nodiscard]] constexpr bool contains(Op op, Id first, Id last) const {
    for (Id id = first; id < last; ++id) {
      if (code[id].op == op) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] constexpr bool contains(Op op) const { return contains(op, 0, size); }
};

}  // namespace streamdsl::detail::ir
