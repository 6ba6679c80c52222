// Several stages as one kernel: their steps, and one list of parameters in which each argument appears once.
#pragma once

#include <atomic>

#include "streamdsl/algorithm/along/schedule.hpp"
#include "streamdsl/ir/hash.hpp"

namespace streamdsl::detail {

// Where a step's parameter comes from: a parameter of the whole, or else the total of an earlier step.
struct RowOperand {
  static constexpr int none = -1;

  int parameter = none;  // An output has none if only later steps read it.
  int step = none;

  bool operator==(const RowOperand&) const = default;
};

struct RowStep {
  const KernelInfo* kernel;
  const KernelInfo* op;  // Null for the root, which comes last.
  cpu::FoldLine fold_line;
  int first_operand;
  int init;  // Its parameter, or none.
};

struct RowProgram {
  ir::List<RowStep> steps;
  ir::List<RowOperand> operands;
  ir::List<ir::Resource> parameters;
  Shortcut shortcut;
  int kept_step = RowOperand::none;  // The one whose elements the shortcut reads, if it applies.
  ir::Program program{};             // It has the parameters, and no code.
  KernelInfo kernel{};
  std::uint64_t identity = 0;  // Unlike the program's hash, it also covers where the native code lies.
  const RowProgram* older = nullptr;

  [[nodiscard]] const RowOperand& operand(const RowStep& step, int number) const {
    return operands[step.first_operand + number];
  }
};

// What the methods of fold_rows need besides the launch.
struct FusedRows : RowShape {
  const RowProgram* program;
};

class RowProgramBuilder {
 public:
  ir::List<Region> arguments;

  // The stage's call has been prepared. Its output has no elements if it is not stored.
  STREAMDSL_DETAIL_COLD void add(const Stage& stage, const Region& output) {
    RowStep step{stage.kernel, stage.op ? stage.op->kernel : nullptr, stage.fold.fold_line, rows_->operands.size,
                 RowOperand::none};
    note(*stage.kernel);
    note(step.op != nullptr ? *step.op : *stage.kernel);
    add_operand({output.element_size == 0 ? RowOperand::none : parameter_for(stage.parameter(0), output)});
    for (int number = 1; number < stage.parameter_count(); ++number) {
      const int earlier = step_of(stage.feed(number));
      add_operand(earlier != RowOperand::none
                      ? RowOperand{RowOperand::none, earlier}
                      : RowOperand{parameter_for(stage.parameter(number), stage.call.regions()[number])});
    }
    if (stage.op && stage.op->init != nullptr) {
      step.init = parameter_for(stage.uniform_total(), stage.uniform_init());
    }
    note(step.init);
    rows_->steps.push(step);
    added_.push(&stage);
  }

  // It comes after the root.
  STREAMDSL_DETAIL_COLD void try_shortcut(const Shortcut& shortcut) {
    RowProgram& rows = *rows_;
    const RowStep& root = rows.steps.back();
    for (int number = 0; number < rows.steps.size - 1; ++number) {
      const RowStep& step = rows.steps[number];
      bool applies = step.kernel == shortcut.source;
      for (int place = 1; applies && place < root.kernel->program->parameter_count; ++place) {
        for (int own = 1; shortcut.reads_at(place) && own < step.kernel->program->parameter_count; ++own) {
          applies = applies && rows.operand(step, own) == rows.operand(root, place + own - 1);
        }
      }
      if (applies) {
        rows.shortcut = shortcut;
        rows.kept_step = number;
        rows.identity = ir::mix(rows.identity, host_address(shortcut.root));
      }
    }
  }

  // A graph may name a program at any later time, so each distinct one lasts as long as the process, as kernels do.
  STREAMDSL_DETAIL_COLD const RowProgram& finish() {
    static std::atomic<const RowProgram*> newest{nullptr};
    RowProgram& rows = *rows_;
    rows.older = newest.load();
    for (const RowProgram* known = rows.older; known != nullptr; known = known->older) {
      if (known->identity == rows.identity) {
        return *known;
      }
    }
    rows.program.resources = rows.parameters.data;
    rows.program.resource_count = rows.program.parameter_count = rows.parameters.size;
    rows.kernel.program = &rows.program;
    rows.kernel.rank = rows.steps[0].kernel->rank;
    while (!newest.compare_exchange_weak(rows.older, &rows)) {
    }
    return *rows_.release();
  }

 private:
  void note(int number) {
    rows_->program.hash = ir::mix(rows_->program.hash, static_cast<std::uint64_t>(number));
    rows_->identity = ir::mix(rows_->identity, rows_->program.hash);
  }

  void note(const KernelInfo& kernel) {
    rows_->program.hash = ir::mix(rows_->program.hash, kernel.program->hash);
    rows_->identity = ir::mix(rows_->identity, host_address(&kernel));
  }

  void add_operand(const RowOperand& operand) {
    note(operand.parameter);
    note(operand.step);
    rows_->operands.push(operand);
  }

  [[nodiscard]] int step_of(const Stage* stage) const {
    int step = added_.size - 1;
    while (step >= 0 && added_[step] != stage) {
      --step;
    }
    return step;
  }

  STREAMDSL_DETAIL_COLD int parameter_for(const ir::Resource& wanted, const Region& argument) {
    for (int number = 0; number < arguments.size; ++number) {
      const ir::Resource& known = rows_->parameters[number];
      if (known.role == wanted.role && known.fields == wanted.fields &&
          is_same_argument(wanted, arguments[number], argument)) {
        return number;
      }
    }
    arguments.push(argument);
    return rows_->parameters.push(wanted);
  }

  std::unique_ptr<RowProgram> rows_{new RowProgram};
  ir::List<const Stage*> added_;
};

}  // namespace streamdsl::detail
