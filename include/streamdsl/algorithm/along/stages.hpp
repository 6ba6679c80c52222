// The kernels of a call that holds reductions, and which of them reads which one's totals.
#pragma once

#include <cstring>
#include <memory>

#include "streamdsl/algorithm/along/stage.hpp"
#include "streamdsl/backend/saved_launch.hpp"
#include "streamdsl/expr/stretched.hpp"

namespace streamdsl::detail {

// Whether a kernel would read the same from either. A uniform's padding does not count.
STREAMDSL_DETAIL_COLD inline bool is_same_argument(const ir::Resource& parameter, const Region& a, const Region& b) {
  if (parameter.role != ir::Role::uniform) {
    return a.is_same_as(b);
  }
  bool same = true;
  for (int number = 0; number < parameter.field_count; ++number) {
    const Field& field = parameter.fields[number];
    same = same && std::memcmp(host_pointer<void>(a.address + field.offset),
                               host_pointer<void>(b.address + field.offset), size_of(field.type)) == 0;
  }
  return same;
}

// The source of a reduction, or else the root: the kernel of the call itself. Parameter 0 is its output.
struct Stage {
  Call& call;
  const KernelInfo* kernel = nullptr;  // Null in a root that must run alone.
  ir::List<Stage*> feeds{};            // For each parameter up to the last that holds totals, whose they are.
  Axes begin{};
  Axes end{};
  int turn = 0;  // Stages of one turn run as one kernel, and the highest turn comes first.

  // A root has none of these.
  FoldAlong fold{};
  std::unique_ptr<SavedOperator> op{};
  Window totals{};  // Of the whole shape, though only the rows from `begin` to `end` have storage.

  [[nodiscard]] int parameter_count() const { return call.reserve(0); }
  [[nodiscard]] const ir::Resource& parameter(int number) const { return kernel->program->resources[number]; }
  [[nodiscard]] Stage* feed(int number) const { return number < feeds.size ? feeds[number] : nullptr; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Axes extents() const {
    Axes counts = end;
    for (int axis = 0; axis < end.rank; ++axis) {
      counts[axis] -= begin[axis];
    }
    return counts;
  }

  // An argument as a launch would have it.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Region fitted(int number) const {
    const Region& region = call.regions()[number];
    return is_elementwise(parameter(number).role) ? stretched(region, end).box(begin, extents()) : region;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool gives_same_totals(const Stage& other) const {
    const ir::Program& combining = *fold.op.kernel->program;
    bool same = kernel->program->hash == other.kernel->program->hash && fold.domain == other.fold.domain &&
                fold.axis == other.fold.axis && fold.has_rows_of_root == other.fold.has_rows_of_root &&
                combining.hash == other.fold.op.kernel->program->hash &&
                (fold.op.init == nullptr) == (other.fold.op.init == nullptr);
    for (int number = 1; same && number < parameter_count(); ++number) {
      same = feed(number) == other.feed(number) &&
             is_same_argument(parameter(number), call.regions()[number], other.call.regions()[number]);
    }
    for (int number = 3; same && number < combining.parameter_count; ++number) {
      same = is_same_argument(combining.resources[number], fold.op.arguments[number], other.fold.op.arguments[number]);
    }
    return same && (fold.op.init == nullptr || is_same_argument(uniform_total(), uniform_init(), other.uniform_init()));
  }

  // The initial value, as a parameter and its argument.
  [[nodiscard]] ir::Resource uniform_total() const {
    ir::Resource total = parameter(0);
    total.role = ir::Role::uniform;
    return total;
  }
  [[nodiscard]] Region uniform_init() const { return {host_address(fold.op.init), 0, {}, {}}; }
};

using StageList = ir::List<Stage*>;

class Stages : public Reductions {
 public:
  Stage root;
  StageList distinct;  // Each comes after those that it reads.
  Shortcut shortcut;
  bool is_computed = false;

  STREAMDSL_DETAIL_COLD Stages(Call& call, const Reductions& functions) : Reductions(functions), root{call} {}
  Stages(const Stages&) = delete;
  Stages& operator=(const Stages&) = delete;

  STREAMDSL_DETAIL_COLD ~Stages() {
    while (newest_ != nullptr) {
      newest_->reductions = nullptr;
      delete std::exchange(newest_, newest_->older);
    }
  }

  STREAMDSL_DETAIL_COLD Call& begin(const char* name, int parameter_count) {
    newest_ = open_ = new Source(name, parameter_count, newest_, open_);
    open_->reductions = this;
    open_->skip();
    return *open_;
  }

  [[nodiscard]] const char* open_name() const { return open_->name(); }

  STREAMDSL_DETAIL_COLD void end(Axes& shape, const FoldAlong& fold) {
    Stage& stage = open_->stage;
    open_->reductions = nullptr;
    open_ = open_->outer;
    stage.kernel = fold.source;
    stage.fold = fold;
    Stage& kept = twin_of(stage);
    Stage& consumer = open_ != nullptr ? open_->stage : root;
    consumer.call.use_device(stage.call.device());
    while (consumer.feeds.size < consumer.parameter_count()) {
      consumer.feeds.push(nullptr);
    }
    consumer.feeds.push(&kept);
    consumer.call.add(kept.totals);
    consumer.call.broadcast(shape, kept.totals.region.extents);
  }

 private:
  struct Room {
    std::unique_ptr<Region[]> region_storage;
    std::unique_ptr<int[]> origin_storage;

    explicit Room(std::size_t count) : region_storage(new Region[count]), origin_storage(new int[count]) {}
  };

  struct Source final : Room, Call {
    Stage stage{*this};
    Source* older;
    Source* outer;

    Source(const char* called, int count, Source* before, Source* around)
        : Room(static_cast<std::size_t>(count)),
          Call(called, region_storage.get(), origin_storage.get()),
          older(before),
          outer(around) {}
  };

  // An earlier stage with the same totals, or else this one, which then joins the list.
  STREAMDSL_DETAIL_COLD Stage& twin_of(Stage& stage) {
    FoldAlong& fold = stage.fold;
    for (int number = 0; number < distinct.size; ++number) {
      if (stage.gives_same_totals(*distinct[number])) {
        return *distinct[number];
      }
    }
    stage.op = std::make_unique<SavedOperator>(fold.op);
    fold.op.arguments = stage.op->arguments;
    fold.op.init = stage.op->init;
    Axes shape = fold.domain;
    shape[fold.axis] = 1;
    stage.totals.region = Region::dense(0, fold.op.element_size(), shape);
    // Empty rows all have the same total.
    for (std::int64_t& stride : stage.totals.region.strides) {
      stride = fold.domain[fold.axis] == 0 ? 0 : stride;
    }
    distinct.push(&stage);
    return stage;
  }

  Source* newest_ = nullptr;
  Source* open_ = nullptr;
};

}  // namespace streamdsl::detail
