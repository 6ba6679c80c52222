// Runs a call's stages in their turns.
#pragma once

#include "streamdsl/algorithm/along/cpu.hpp"
#include "streamdsl/algorithm/reduce_into/passes.hpp"
#include "streamdsl/backend/verdict.hpp"

namespace streamdsl::detail {
namespace vulkan {
void fold_rows(Runtime& runtime, const Launch& launch, const FusedRows& rows, const Written& last_output);
}  // namespace vulkan

class StageRunner {
 public:
  STREAMDSL_DETAIL_COLD explicit StageRunner(Stages& stages)
      : root_(stages.root),
        stages_(stages.distinct),
        shortcut_(stages.shortcut),
        backend_(root_.call.backend()),
        scheduler_(stages, backend_) {}

  // Returns whether the root has run too.
  STREAMDSL_DETAIL_COLD bool run() {
    ir::List<RowShape> turns;
    scheduler_.schedule(turns);
    for (int turn = turns.size; turn > root_.turn; --turn) {
      if (turns[turn - 1].held_bytes != 0) {
        run_together(turn, turns[turn - 1]);
      } else if (run_alone(turn)) {
        return true;
      }
    }
    if (turns[0].held_bytes != 0) {
      run_together(root_.turn, turns[0]);
      return true;
    }
    point_at_totals(root_);
    return false;
  }

 private:
  STREAMDSL_DETAIL_COLD static void point_at_totals(const Stage& stage) {
    for (int number = 0; number < stage.feeds.size; ++number) {
      if (const Stage* const feed = stage.feeds[number]) {
        stage.call.regions()[number].address = feed->totals.region.address;
      }
    }
  }

  STREAMDSL_DETAIL_COLD static Launch prepare(const Stage& stage) {
    point_at_totals(stage);
    return stage.call.prepare(*stage.kernel, stage.begin, stage.end);
  }

  static Axes own_totals(const Stage& stage) {
    Axes extents = stage.extents();
    extents[stage.fold.axis] = 1;
    return extents;
  }

  // Returns the totals of the stage's own rows.
  STREAMDSL_DETAIL_COLD Window allocate_totals(Stage& stage, const Axes& extents) const {
    Region& whole = stage.totals.region;
    Window own = allocate_window(backend_, whole.element_size, extents);
    stage.totals.buffer = own.buffer;
    whole.address = own.region.address - whole.address_of(stage.begin);
    return own;
  }

  // Returns whether the totals went straight to the root's output.
  STREAMDSL_DETAIL_COLD bool run_alone(int turn) {
    int place = 0;
    while (stages_[place]->turn != turn) {
      ++place;
    }
    Stage& stage = *stages_[place];
    const bool is_last = is_copied_by_root(stage);
    const bool is_dense = rows_of(stage).is_dense;
    Launch launch = prepare(stage);
    if (launch.extents[stage.fold.axis] == 0) {
      store_total_of_nothing(stage);
      return false;
    }
    Window totals = is_last ? Window{nullptr, root_.fitted(0)} : allocate_totals(stage, own_totals(stage));
    if (totals.region.size() != 0) {
      const std::shared_ptr<Buffer> witness = check_source(backend_, launch, stage.call.site);
      follow_memory(stage, is_dense, launch, totals.region);
      stage.fold.fold(stage.call.name(), backend_, launch, stage.fold.op, totals);
    }
    return is_last;
  }

  // The primitive takes the last axis for the dense one. Moving the folded axis leaves the totals in their order.
  STREAMDSL_DETAIL_COLD static void follow_memory(const Stage& stage, bool is_dense, Launch& launch, Region& totals) {
    int axis = stage.fold.axis;
    const int place = is_dense ? launch.extents.rank - 1 : row_width(launch.extents, axis) == 1 ? 0 : axis;
    while (axis != place && !stage.kernel->profile.uses_index) {
      const int next = axis < place ? axis + 1 : axis - 1;
      const auto exchange_axes = [&](Region& region) {
        std::swap(region.extents[axis], region.extents[next]);
        std::swap(region.strides[axis], region.strides[next]);
      };
      for (int number = 1; number < stage.parameter_count(); ++number) {
        if (stage.parameter(number).role == ir::Role::input) {
          exchange_axes(stage.call.regions()[number]);
        }
      }
      exchange_axes(totals);
      std::swap(launch.extents[axis], launch.extents[next]);
      axis = next;
    }
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_copied_by_root(const Stage& stage) const {
    return root_.feed(1) == &stage && scheduler_.may_fuse_root() && root_.kernel->profile.copies &&
           root_.extents() == own_totals(stage) && root_.begin == stage.begin && root_.fitted(0).is_contiguous() &&
           scheduler_.spares_output(stage, InPlace::refused);
  }

  STREAMDSL_DETAIL_COLD void store_total_of_nothing(Stage& stage) const {
    const Window total = allocate_totals(stage, {1, {1}});
    stage.fold.op.init != nullptr ? total.upload(stage.fold.op.init) : backend_.zero(*total.buffer);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_read_later(const Stage& stage) const {
    for (int place = 0; place <= stages_.size; ++place) {
      const Stage& reader = place == stages_.size ? root_ : *stages_[place];
      for (int number = 0; reader.turn != stage.turn && number < reader.feeds.size; ++number) {
        if (reader.feeds[number] == &stage) {
          return true;
        }
      }
    }
    return false;
  }

  STREAMDSL_DETAIL_COLD void run_together(int turn, const RowShape& shape) {
    RowProgramBuilder builder;
    Launch launch;
    Region output;
    for (int place = 0; place < stages_.size; ++place) {
      if (Stage& stage = *stages_[place]; stage.turn == turn) {
        launch = prepare(stage);
        output = is_read_later(stage) ? stretched(allocate_totals(stage, own_totals(stage)).region, launch.extents)
                                      : Region{};
        builder.add(stage, output);
      }
    }
    // A root with one instance for each row becomes one whose arguments are the same all along the row.
    if (turn == root_.turn) {
      prepare(root_);
      for (int number = 0; number < root_.parameter_count(); ++number) {
        Region& region = root_.call.regions()[number];
        region = is_elementwise(root_.parameter(number).role) ? stretched(region, launch.extents) : region;
      }
      output = root_.call.regions()[0];
      builder.add(root_, output);
      builder.try_shortcut(shortcut_);
    }
    const RowProgram& program = builder.finish();
    backend_.run({"fold_rows", cpu::fold_rows, STREAMDSL_DETAIL_GPU_METHOD(vulkan::fold_rows),
                  Launch{&program.kernel, launch.begin, launch.extents, builder.arguments.data},
                  FusedRows{shape, &program}, Window{nullptr, output}});
  }

  Stage& root_;
  const StageList& stages_;
  const Shortcut& shortcut_;
  Backend& backend_;
  Scheduler scheduler_;
};

}  // namespace streamdsl::detail
