// The passes of a merge sort: one that sorts tiles, and then one or two for each doubling of the runs.
#pragma once

#include <memory>

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/runtime/glsl/embedded/merge.hpp"

namespace streamdsl::detail::vulkan {

class Merger {
 public:
  struct Items {
    Region keys;
    Region values;
  };

  STREAMDSL_DETAIL_COLD Merger(Runtime& runtime, const OperatorInfo& less, const Items& items)
      : runtime_(runtime), less_(less), value_bytes_(items.values.element_size), count_(items.keys.size()) {}

  // The items change sides at each level. The tiles go to the one from which the last level brings them home.
  STREAMDSL_DETAIL_COLD void sort(const Items& items) const {
    const int levels = tiles_ == 1 ? 0 : floor_log2(tiles_ - 1) + 1;
    const Axes spare_extents{1, {levels == 0 ? 0 : count_}};
    const Window spare_keys = allocate_window(runtime_, items.keys.element_size, spare_extents);
    const Window spare_values = allocate_window(runtime_, value_bytes_, spare_extents);
    const Items sides[] = {items, {spare_keys.region, spare_values.region}};
    run(sort_tiles, items, sides[levels % 2], {});
    for (int level = 0; level < levels; ++level) {
      const int side = (levels - level) % 2;
      merge_pairs(sides[side], sides[1 - side], {threads_ * items_ << level, level + 1});
    }
  }

  STREAMDSL_DETAIL_COLD void merge(const Items& runs, std::int64_t middle, const Items& merged) const {
    const Pairs one_pair{middle, floor_log2(tiles_) + 1};
    if (!groups_search(one_pair)) {
      runtime_.zero(*splits_);
    }
    merge_pairs(runs, merged, one_pair);
  }

 private:
  // A pair of runs fills 2^shift tiles, unless the items end first.
  struct Pairs {
    std::int64_t left_length;
    int shift;
  };

  static constexpr Skeleton sort_tiles{"sort_tiles", Skeleton::Loops::short_ones};
  static constexpr Skeleton find_splits{"find_splits", Skeleton::Loops::short_ones};
  static constexpr Skeleton merge_tiles{"merge_tiles", Skeleton::Loops::short_ones};
  static constexpr std::int64_t split_threads = 64;

  // With few tiles, it is quicker for each group to find all the splits of its pair than to wait for another dispatch.
  [[nodiscard]] bool groups_search(const Pairs& pairs) const {
    const std::int64_t pair_tiles = least(std::int64_t{1} << pairs.shift, tiles_);
    return pair_tiles <= threads_ && pair_tiles * tiles_ <= runtime_.target().tuning.merge_searches;
  }

  void merge_pairs(const Items& from, const Items& to, const Pairs& pairs) const {
    if (!groups_search(pairs)) {
      run(find_splits, from, to, pairs);
    }
    run(merge_tiles, from, to, pairs);
  }

  STREAMDSL_DETAIL_COLD void run(const Skeleton& pass, const Items& from, const Items& to, const Pairs& pairs) const {
    const bool finds = pass == find_splits;
    const Pipeline& shader = Variant{runtime_, pass, nullptr, &less_, word(value_bytes_)}.pipeline(
        finds ? split_threads : threads_, [&](glsl::Module& module) { write(module, pass); });
    const auto dispatch = [&](std::int64_t first, std::int64_t groups) {
      const Parameters passed = {{"keys", from.keys.address},
                                 {"values", from.values.address},
                                 {"merged_keys", to.keys.address},
                                 {"merged_values", to.values.address},
                                 {"splits", splits_->address()},
                                 {"size", count_},
                                 {"tiles", tiles_},
                                 {"first", first},
                                 {"left_length", pairs.left_length},
                                 {"pair_shift", pairs.shift},
                                 {"searches", groups_search(pairs)}};
      const Binding binding{runtime_, nullptr, {}, 0, &less_};
      if (finds) {
        binding.dispatch(shader, groups, passed, {reading(from.keys), writing(*splits_)});
      } else {
        binding.dispatch(shader, groups, passed,
                         {reading(from.keys), reading(from.values), writing(to.keys), writing(to.values),
                          pass == sort_tiles ? writing(*splits_) : reading(*splits_)});
      }
    };
    in_dispatches(runtime_, finds ? divide_up(tiles_, split_threads - 1) : tiles_, dispatch);
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module, const Skeleton& pass) const {
    write_element(module, key());
    const glsl::Text call = write_operation(module, *less_.kernel->program, "answer");
    module.write({"bool less(Element left, Element right) {\n  bool answer0 = false;\n  ", call,
                  "\n  return answer0;\n}\n\n#define Value ", value_bytes_ == 8 ? "uvec2" : "uint",
                  "\n#define VALUE_ALIGNMENT ", most(value_bytes_, 4), "\n"});
    module.parameters({"keys", "values", "merged_keys", "merged_values", "splits"},
                      {"size", "tiles", "first", "left_length", "pair_shift", "searches"});
    module.constant("VALUE_BYTES", value_bytes_);
    module.constant("ITEMS", items_);
    module.constant("PROBES", module.target.tuning.merge_probes);
    module.constant("TILE", threads_ * items_);
    module.include(glsl::embedded::merge, "merge_paths");
    if (pass != find_splits) {
      module.include(glsl::embedded::merge, "merge_in_tile");
    }
    module.include(glsl::embedded::merge, pass.name);
  }

  [[nodiscard]] const ir::Resource& key() const { return less_.kernel->program->resources[1]; }

  // An odd number, so that the threads' items start in different banks.
  [[nodiscard]] std::int64_t choose_items(const glsl::Target& target) const {
    const std::int64_t in_registers = least(target.tuning.merge_items, target.tuning.merge_bytes / item_bytes_);
    const std::int64_t in_tile =
        (target.shared_bytes - 4 * most(threads_, split_threads) - item_bytes_ - 32) / (threads_ * item_bytes_);
    return (most(1, least(in_registers, in_tile)) - 1) | 1;
  }

  Runtime& runtime_;
  const OperatorInfo& less_;
  std::int64_t value_bytes_;
  std::int64_t count_;
  std::int64_t item_bytes_ = glsl::held_bytes(key()) + value_bytes_;
  std::int64_t threads_ =
      glsl::fitting_threads(runtime_.target(), runtime_.target().tuning.merge_threads, 2 * item_bytes_ + 32);
  std::int64_t items_ = choose_items(runtime_.target());
  std::int64_t tiles_ = divide_up(count_, threads_* items_);
  std::shared_ptr<Buffer> splits_ = runtime_.allocate(4 * word(tiles_ + 1));
};

STREAMDSL_DETAIL_ENTRY void merge_sort(Runtime& runtime, const OperatorInfo& less, const Written& keys,
                                       const Written& values) {
  const Merger::Items items{keys.region, values.region};
  Merger(runtime, less, items).sort(items);
}

STREAMDSL_DETAIL_ENTRY void merge(Runtime& runtime, const OperatorInfo& less, const Written& runs, std::int64_t middle,
                                  const Written& merged) {
  const Merger::Items items{runs.region, {}};
  Merger(runtime, less, items).merge(items, middle, {merged.region, {}});
}

}  // namespace streamdsl::detail::vulkan
