// Decides which stages run as one kernel, and in what order.
//
// It works back from the root, and each turn takes the largest group of stages whose readers all have a turn.
#pragma once

#include "streamdsl/algorithm/along/stages.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail {

// The rows that a group of stages has in common.
struct RowShape {
  int axis = 0;
  bool is_dense = true;         // Neighbours in a row are nearer in memory than neighbouring rows are.
  std::int64_t held_bytes = 0;  // For each position in a row. It is 0 if a stage does not go through fold_rows.
};

// The largest input decides whether the rows are dense.
STREAMDSL_DETAIL_COLD inline RowShape rows_of(const Stage& stage) {
  const int axis = stage.fold.axis;
  Region largest = Region::dense(0, 1, stage.extents());
  std::int64_t span = 0;
  for (int number = 1; number < stage.parameter_count(); ++number) {
    if (stage.parameter(number).role == ir::Role::input) {
      if (const Region input = stage.fitted(number); input.spacing(axis) != 0 && input.span() > span) {
        largest = input;
        span = input.span();
      }
    }
  }
  bool is_dense = true;
  for (int other = 0; other < largest.extents.rank; ++other) {
    is_dense = is_dense && (largest.spacing(other) == 0 || largest.spacing(other) >= largest.spacing(axis));
  }
  return {axis, is_dense};
}

class Scheduler {
 public:
  STREAMDSL_DETAIL_COLD Scheduler(Stages& stages, Backend& backend)
      : root_(stages.root), stages_(stages.distinct), backend_(backend) {}

  // Gives every stage a turn, from 1 on, and adds each turn's rows to the list.
  STREAMDSL_DETAIL_COLD void schedule(ir::List<RowShape>& turns) {
    root_.turn = turn_ = 1;
    turns.push(may_fuse_root() ? take_largest_group() : RowShape{});
    while (count_in(0) != 0) {
      ++turn_;
      turns.push(take_one_that_runs_alone() ? RowShape{} : take_largest_group());
    }
  }

  // Whether a stage reads none of the root's output, but for each instance its own element if that is allowed.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool spares_output(const Stage& stage, InPlace rule) const {
    const Region output = root_.fitted(0);
    bool spares = true;
    for (int number = 1; spares && number < stage.parameter_count(); ++number) {
      const ir::Role role = stage.parameter(number).role;
      if (role != ir::Role::uniform && stage.feed(number) == nullptr) {
        const Region read = stage.fitted(number);
        spares = !overlap(output, read) || (rule == InPlace::allowed && role == ir::Role::input &&
                                            read.is_same_as(stretched(output, read.extents)));
      }
    }
    return spares;
  }

  // The root must assign whole elements to one stream. If it overlaps what it reads, it runs alone, and is refused
  // then.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool may_fuse_root() const {
    if (root_.kernel == nullptr || root_.call.argument != 0 || root_.parameter(0).role != ir::Role::output) {
      return false;
    }
    for (int number = 1; number < root_.parameter_count(); ++number) {
      if (is_written(root_.parameter(number).role)) {
        return false;
      }
    }
    int written = 0;
    for (const ir::Instruction& instruction : *root_.kernel->program) {
      written += instruction.op == ir::Op::element && instruction.flags != 0 ? 1 : 0;
    }
    return written == root_.parameter(0).field_count && is_plain(root_) && spares_output(root_, InPlace::allowed);
  }

 private:
  static constexpr int most_in_a_turn = 8;  // Bounds a shader's length.

  // A kernel that prints or is checked has a launch of its own.
  [[nodiscard]] bool is_plain(const Stage& stage) const {
    return stage.extents().product() != 0 && !backend_.instruments({stage.kernel, {}, {}, nullptr, &stage.call.site});
  }

  [[nodiscard]] int count_in(int turn) const {
    int count = 0;
    for (int number = 0; number < stages_.size; ++number) {
      count += stages_[number]->turn == turn ? 1 : 0;
    }
    return count;
  }

  // Whether each reader has an earlier turn, or has this one and reads only the total of its own row.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_ready(const Stage& stage) const {
    for (int place = 0; place <= stages_.size; ++place) {
      const Stage& reader = place == stages_.size ? root_ : *stages_[place];
      for (int number = 0; number < reader.feeds.size; ++number) {
        if (reader.feeds[number] == &stage &&
            (reader.turn == 0 || (reader.turn == turn_ && reader.parameter(number).role != ir::Role::input))) {
          return false;
        }
      }
    }
    return stage.turn == 0;
  }

  STREAMDSL_DETAIL_COLD bool take_one_that_runs_alone() {
    for (int number = stages_.size - 1; number >= 0; --number) {
      Stage& stage = *stages_[number];
      if (is_ready(stage)) {
        RowShape rows = rows_of(stage);
        if (!try_to_add(stage, rows)) {
          stage.turn = turn_;
          return true;
        }
        stage.turn = 0;
      }
    }
    return false;
  }

  STREAMDSL_DETAIL_COLD RowShape take_largest_group() {
    const Stage* best = nullptr;
    int largest = 0;
    for (int number = stages_.size - 1; number >= 0; --number) {
      if (const Stage& stage = *stages_[number]; is_ready(stage)) {
        if (const RowShape rows = take_group_like(stage); count_in(0) == 0) {
          return rows;
        }
        best = count_in(turn_) > largest ? &stage : best;
        largest = static_cast<int>(most(largest, count_in(turn_)));
        for (int other = 0; other < stages_.size; ++other) {
          stages_[other]->turn = stages_[other]->turn == turn_ ? 0 : stages_[other]->turn;
        }
      }
    }
    return best != nullptr ? take_group_like(*best) : RowShape{};
  }

  STREAMDSL_DETAIL_COLD RowShape take_group_like(const Stage& model) {
    RowShape rows = rows_of(model);
    Axes folded = model.end;
    folded[rows.axis] = 1;
    const bool has_root = turn_ == root_.turn;
    if (has_root && (root_.begin != model.begin || (root_.end != model.end && root_.end != folded))) {
      return rows;
    }
    for (int number = stages_.size - 1; number >= 0 && count_in(turn_) < most_in_a_turn; --number) {
      Stage& stage = *stages_[number];
      if (stage.fold.axis == rows.axis && stage.begin == model.begin && stage.end == model.end && is_ready(stage) &&
          (!has_root || spares_output(stage, InPlace::allowed))) {
        try_to_add(stage, rows);
      }
    }
    return rows;
  }

  // Only the library's operators are known to commute, and those need no trial.
  STREAMDSL_DETAIL_COLD bool try_to_add(Stage& stage, RowShape& rows) {
    stage.turn = turn_;
    const std::int64_t bytes = held_bytes(rows.axis);
    if (!stage.fold.op.commutes() || !is_plain(stage) ||
        stage.end[rows.axis] > backend_.longest_row(rows.is_dense, bytes) || is_taping()) {
      stage.turn = 0;
      return false;
    }
    rows.held_bytes = bytes;
    return true;
  }

  // The distinct inputs of this turn's reductions that vary along a row, or else the largest element in the turn.
  STREAMDSL_DETAIL_COLD std::int64_t held_bytes(int axis) {
    held_.size = 0;
    std::int64_t bytes = 0;
    std::int64_t largest = 4;
    for (int place = 0; place <= stages_.size; ++place) {
      const Stage& stage = place == stages_.size ? root_ : *stages_[place];
      for (int number = 0; stage.turn == turn_ && number < stage.parameter_count(); ++number) {
        const ir::Resource& parameter = stage.parameter(number);
        largest = is_elementwise(parameter.role) ? most(largest, parameter.element_size) : largest;
        if (parameter.role != ir::Role::input || &stage == &root_) {
          continue;
        }
        const Region input = stage.fitted(number);
        bool is_new = input.strides[axis] != 0;
        for (int other = 0; other < held_.size; ++other) {
          is_new = is_new && !held_[other].is_same_as(input);
        }
        bytes += is_new ? most(4, input.element_size) : 0;
        held_.push(input);
      }
    }
    return most(bytes, largest);
  }

  Stage& root_;
  const StageList& stages_;
  Backend& backend_;
  int turn_ = 0;
  ir::List<Region> held_;  // Only for held_bytes, which would spend most of its time making a list.
};

}  // namespace streamdsl::detail
