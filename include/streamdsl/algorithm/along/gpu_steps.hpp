// Splices the steps of a RowProgram into a shader. shaders/row_step.glsl says what each needs.
#pragma once

#include "streamdsl/algorithm/along/row_program.hpp"
#include "streamdsl/runtime/glsl/embedded/fold_rows.hpp"
#include "streamdsl/runtime/glsl/embedded/row_step.hpp"
#include "streamdsl/runtime/glsl/packed.hpp"

namespace streamdsl::detail::glsl {

inline bool varies_along(const Launch& launch, int number, int axis) {
  return is_elementwise(launch.kernel->program->resources[number].role) && launch.arguments[number].strides[axis] != 0;
}

// Each field of an input is loaded once, by the first step that reads it. Later steps then repeat their arithmetic on
// the very same values, so the driver can share it.
class RowSteps {
 public:
  STREAMDSL_DETAIL_COLD RowSteps(Module& module, const Launch& launch, const FusedRows& rows, bool moves_quads)
      : module_(module), launch_(launch), rows_(*rows.program), axis_(rows.axis), moves_quads_(moves_quads) {
    for (int number = 0; number < rows_.parameters.size; ++number) {
      resources_.push(rows_.parameters[number]);
    }
  }

  STREAMDSL_DETAIL_COLD void write() {
    Text calls = "";
    for (int number = 0; number < rows_.steps.size; ++number) {
      const RowStep& step = rows_.steps[number];
      module_.write({"#define OWN(name) name##_", number, "\n"});
      write_result(step);
      write_kernel(step, number);
      write_loads_and_call(step);
      write_store(step);
      if (step.op != nullptr) {
        write_operator(step, number);
      }
      const bool is_whole = step.op == nullptr && varies(rows_.operand(step, 0).parameter);
      module_.write({"#define FOLDS ", step.op != nullptr ? 1 : 0, "\n#define FILLS_ROW ", is_whole ? 1 : 0, "\n",
                     embedded::row_step, "\n"});
      extend(calls, {"  run_", number, "();\n"});
    }
    module_.write({"void run_thread() {\n  find_row();\n", calls, "}\n\n"});
  }

 private:
  static const ir::Resource& result_of(const RowStep& step) { return step.kernel->program->resources[0]; }

  [[nodiscard]] bool varies(int parameter) const { return varies_along(launch_, parameter, axis_); }
  [[nodiscard]] bool in_quads(int parameter) const { return moves_quads_ && varies(parameter); }
  [[nodiscard]] Memory memory_of(int parameter) const { return {module_, rows_.program, parameter}; }

  [[nodiscard]] Text reference_to(int parameter) const {
    const Text indices[] = {"at.x", "at.y", "at.z", "at.w"};
    return memory_of(parameter).reference(indices, launch_.extents.rank);
  }

  // The words of the four elements at `at`, and those of them in which one field lies.
  [[nodiscard]] Text quad_at(int parameter) const {
    module_.helper("words");
    return join({"Words", resources_[parameter].element_size, "(uint64_t(", reference_to(parameter), ")).value"});
  }

  static Text word_of(const ir::Resource& element, Text words, std::uint32_t offset) {
    return element.element_size == 1 ? words : join({words, "[", offset / 4, "]"});
  }

  static Text quad_type(const ir::Resource& element) {
    return element.element_size == 1 ? "uint" : element.element_size == 2 ? "uvec2" : "uvec4";
  }

  STREAMDSL_DETAIL_COLD void write_result(const RowStep& step) {
    Text members = "";
    Text zeros = "";
    for (int field = 0; field < result_of(step).field_count; ++field) {
      const Type type = result_of(step).fields[field].type;
      extend(members, {"  ", module_.held(type), " f", field, ";\n"});
      extend(zeros, ", ", {literal_text(type, 0)});
    }
    module_.write(
        {"struct OWN(Result) {\n", members, "};\nconst OWN(Result) OWN(blank) = OWN(Result)(", zeros, ");\n"});
  }

  // Its uniforms and gathers get the numbers that they have in the whole, and its other resources new ones.
  STREAMDSL_DETAIL_COLD void write_kernel(const RowStep& step, int step_number) {
    ir::Program program = *step.kernel->program;
    const int first = resources_.size;
    ir::List<ir::Instruction> code;
    for (int number = 0; number < program.resource_count; ++number) {
      resources_.push(program.resources[number]);
    }
    for (ir::Instruction instruction : program) {
      if (const int number = instruction.resource; has(instruction.op, ir::is::of_resource)) {
        const bool is_shared = number < program.parameter_count && !is_elementwise(program.resources[number].role);
        instruction.resource = is_shared ? rows_.operand(step, number).parameter : first + number;
      }
      code.push(instruction);
    }
    program.code = code.data;
    program.resources = resources_.data;
    program.resource_count = resources_.size;
    module_.write({"#define kernel kernel_", step_number, "\n"});
    FunctionWriter::write(module_, program, "kernel");
    module_.write({"#undef kernel\n"});
  }

  STREAMDSL_DETAIL_COLD void write_loads_and_call(const RowStep& step) {
    Text loads = "";
    Text passed = "";
    for (const ir::Instruction& element : *step.kernel->program) {
      if (element.op != Op::element) {
        continue;
      }
      const RowOperand& operand = rows_.operand(step, element.resource);
      if (element.resource == 0) {
        extend(passed, ", ", {"result.f", element.part});
      } else if (operand.step != RowOperand::none) {
        extend(passed, ", ", {"total_", operand.step, ".f", element.part});
      } else {
        const Text name = join({"held", operand.parameter, "_", element.part});
        extend(passed, ", ", {name, varies(operand.parameter) ? "[item]" : ""});
        if (module_.first_use({name})) {
          module_.write({module_.held(element.type), " ", name, varies(operand.parameter) ? "[ITEMS];\n" : ";\n"});
          extend(loads, {load_of(operand.parameter, element.part, name)});
        }
      }
    }
    module_.write({"\nvoid OWN(load)(uint unit) {\n  const uvec4 at = place_of(unit);\n", loads,
                   "}\n\nOWN(Result) OWN(element)(uint item) {\n  OWN(Result) result = OWN(blank);\n",
                   "  position = position_of_item(item);\n  OWN(kernel)(", passed, ");\n  return result;\n}\n\n"});
  }

  STREAMDSL_DETAIL_COLD Text load_of(int parameter, int field, Text name) const {
    const ir::Resource& element = resources_[parameter];
    if (!in_quads(parameter)) {
      return join({varies(parameter) ? "  " : "  if (unit == 0u) ", name, varies(parameter) ? "[unit] = " : " = ",
                   memory_of(parameter).load(reference_to(parameter), field), ";\n"});
    }
    const Text words = join({name, "_words"});
    Text text = join({"  const ", quad_type(element), " ", words, " = ", quad_at(parameter), ";\n"});
    for (std::uint32_t item = 0; item < 4; ++item) {
      const std::uint32_t offset = item * element.element_size + element.fields[field].offset;
      const Text word = word_of(element, words, offset);
      extend(text, {"  ", name, "[4u * unit + ", item,
                    "u] = ", taken_from_words(element.fields[field].type, &word, offset), ";\n"});
    }
    return text;
  }

  STREAMDSL_DETAIL_COLD void write_store(const RowStep& step) {
    const ir::Resource& element = result_of(step);
    const int output = rows_.operand(step, 0).parameter;
    Text stores = "";
    for (int field = 0; output != RowOperand::none && field < element.field_count; ++field) {
      if (!in_quads(output)) {
        extend(stores,
               {"  ", memory_of(output).store(reference_to(output), field, join({"results[0].f", field})), "\n"});
      }
      for (std::uint32_t item = 0; in_quads(output) && item < 4; ++item) {
        const std::uint32_t offset = item * element.element_size + element.fields[field].offset;
        const Text word = word_of(element, "words", offset);
        extend(stores,
               {put_into_words(element.fields[field].type, &word, offset, join({"results[", item, "].f", field}))});
      }
    }
    if (output != RowOperand::none && in_quads(output)) {
      stores = join({"  ", quad_type(element), " words = ", quad_type(element), "(0u);\n", stores, "  ",
                     quad_at(output), " = words;\n"});
    }
    module_.write({"void OWN(store)(uvec4 at, OWN(Result) results[WIDTH]) {\n", stores, "}\n\n"});
  }

  STREAMDSL_DETAIL_COLD void write_operator(const RowStep& step, int number) {
    const Text name = join({"operation_", number});
    FunctionWriter::write(module_, *step.op->program, name);
    Text passed = "";
    for (const ir::Instruction& element : *step.op->program) {
      if (element.op == Op::element) {
        const Text names[] = {"result.f", "left.f", "right.f"};
        extend(passed, ", ", {names[element.resource], element.part});
      }
    }
    Text traded = "";
    Text init = "";
    for (int field = 0; field < result_of(step).field_count; ++field) {
      const Type type = result_of(step).fields[field].type;
      extend(traded, ", ", {shuffled("traded", type, join({"own.f", field}), "span")});
      if (step.init != RowOperand::none) {
        extend(init, ", ", {module_.argument(Quantity::uniform, type, step.init, field)});
      }
    }
    module_.write({"OWN(Result) OWN(combine)(OWN(Result) left, OWN(Result) right) {\n  OWN(Result) result = left;\n  ",
                   name, "(", passed, ");\n  return result;\n}\n\n",
                   "OWN(Result) OWN(traded)(OWN(Result) own, uint span) { return OWN(Result)(", traded, "); }\n\n",
                   "OWN(Result) OWN(finished)(OWN(Result) total) { return ",
                   is_empty(init) ? "total" : join({"OWN(combine)(OWN(Result)(", init, "), total)"}), "; }\n\n"});
  }

  Module& module_;
  const Launch& launch_;
  const RowProgram& rows_;
  int axis_;
  bool moves_quads_;
  ir::List<ir::Resource> resources_;
};

}  // namespace streamdsl::detail::glsl
