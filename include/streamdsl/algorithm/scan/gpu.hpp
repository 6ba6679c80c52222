// Scans a source of rank 1: in one pass where that is exact and safe, and otherwise by folding the tiles first.
#pragma once

#include <memory>

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/scan/tiles.hpp"

namespace streamdsl::detail::vulkan {

// The statuses of a look-back. A lone tile reads none.
STREAMDSL_DETAIL_COLD inline std::shared_ptr<Buffer> blank_statuses(Runtime& runtime, std::int64_t tiles) {
  std::shared_ptr<Buffer> statuses = runtime.allocate(8 * word(tiles));
  if (tiles > 1) {
    runtime.zero(*statuses);
  }
  return statuses;
}

struct ScanJob {
  const Launch* source;  // If null, the elements lie side by side at `elements`.
  std::uint64_t elements;
  std::int64_t count;
  std::uint64_t results;
  bool inclusive;
  bool in_place;
};

class Scanner {
 public:
  STREAMDSL_DETAIL_COLD Scanner(Runtime& runtime, const OperatorInfo& op)
      : runtime_(runtime), op_(op), element_(op.kernel->program->resources[0]), tiling_(runtime.target(), element_) {}

  // A look-back groups the tiles differently each time, and its fallback reads other tiles' input.
  STREAMDSL_DETAIL_COLD void scan(const ScanJob& job) const {
    const std::int64_t tiles = divide_up(job.count, tiling_.tile());
    const Type type = element_.fields[0].type;
    if (element_.field_count == 1 && !is_float(type) && size_of(type) <= 4 && !job.in_place) {
      run(looking_back, job, blank_statuses(runtime_, tiles).get());
    } else if (tiles == 1) {
      run(from_table, job, nullptr);
    } else {
      const std::shared_ptr<Buffer> table = runtime_.allocate(bytes(tiles));
      run(tile_totals, job, table.get());
      scan({nullptr, table->address(), tiles, table->address(), false, true});
      run(from_table, job, table.get());
    }
  }

 private:
  static constexpr Skeleton tile_totals{"tile_totals", Skeleton::Loops::short_ones};
  static constexpr Skeleton from_table{"scan_from_table", Skeleton::Loops::short_ones};
  static constexpr Skeleton looking_back{"scan_looking_back", Skeleton::Loops::short_ones};

  STREAMDSL_DETAIL_COLD void run(const Skeleton& pass, const ScanJob& job, const Buffer* table) const {
    const glsl::Target& target = runtime_.target();
    const Pipeline& shader = Variant{runtime_, pass, job.source, &op_}.pipeline(
        tiling_.threads, [&](glsl::Module& module) { write(module, pass, job.source); });
    const Boxes boxes = tiled_boxes({1, {job.count}}, tiling_.tile(),
                                    pass == looking_back ? longest_chain(target) : target.group_count);
    const Access statuses = table != nullptr ? writing(*table) : Access{};
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, job.source, boxes[number], 0, &op_};
      const std::int64_t first = binding.box.corner[0];
      const std::int64_t count = binding.box.extents[0];
      const Access elements = reading(job.elements + bytes(first), job.source == nullptr ? bytes(count) : 0);
      const Access results = writing(job.results + bytes(first), pass == tile_totals ? 0 : bytes(count));
      const Parameters passed = {{"elements", elements.begin},
                                 {"results", results.begin},
                                 {"statuses", statuses.begin},
                                 {"first_tile", first / tiling_.tile()},
                                 {"inclusive", job.inclusive}};
      binding.dispatch(shader, divide_up(count, tiling_.tile()), passed, {elements, results, statuses});
    }
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module, const Skeleton& pass, const Launch* source) const {
    write_tile(module, tiling_, element_, source != nullptr ? source->kernel : nullptr, *op_.kernel);
    write_operator(module, *op_.kernel->program);
    write_element_totals(module, element_, tiling_.subgroups);
    write_group_scan(module, tiling_.subgroups);
    if (pass == tile_totals) {
      module.include(glsl::embedded::scan, "totals");
      return;
    }
    write_initial_value(module, element_);
    module.parameters({}, {"inclusive"});
    if (pass == looking_back) {
      module.write({"uint to_word(Total total) { return uint(total.f0); }\nTotal from_word(uint word) { return Total(",
                    glsl::held_name(element_.fields[0].type), "(word)); }\n\n"});
      module.include(glsl::embedded::scan, "total_of_elements");
      write_look_back(module, tiling_);
    }
    module.include(glsl::embedded::scan, pass == looking_back ? "start_from_look_back" : "start_from_table");
    module.include(glsl::embedded::scan, "scan");
  }

  [[nodiscard]] std::uint64_t bytes(std::int64_t count) const { return word(count) * element_.element_size; }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const ir::Resource& element_;
  glsl::Tiling tiling_;
};

STREAMDSL_DETAIL_ENTRY void scan(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out,
                                 bool inclusive, bool in_place) {
  Scanner(runtime, op).scan({&source, 0, source.extents[0], out.region.address, inclusive, in_place});
}

}  // namespace streamdsl::detail::vulkan
