// What a kernel does with its active arguments, and its derivative by them. Each is worked out once.
#pragma once

#include "streamdsl/autodiff/made_kernels.hpp"

namespace streamdsl::detail::derivative {

inline const char* text_of(Misuse obstacle) {
#define STREAMDSL_DETAIL_ROW(name, text) obstacle == Misuse::name ? (text):
  return STREAMDSL_DETAIL_OBSTACLES(STREAMDSL_DETAIL_ROW) "";
#undef STREAMDSL_DETAIL_ROW
}

struct Derivation : MadeDerivative {
  // For each of the kernel's parameters.
  std::vector<bool> varies;   // The kernel leaves active floats in it.
  std::vector<bool> is_read;  // By the derivative.
  bool matters = false;       // Something that the kernel writes depends on an active argument.
  Misuse obstacle = Misuse::none;

  STREAMDSL_DETAIL_COLD static const Derivation& of(const KernelInfo& kernel, const List<bool>& active) {
    std::uint64_t key = ir::mix(kernel.program->hash, static_cast<std::uint64_t>(kernel.rank));
    for (int number = 0; number < active.size; ++number) {
      key = ir::mix(key, active[number] ? 1 : 0);
    }
    return Shelf<Derivation>::find(key, [&](Derivation& made) {
      made.find_what_varies(*kernel.program, active);
      if (made.matters && made.obstacle == Misuse::none) {
        made.derive(kernel, active);
      }
    });
  }

 private:
  // A later kernel could make floats of bits that this one stores, and the tape would not know.
  STREAMDSL_DETAIL_COLD void find_what_varies(const Program& kernel, const List<bool>& active) {
    const Outline code(kernel, 0);
    Activity activity(code);
    const auto visit_fields = [&](const auto& visit) {
      for (Id id = 0; id < kernel.size; ++id) {
        const Instruction& instruction = code[id];
        if (instruction.op == Op::element) {
          visit(id, instruction.resource, is_real(instruction.type));
        } else if (has(instruction.op, ir::is::accesses) && instruction.resource < kernel.parameter_count) {
          visit(activity.contents(instruction.resource, is_real(instruction.type)), instruction.resource,
                is_real(instruction.type));
        }
      }
    };
    visit_fields([&](Id id, int parameter, bool is_float) {
      if (active[parameter] && is_float) {
        activity.add_input(id);
      }
    });
    activity.spread();
    varies.resize(static_cast<std::size_t>(active.size));
    visit_fields([&](Id id, int parameter, bool is_float) {
      if (is_written(kernel.resources[parameter].role) && activity.varies(id)) {
        varies[static_cast<std::size_t>(parameter)] = matters = true;
        obstacle = is_float ? obstacle : Misuse::derives_bits;
      }
    });
  }

  STREAMDSL_DETAIL_COLD void derive(const KernelInfo& kernel, const List<bool>& active) {
    const List<bool> takes_part(active.size);
    for (int number = 0; number < active.size; ++number) {
      takes_part[number] = active[number] || varies[static_cast<std::size_t>(number)];
    }
    obstacle = derive_kernel(Mode::reverse, *kernel.program, takes_part.data, whole.builder);
    if (obstacle != Misuse::none) {
      return;
    }
    whole.finish(kernel.rank);
    split();
    is_read.resize(varies.size());
    for (const Instruction& instruction : whole.program) {
      if ((instruction.op == Op::element || instruction.op == Op::load) && instruction.resource < active.size) {
        is_read[static_cast<std::size_t>(instruction.resource)] = true;
      }
    }
  }
};

}  // namespace streamdsl::detail::derivative
