// Writes a program as a GLSL function, one statement for each instruction.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "streamdsl/glsl/arithmetic.hpp"
#include "streamdsl/glsl/atomic.hpp"
#include "streamdsl/glsl/memory.hpp"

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
  STREAMDSL_DETAIL_COLD static void write(Module& module, const ir::Program& program, Text name, bool returns = false) {
    FunctionWriter writer(module, program, name);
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
    switch (source.op) {
      case Op::constant:
        return literal_text(source.type, source.bits);
      case Op::uniform:
        return module_.argument(is_empty(owner_) ? Quantity::uniform : Quantity::capture, source.type, source.resource,
                                source.part);
      case Op::extent:
        return module_.argument(Quantity::extent, Type::i32, source.resource, source.part);
      case Op::domain_extent:
        return module_.argument(Quantity::domain, Type::i32, -1, source.part);
      case Op::index:
        return join(
            {"(position[", source.part, "] + ", module_.argument(Quantity::begin, Type::i32, -1, source.part), ")"});
      case Op::group_index:
        return join({"group_index[", source.part, "]"});
      case Op::group_id:
        return join({"(group_id[", source.part, "] + ",
                     module_.argument(Quantity::first_group, Type::i32, -1, source.part), ")"});
      case Op::active:
        return program_.group.rank != 0 ? "is_active" : "true";
      case Op::element:
        return element_name(program_, source);
      default:
        return join({source.op == Op::variable ? "var" : "v", id});
    }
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
    Text list = "";
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != ir::no_id; ++slot) {
      operands[slot] = text(instruction.operands[slot]);
      if (needs_concealing(instruction, program_.code[instruction.operands[slot]])) {
        operands[slot] = concealed(module_, instruction.type, operands[slot]);
      }
      extend(list, ", ", {operands[slot]});
    }
    if (instruction.op == Op::call) {
      define(id, call(instruction, operands, list));
    } else if (is_arithmetic(instruction.op)) {
      define(id, arithmetic(module_, program_, instruction, operands, list));
    } else if (instruction.op == Op::variable || instruction.op == Op::read) {
      define(id, list);
    } else if (instruction.op == Op::write) {
      line({operands[0], " = ", operands[1], ";"});
    } else if (instruction.op >= Op::if_begin) {
      control(id, operands);
    } else if (instruction.op >= Op::locate && instruction.op != Op::note) {
      access(id, operands);
    }
  }

  STREAMDSL_DETAIL_COLD Text call(const ir::Instruction& instruction, const Text* operands, Text list) {
    const ir::Program& callee = *instruction.callee;
    if (instruction.flags != 0 && instruction.type == Type::f32) {
      const bool helped = module_.helper(join({"fast_", callee.name}), Type::f32);
      return join({helped ? "sd_fast_" : "", callee.name, "(", list, ")"});
    }
    const Text name = join({callee.name, "_", held_name(instruction.type)});
    if (module_.first_use({"function ", name})) {
      write(module_, callee, name, true);
    }
    Text used = "";
    for (const ir::Instruction& element : callee) {
      if (element.op == Op::element && element.resource != 0) {
        extend(used, ", ", {operands[element.resource - 1]});
      }
    }
    return join({name, "(", used, ")"});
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
      line({resource.extents.product() <= 256 ? "[[unroll]] " : "", "for (uint i = 0u; i < ",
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

  STREAMDSL_DETAIL_COLD void control(ir::Id id, const Text* operands) {
    const Op op = program_.code[id].op;
    module_.has_loops |= is_loop(op);
    depth_ -= closes_block(op) || op == Op::else_begin ? 1U : 0U;
    if (op == Op::count_begin) {
      line({"for (", module_.held(program_.code[id].type), " v", id, " = ", operands[0], "; v", id, " < ", operands[1],
            "; ++v", id, ") {"});
    } else if (opens_block(op)) {
      line({"if (", operands[0], op == Op::if_begin ? ") {" : ") do {"});
    } else if (op == Op::loop_end && program_.code[program_.opener_of(id)].op == Op::loop_begin) {
      line({"} while (", text(program_.code[program_.opener_of(id)].operands[0]), ");"});
    } else if (op == Op::barrier) {
      line({follows_scatter(id) ? "groupMemoryBarrier(); barrier();" : "barrier();"});
    } else if (is_jump(op)) {
      line({op == Op::loop_break ? "break;" : op == Op::loop_continue ? "continue;" : "return;"});
    } else {
      line({op == Op::else_begin ? "} else {" : "}"});
    }
    depth_ += opens_block(op) || op == Op::else_begin ? 1U : 0U;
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

  Module& module_;
  const ir::Program& program_;
  Text owner_;
  std::string body_;
  std::size_t depth_ = 1;
};

}  // namespace streamdsl::detail::glsl
