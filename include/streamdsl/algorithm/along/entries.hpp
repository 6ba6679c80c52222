// Defines what stage.hpp declares.
#pragma once

#include "streamdsl/algorithm/along/stage_runner.hpp"

namespace streamdsl::detail {

STREAMDSL_DETAIL_COLD inline bool compute_stages(Call& call, const KernelInfo* kernel, const Axes& begin,
                                                 const Axes& end) {
  Stages& stages = *static_cast<Stages*>(call.reductions);
  if (std::exchange(stages.is_computed, true)) {
    return false;
  }
  stages.root.kernel = kernel;
  stages.root.begin = begin;
  stages.root.end = end;
  for (int number = 0; number < stages.distinct.size; ++number) {
    Stage& stage = *stages.distinct[number];
    stage.begin = Axes::filled(stage.fold.domain.rank, 0);
    stage.end = stage.fold.domain;
    if (stage.fold.has_rows_of_root) {
      stage.begin[0] = begin[0];
      stage.end[0] = end[0];
    }
  }
  return StageRunner(stages).run();
}

STREAMDSL_DETAIL_ENTRY void add_shortcut(Call& call, const Shortcut& shortcut) {
  static_cast<Stages*>(call.reductions)->shortcut = shortcut;
}

STREAMDSL_DETAIL_ENTRY Call& begin_stage(Call& consumer, const char* name, int parameter_count) {
  if (consumer.reductions == nullptr) {
    consumer.reductions =
        new Stages(consumer, {compute_stages, [](Call& call) { delete static_cast<Stages*>(call.reductions); }});
  }
  return static_cast<Stages*>(consumer.reductions)->begin(name, parameter_count);
}

STREAMDSL_DETAIL_ENTRY void end_stage(Call& consumer, Axes& shape, const FoldAlong& fold) {
  Stages& stages = *static_cast<Stages*>(consumer.reductions);
  check_size(fold.domain);
  if (fold.domain[fold.axis] == 0 && fold.op.init == nullptr && !fold.is_sum) {
    fail(ErrorCode::invalid_argument,
         {stages.open_name(), ": axis ", fold.axis, " of the shape ", to_text(fold.domain),
          " is empty; test for that first, or use sd::reduce_along with an initial value"});
  }
  stages.end(shape, fold);
}

}  // namespace streamdsl::detail
