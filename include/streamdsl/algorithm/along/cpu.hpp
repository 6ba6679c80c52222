// Takes a block of rows through each step of a RowProgram while it is in the cache.
#pragma once

#include "streamdsl/algorithm/along/cpu_lines.hpp"
#include "streamdsl/algorithm/along/row_program.hpp"

namespace streamdsl::detail::cpu {

// A thread's scratch memory holds the kernels' own, the pointers that they take, a line of elements, the lines that a
// shortcut reads, and then lines for each step's totals and for each parameter.
class RowFolder {
 public:
  STREAMDSL_DETAIL_COLD RowFolder(const Launch& launch, const FusedRows& rows)
      : launch_(launch),
        program_(*rows.program),
        lines_(launch.extents, rows.axis, rows.is_dense, rows.held_bytes, any_step(&ir::Profile::uses_index)) {
    std::int64_t own_bytes = 0;
    std::int64_t operands = 0;
    std::int64_t largest = 0;
    for (int number = 0; number < program_.steps.size; ++number) {
      const KernelInfo& kernel = *program_.steps[number].kernel;
      own_bytes = most(own_bytes, kernel.scratch_bytes);
      operands = most(operands, kernel.program->parameter_count);
      largest = most(largest, size_of_result(program_.steps[number]));
      cost_ += kernel.profile.cost;
    }
    take(own_bytes);
    elements_ = take(operands * pointer_bytes);
    line_bytes_ = lines_.room(largest);
    line_ = take(line_bytes_);
    kept_ = take(program_.kept_step != RowOperand::none ? lines_.count() * line_bytes_ : 0);
    for (int number = 0; number < program_.steps.size; ++number) {
      totals_.push(take(lines_.room(size_of_result(program_.steps[number]))));
    }
    for (int number = 0; number < program_.parameters.size; ++number) {
      const bool has_lines = is_elementwise(program_.parameters[number].role);
      streams_.push(has_lines ? lines_.cut(launch.arguments[number]) : LinedStream{});
      tables_.push(take(has_lines ? lines_.count() * pointer_bytes : 0));
      rooms_.push(take(has_lines ? streams_.back().bytes : 0));
    }
    for (int number = 0; number < program_.operands.size; ++number) {
      const int parameter = program_.operands[number].parameter;
      arguments_.push(parameter != RowOperand::none ? launch.arguments[parameter] : Region{});
    }
  }

  STREAMDSL_DETAIL_COLD void fold() const {
    const bool is_worth_threads = launch_.extents.product() >= tuning::parallel_cost / most(cost_, 1);
    in_parallel({lines_.block_count(), is_worth_threads, any_step(&ir::Profile::loops), 1, scratch_bytes_},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (; first < last; ++first) {
                    run_block(lines_.block(first), scratch);
                  }
                });
  }

 private:
  static constexpr std::int64_t pointer_bytes = sizeof(std::byte*);

  static std::int64_t size_of_result(const RowStep& step) { return step.kernel->program->resources[0].element_size; }

  [[nodiscard]] bool any_step(bool ir::Profile::*trait) const {
    bool found = false;
    for (int number = 0; number < program_.steps.size; ++number) {
      found = found || program_.steps[number].kernel->profile.*trait;
    }
    return found;
  }

  std::int64_t take(std::int64_t bytes) { return std::exchange(scratch_bytes_, scratch_bytes_ + aligned(bytes)); }

  [[nodiscard]] std::byte** table(int parameter, std::byte* scratch) const {
    return reinterpret_cast<std::byte**>(scratch + tables_[parameter]);
  }

  [[nodiscard]] std::byte* kept_line(std::int64_t line, std::byte* scratch) const {
    return scratch + kept_ + line * line_bytes_;
  }

  void run_block(const RowBlock& block, std::byte* scratch) const {
    for (int number = 0; number < program_.parameters.size; ++number) {
      if (const ir::Role role = program_.parameters[number].role; is_elementwise(role)) {
        lines_.find(streams_[number], block, role == ir::Role::input, scratch + rooms_[number], table(number, scratch));
      }
    }
    for (int number = 0; number < program_.steps.size; ++number) {
      const RowStep& step = program_.steps[number];
      const int output = program_.operand(step, 0).parameter;
      if (step.op != nullptr) {
        std::byte* const totals = scratch + totals_[number];
        fold_step(step, number == program_.kept_step, block, totals, scratch);
        if (output != RowOperand::none) {
          lines_.store(streams_[output], block, &totals);
        }
        lines_.spread(totals, size_of_result(step));
        continue;
      }
      const LinedStream& results = streams_[output];
      for (std::int64_t line = 0; line < lines_.count(results); ++line) {
        run_line(step, block, line, lines_.length(results, block, line), table(output, scratch)[line], scratch);
      }
      lines_.store(results, block, table(output, scratch));
    }
  }

  // Leaves the total of each of the block's rows in `totals`.
  void fold_step(const RowStep& step, bool is_kept, const RowBlock& block, std::byte* totals,
                 std::byte* scratch) const {
    const OperatorInfo op{step.op, nullptr, nullptr};
    const std::int64_t size = op.element_size();
    const int copied =
        step.kernel->profile.copies && size != 1 ? program_.operand(step, 1).parameter : RowOperand::none;
    const auto elements_of = [&](std::int64_t line, std::byte* spare) {
      if (copied != RowOperand::none) {
        return table(copied, scratch)[line];
      }
      for (int number = 0; number < program_.parameters.size; ++number) {
        if (const ir::Role role = program_.parameters[number].role; is_elementwise(role)) {
          lines_.prefetch(streams_[number], block, role == ir::Role::input, line);
        }
      }
      std::byte* const elements = is_kept ? kept_line(line, scratch) : spare;
      run_line(step, block, line, lines_.length(block, line), elements, scratch);
      return elements;
    };
    if (lines_.is_abreast()) {
      const std::byte* folded = elements_of(0, totals);
      for (std::int64_t line = 1; line < lines_.count(); ++line) {
        run_packed(op, block.rows, totals, folded, elements_of(line, scratch + line_));
        folded = totals;
      }
      copy_bytes(totals, folded, folded != totals ? block.rows * size : 0);
    } else {
      for (std::int64_t line = 0; line < lines_.count(); ++line) {
        fold_line(step, elements_of(line, scratch + line_), lines_.length(block, line), totals + line * size, scratch);
      }
      fold_line(step, totals, lines_.count(), totals, scratch);
    }
    if (step.init != RowOperand::none) {
      repeat(scratch + line_, host_pointer<std::byte>(launch_.arguments[step.init].address), size, block.rows);
      run_packed(op, block.rows, totals, scratch + line_, totals);
    }
  }

  void fold_line(const RowStep& step, const std::byte* elements, std::int64_t count, std::byte* total,
                 std::byte* scratch) const {
    const OperatorInfo op{step.op, nullptr, nullptr};
    if (step.fold_line != nullptr) {
      step.fold_line(op, elements, count, total);
      return;
    }
    copy_bytes(scratch + line_, elements, count * op.element_size());
    for (; count > 1; count = (count + 1) / 2) {
      halve(op, scratch + line_, count);
    }
    copy_bytes(total, scratch + line_, op.element_size());
  }

  void run_line(const RowStep& step, const RowBlock& block, std::int64_t line, std::int64_t count, std::byte* results,
                std::byte* scratch) const {
    const bool is_short = step.op == nullptr && program_.kept_step != RowOperand::none;
    const KernelInfo& kernel = is_short ? *program_.shortcut.root : *step.kernel;
    const ir::Program& code = *kernel.program;
    auto** const elements = reinterpret_cast<std::byte**>(scratch + elements_);
    elements[0] = results;
    for (int number = 1; number < code.parameter_count; ++number) {
      const RowOperand& operand = program_.operand(step, number);
      elements[number] = code.resources[number].role != ir::Role::input   ? nullptr
                         : is_short && program_.shortcut.reads_at(number) ? kept_line(line, scratch)
                         : operand.step != RowOperand::none               ? scratch + totals_[operand.step]
                                                                          : table(operand.parameter, scratch)[line];
    }
    NativeCall call{arguments_.data + step.first_operand, elements, scratch};
    const int last = launch_.extents.rank - 1;
    if (!kernel.profile.uses_index) {
      call.counts[last] = static_cast<std::int32_t>(count);
      run_call(kernel, call);
      return;
    }
    lines_.for_each_run(block, line, count, [&](const Axes& position, std::int64_t run) {
      for (int axis = 0; axis <= last; ++axis) {
        call.index[axis] = static_cast<std::int32_t>(launch_.begin[axis] + position[axis]);
      }
      call.counts[last] = static_cast<std::int32_t>(run);
      run_call(kernel, call);
      for (int number = 0; number < code.parameter_count; ++number) {
        elements[number] += elements[number] != nullptr ? run * code.resources[number].element_size : 0;
      }
    });
  }

  const Launch& launch_;
  const RowProgram& program_;
  RowLines lines_;
  ir::List<LinedStream> streams_;
  ir::List<Region> arguments_;  // In the order of the operands, so that each step finds its own side by side.
  std::int64_t cost_ = 0;
  std::int64_t line_bytes_ = 0;

  // Offsets in the scratch memory.
  std::int64_t scratch_bytes_ = 0;
  std::int64_t elements_ = 0;
  std::int64_t line_ = 0;
  std::int64_t kept_ = 0;
  ir::List<std::int64_t> totals_;
  ir::List<std::int64_t> tables_;  // Of where each of a parameter's lines lies.
  ir::List<std::int64_t> rooms_;
};

STREAMDSL_DETAIL_COLD inline void fold_rows(Backend& /*backend*/, const Launch& launch, const FusedRows& rows,
                                            const Written& /*last_output*/) {
  RowFolder(launch, rows).fold();
}

}  // namespace streamdsl::detail::cpu
