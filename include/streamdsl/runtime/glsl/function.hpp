// Writes a program as a GLSL function, one statement for each instruction.
#pragma once

#include <string_view>

#include "streamdsl/ir/fuse_multiply_add.hpp"
#include "streamdsl/ir/marks.hpp"
#include "streamdsl/ir/visit.hpp"
#include "streamdsl/runtime/glsl/atomic.hpp"
#include "streamdsl/runtime/glsl/memory.hpp"
#include "streamdsl/runtime/glsl/nesting.hpp"
#include "streamdsl/runtime/glsl/private_arrays.hpp"
#include "streamdsl/runtime/glsl/subgroups.hpp"

namespace streamdsl::detail::glsl {

// The name of the variable that holds a field of an elementwise parameter.
STREAMDSL_DETAIL_COLD inline Text element_name(const ir::Program& program, const ir::Instruction& element) {
  const ir::Resource& resource = program.resources[element.resource];
  const char* const kind = resource.role == Role::input ? "in" : resource.role == Role::output ? "out" : "both";
  return resource.field_count == 1 ? join({kind, element.resource}) : join({kind, element.resource, "_", element.part});
}

// The function has a parameter for each Op::element, in order. With `returns`, the output is its result instead.
class FunctionWriter {
 public:
  STREAMDSL_DETAIL_COLD static void write(Module& module, const ir::Program& program, Text name, bool returns = false,
                                          bool is_maths = false) {
    check_nesting(module.target, program);
    check_private_arrays(module.target, program);
    FunctionWriter writer(module, program, name);
    writer.is_maths_ = is_maths;
    Text parameters = "";
    Text result = "";
    const char* result_type = "void";
    for (ir::Id id = 0; id < program.size; ++id) {
      const ir::Instruction& instruction = program.code[id];
      const Role role = program.resources[instruction.resource].role;
      if (instruction.op != Op::element) {
        writer.statement(id);
      } else if (returns && role == Role::output) {
        result_type = module.held(instruction.type);
        result = join({"  return ", writer.text(id), ";\n"});
        writer.line({result_type, " ", writer.text(id), ";"});
      } else {
        extend(parameters, ", ",
               {role == Role::input ? "" : "inout ", module.held(instruction.type), " ", writer.text(id)});
      }
    }
    module.write({result_type, " ", name, "(", parameters, ") {\n", writer.body_, result, "}\n\n"});
  }

 private:
  static constexpr bool is_start(Op op) { return has(op, ir::is::start); }
  static constexpr bool is_by_hand(Op op) { return is_empty(row_of(op).glsl) && !is_start(op); }

  FunctionWriter(Module& module, const ir::Program& program, Text name)
      : module_(module), program_(program), owner_(std::string_view(name) == "kernel" ? "" : join({name, "_"})) {}

  STREAMDSL_DETAIL_COLD void line(Pieces pieces) {
    body_.append(2 * depth_, ' ');
    append(body_, pieces);
    body_ += '\n';
  }

  // Values that never change and cost nothing are spelled out where they are used.
  STREAMDSL_DETAIL_COLD Text text(ir::Id id) {
    const ir::Instruction& source = program_.code[id];
    module_.held(source.type);
    if (is_start(source.op)) {
      return starting_value(source);
    }
    return source.op == Op::element ? element_name(program_, source)
                                    : join({source.op == Op::variable ? "var" : "v", id});
  }

  Text starting_value(const ir::Instruction& source) {
    return ir::visit<is_start, Text>(source.op, [&]<Op op>() -> Text {
      if constexpr (op == Op::constant) {
        return literal_text(source.type, source.bits);
      } else if constexpr (op == Op::uniform) {
        return module_.argument(is_empty(owner_) ? Quantity::uniform : Quantity::capture, source.type, source.resource,
                                source.part);
      } else if constexpr (op == Op::extent) {
        return module_.argument(Quantity::extent, Type::i32, source.resource, source.part);
      } else if constexpr (op == Op::domain_extent) {
        return module_.argument(Quantity::domain, Type::i32, -1, source.part);
      } else if constexpr (op == Op::index) {
        return join(
            {"(position[", source.part, "] + ", module_.argument(Quantity::begin, Type::i32, -1, source.part), ")"});
      } else if constexpr (op == Op::group_index) {
        return join({"group_index[", source.part, "]"});
      } else if constexpr (op == Op::group_id) {
        return join({"(group_id[", source.part, "] + ",
                     module_.argument(Quantity::first_group, Type::i32, -1, source.part), ")"});
      } else if constexpr (op == Op::subgroup_bits) {
        return join({std::countr_zero(path_width(module_.target, program_.group.product()))});
      } else {
        static_assert(op == Op::active, "GLSL lacks this operation");
        return program_.group.rank != 0 ? "is_active" : "true";
      }
    });
  }

  // `precise` keeps the driver from reordering float arithmetic.
  STREAMDSL_DETAIL_COLD void define(ir::Id id, Text value) {
    const ir::Instruction& instruction = program_.code[id];
    const bool precise = is_float(instruction.type) && is_arithmetic(instruction.op) && instruction.op != Op::call;
    line({precise ? "precise " : "", module_.held(instruction.type), instruction.op == Op::variable ? " var" : " v", id,
          " = ", value, ";"});
  }

  STREAMDSL_DETAIL_COLD void statement(ir::Id id) {
    const ir::Instruction& instruction = program_.code[id];
    Text operands[ir::max_operands] = {"", "", "", ""};
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != ir::no_id; ++slot) {
      operands[slot] = text(instruction.operands[slot]);
      operands[slot] = concealed_operand(module_, program_, instruction, slot, operands[slot]);
    }
    const Op op = instruction.op;
    module_.has_loops |= is_loop(op) && instruction.flags != ir::unrolled;
    depth_ -= closes_block(op) || op == Op::else_begin ? 1U : 0U;
    if (is_by_hand(op)) {
      write_by_hand(id, operands);
    } else if (has(op, ir::is::formula)) {
      const Text value = formula(module_, program_, instruction, operands, is_maths_);
      define(id, is_maths_ ? value : concealed_result(module_, program_, instruction, value));
    } else if (op == Op::loop_begin && module_.target.misfolds) {
      line({spelled(op, operands), " ", idle_exit});
    } else if (!is_start(op)) {
      has_effect(op) ? line({spelled(op, operands)}) : define(id, spelled(op, operands));
    }
    depth_ += opens_block(op) || op == Op::else_begin ? 1U : 0U;
  }

  void write_by_hand(ir::Id id, Text* operands) {
    const ir::Instruction& instruction = program_.code[id];
    ir::visit<is_by_hand>(instruction.op, [&]<Op op>() {
      if constexpr (op == Op::mad) {
        define(id, join({instruction.flags == ir::negated_product ? "fma(-" : "fma(", operands[0], ", ", operands[1],
                         instruction.flags == ir::negated_addend ? ", -" : ", ", operands[2], ")"}));
      } else if constexpr (op == Op::remainder) {  // GLSL leaves % undefined for negative operands.
        const Text quotient = is_native(program_, instruction)
                                  ? spelled(Op::divide, operands)
                                  : spelled(module_, Op::divide, instruction.type, operands);
        define(id, join({operands[0], " - ", quotient, " * ", operands[1]}));
      } else if constexpr (op == Op::convert) {
        const Type from = program_.code[instruction.operands[0]].type;
        define(id, concealed(module_, instruction.type, conversion(module_, instruction.type, from, operands[0]),
                             is_fragile_conversion(instruction.type, from)));
      } else if constexpr (op == Op::bit_cast) {
        define(id, reinterpretation(instruction.type, program_.code[instruction.operands[0]].type, operands[0]));
      } else if constexpr (op == Op::call) {
        define(id, call(instruction, operands));
      } else if constexpr (op == Op::locate || op == Op::fill || op == Op::load || op == Op::store ||
                           op == Op::atomic) {
        access(id, operands);
      } else if constexpr (has(op, ir::is::lanes)) {
        define(id, subgroup_operation<op>(module_, instruction.type, operands));
      } else if constexpr (op == Op::count_begin) {
        line({instruction.flags == ir::unrolled ? "[[unroll]] for (" : "for (", module_.held(instruction.type), " v",
              id, " = ", operands[0], "; v", id, " < ", operands[1], "; ++v", id, ") {"});
      } else if constexpr (op == Op::loop_end) {
        const ir::Instruction& loop = program_.code[program_.opener_of(id)];
        line({loop.op == Op::loop_begin ? join({"} while (", text(loop.operands[0]), ");"}) : "}"});
      } else if constexpr (op == Op::barrier) {
        line({instruction.flags != ir::for_cells && follows_scatter(id) ? "groupMemoryBarrier(); barrier();"
                                                                        : "barrier();"});
      } else {
        static_assert(op == Op::element || op == Op::note, "GLSL lacks this operation");
      }
    });
  }

  STREAMDSL_DETAIL_COLD Text call(const ir::Instruction& instruction, const Text* operands) {
    const ir::Program& callee = *instruction.callee;
    Text list = "";
    if (instruction.flags != 0 && instruction.type == Type::f32) {
      for (int slot = 0; slot + 1 < callee.parameter_count; ++slot) {
        extend(list, ", ", {operands[slot]});
      }
      const bool helped = module_.helper(join({"fast_", callee.name}), Type::f32);
      return join({helped ? "sd_fast_" : "", callee.name, "(", list, ")"});
    }
    const Text name = join({callee.name, "_", held_name(instruction.type)});
    if (module_.first_use({"function ", name})) {
      write(module_, callee, name, true, true);
    }
    for (const ir::Instruction& element : callee) {
      if (element.op == Op::element && element.resource != 0) {
        extend(list, ", ", {operands[element.resource - 1]});
      }
    }
    return join({name, "(", list, ")"});
  }

  STREAMDSL_DETAIL_COLD void access(ir::Id id, Text* operands) {
    const ir::Instruction& instruction = program_.code[id];
    const ir::Resource& resource = program_.resources[instruction.resource];
    const Memory memory(module_, program_, instruction.resource, owner_);
    const Text name = text(id);
    const Text guard = resource.role == Role::scatter ? join({"if (", operands[0], "_inside) "}) : "";
    if (instruction.op == Op::locate) {
      line({memory.locate(instruction, name, operands)});
    } else if (instruction.op == Op::fill) {
      memory.declare();
      module_.has_loops = true;
      line({declared_length(module_.target, resource) <= 256 ? "[[unroll]] " : "", "for (uint i = 0u; i < ",
            resource.extents.product(), "u; ++i) ", memory.store("i", instruction.part, operands[0])});
    } else if (instruction.op == Op::store) {
      line({guard, memory.store(operands[0], instruction.part, operands[1])});
    } else if (instruction.op == Op::load && is_empty(guard)) {
      define(id, memory.load(operands[0], instruction.part));
    } else {
      define(id, literal_text(instruction.type, 0));
      line({guard, instruction.op == Op::load ? join({name, " = ", memory.load(operands[0], instruction.part), ";"})
                                              : atomic(module_, memory, resource.role, instruction, name, operands)});
    }
  }

  // GLSL's barrier orders shared memory only. Ordering buffers too is dear, so it is left out when no access to a
  // scatter stream can come before the barrier.
  [[nodiscard]] bool follows_scatter(ir::Id barrier) const {
    int depth = 0;
    for (ir::Id id = 0; id < barrier || depth > 0; ++id) {
      const ir::Instruction& instruction = program_.code[id];
      depth += is_loop(instruction.op) ? 1 : instruction.op == Op::loop_end ? -1 : 0;
      if (instruction.op == Op::locate && program_.resources[instruction.resource].role == Role::scatter) {
        return true;
      }
    }
    return false;
  }

  // One of the library's maths functions. Their accuracy tests cover their integer code, and concealing it slows cos.
  bool is_maths_ = false;
  Module& module_;
  const ir::Program& program_;
  Text owner_;
  std::string body_;
  std::size_t depth_ = 1;
};

}  // namespace streamdsl::detail::glsl
