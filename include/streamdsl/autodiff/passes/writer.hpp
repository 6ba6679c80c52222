// Shorthands for the passes that write code whose types are known only as data.
#pragma once

#include "streamdsl/ir/builder.hpp"
#include "streamdsl/ir/marks.hpp"

namespace streamdsl::detail::derivative {

using ir::Builder;
using ir::Id;
using ir::Instruction;
using ir::List;
using ir::Misuse;
using ir::no_id;
using ir::Op;
using ir::Program;
using ir::Resource;
using ir::Role;

// The type of a derivative of this type's values. That of the half types is float.
constexpr Type slope_type(Type type) {
  return row_of(type).computed;
}

class Writer {
 public:
  Builder& out;

  constexpr explicit Writer(Builder& builder) : out(builder) {}

  [[nodiscard]] constexpr Type type_at(Id id) const { return out.code.data[id].type; }

  constexpr Id add(Op op, Type type = Type::none, Id a = no_id, Id b = no_id, Id c = no_id) const {
    return out.emit({.op = op, .type = type, .operands = {a, b, c, no_id}});
  }

  // An instruction of another program, whose operands have new names.
  constexpr Id copy(Instruction instruction, const Id* renamed) const {
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != no_id; ++slot) {
      instruction.operands[slot] = renamed[instruction.operands[slot]];
    }
    return out.emit(instruction);
  }

  constexpr Id formula(Op op, Id a, Id b = no_id) const { return add(op, result_of(op, type_at(a)), a, b); }

  constexpr Id select(Id condition, Id yes, Id no, unsigned mark = 0) const {
    return out.emit({.op = Op::select, .type = type_at(yes), .operands = {condition, yes, no, no_id}, .flags = mark});
  }

  constexpr Id zero(Type type) const { return out.constant(type, 0); }
  constexpr Id whole(Type type, std::int64_t value) const { return out.constant(type, to_bits(value)); }
  constexpr Id real(Type type, double value) const {
    return out.constant(type, type == Type::f64 ? to_bits(value) : to_bits(static_cast<float>(value)));
  }

  // An unsigned type has no negative constants.
  constexpr Id offset(Id value, int by) const {
    return formula(by < 0 ? Op::subtract : Op::add, value, whole(type_at(value), by < 0 ? -by : by));
  }

  // A missing value is zero.
  constexpr Id as(Type type, Id value) const {
    return value == no_id ? zero(type) : type_at(value) == type ? value : add(Op::convert, type, value);
  }
  constexpr Id widened(Id value) const { return as(slope_type(type_at(value)), value); }
  constexpr Id plus(Id sum, Id term) const { return sum == no_id ? term : formula(Op::add, sum, term); }

  constexpr Id variable(Id initial) const { return add(Op::variable, type_at(initial), initial); }
  constexpr Id read(Id cell) const { return add(Op::read, type_at(cell), cell); }

  constexpr void write(Id cell, Id value) const {
    add(Op::write, type_at(cell), cell, as(type_at(cell), value));
    out.code[cell].flags = out.code[cell].op == Op::element ? 1 : 0;
  }

  constexpr Id field_of(Op op, int resource, int field, Id a = no_id, Id b = no_id) const {
    const Type type = out.resources[resource].fields[field].type;
    return out.emit({.op = op, .type = type, .operands = {a, b, no_id, no_id}, .resource = resource, .part = field});
  }

  // An Op::index, Op::domain_extent or Op::extent.
  constexpr Id on_axis(Op op, int axis, int resource = 0) const {
    return out.emit({.op = op, .type = Type::i32, .resource = resource, .part = axis});
  }

  constexpr Id locate(int resource, Id a, Id b = no_id, Id c = no_id, Id d = no_id) const {
    return out.emit({.op = Op::locate, .operands = {a, b, c, d}, .resource = resource, .flags = ir::unchecked});
  }

  constexpr Id load(Id location, int field) const {
    return field_of(Op::load, out.code[location].resource, field, location);
  }

  // Returns the store, or what the atomic found.
  constexpr Id access(Op op, Id location, int field, Id value, ir::Atomic kind = ir::Atomic::add) const {
    const int resource = out.code[location].resource;
    const Id id = field_of(op, resource, field, location, as(out.resources[resource].fields[field].type, value));
    out.code[id].flags = static_cast<unsigned>(kind);
    return id;
  }

  constexpr void store(Id location, int field, Id value) const { access(Op::store, location, field, value); }

  // The half types have no such atomic of their own.
  constexpr void add_indivisibly(Id location, int field, Id term) const {
    if (!is_narrow_float(out.resources[out.code[location].resource].fields[field].type)) {
      access(Op::atomic, location, field, term);
      return;
    }
    const Id first_try = load(location, field);
    out.code[first_try].flags = ir::guess;
    const Id seen = variable(first_try);
    const Id going = variable(whole(Type::boolean, 1));
    add(Op::loop_begin, Type::none, going);
    const Id expected = read(seen);
    const Id found = access(Op::atomic, location, field, plus(widened(expected), term), ir::Atomic::compare_exchange);
    out.code[found].operands[2] = expected;
    write(seen, found);
    const Id found_bits = as(Type::u32, add(Op::bit_cast, Type::u16, found));
    write(going, formula(Op::not_equal, found_bits, as(Type::u32, add(Op::bit_cast, Type::u16, expected))));
    add(Op::loop_end);
  }

  template <class Body>
  constexpr void when(Id condition, const Body& body) const {
    add(Op::if_begin, Type::none, condition);
    body();
    add(Op::if_end);
  }

  template <class Body>
  constexpr void count(Id begin, Id end, const Body& body) const {
    body(add(Op::count_begin, type_at(begin), begin, end));
    add(Op::loop_end);
  }

  // A private array of zeros, with the elements of `like`.
  constexpr int array(Resource like, const Axes& extents) const {
    like.role = Role::private_array;
    like.extents = extents;
    const int resource = out.resources.push(like);
    for (int field = 0; field < like.field_count; ++field) {
      field_of(Op::fill, resource, field, zero(like.fields[field].type));
    }
    return resource;
  }

  // Loops over an array. `body` gets each element's number in row-major order, and its location.
  template <class Body>
  constexpr void for_each_element(int array, const Body& body) const {
    const Axes extents = out.resources[array].extents;
    const Id first = zero(Type::i32);
    count(first, whole(Type::i32, extents.product()), [&](Id number) { body(number, locate_flat(array, number)); });
  }

  constexpr Id locate_flat(int array, Id number) const {
    const Axes extents = out.resources[array].extents;
    Id at[max_rank] = {no_id, no_id, no_id, no_id};
    for (int axis = extents.rank - 1; axis > 0; --axis) {
      at[axis] = formula(Op::remainder, number, whole(Type::i32, extents[axis]));
      number = formula(Op::divide, number, whole(Type::i32, extents[axis]));
    }
    return locate(array, number, at[1], at[2], at[3]);
  }

  constexpr void copy_element(Id to, Id from) const {
    for (int field = 0; field < out.resources[out.code[to].resource].field_count; ++field) {
      store(to, field, load(from, field));
    }
  }

  // Starts this builder as another's parameters, arrays and tables, and its code up to `end`.
  constexpr void inherit(const Builder& from, Id end) const {
    const Program program = from.program();
    for (int number = 0; number < program.resource_count; ++number) {
      number < program.parameter_count ? out.add_parameter(program.resources[number])
                                       : out.resources.push(program.resources[number]);
    }
    for (int word = 0; word < from.words.size; ++word) {
      out.words.push(from.words.data[word]);
    }
    for (Id id = 0; id < end; ++id) {
      out.code.push(program.code[id]);
    }
  }
};

}  // namespace streamdsl::detail::derivative
