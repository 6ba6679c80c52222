// Writes the parts of a shader with which a group scans a tile, and learns of the tiles before it.
#pragma once

#include "streamdsl/algorithm/common/gpu_splice.hpp"
#include "streamdsl/runtime/glsl/embedded/group_scan.hpp"
#include "streamdsl/runtime/glsl/embedded/look_back.hpp"
#include "streamdsl/runtime/glsl/embedded/scan.hpp"
#include "streamdsl/runtime/glsl/subgroups.hpp"

namespace streamdsl::detail::glsl {

inline std::int64_t team_size(const Target& target) {
  return target.subgroup_size == 0 ? 32 : least(target.subgroup_size, 32);
}

// Writes THREAD, TEAM, and the attributes of loops over the teams.
STREAMDSL_DETAIL_COLD inline void write_teams(Module& module, bool subgroups) {
  module.constant("TEAM", team_size(module.target));
  if (subgroups) {
    use_subgroups(module);
    module.extension("GL_KHR_shader_subgroup_shuffle_relative");
  }
  module.include(embedded::group_scan, module.target.tuning.spares_registers ? "few_registers" : "many_registers");
  module.include(embedded::group_scan, subgroups ? "subgroups" : "no_subgroups");
}

STREAMDSL_DETAIL_COLD inline void write_group_scan(Module& module, bool subgroups) {
  module.include(embedded::group_scan, subgroups ? "scan_by_teams" : "scan_by_barriers");
}

// Makes Element the Total that groups scan.
STREAMDSL_DETAIL_COLD inline void write_element_totals(Module& module, const ir::Resource& element, bool subgroups) {
  Text shifted = "";
  for (int field = 0; field < element.field_count; ++field) {
    const Text value = join({"total.f", field});
    extend(shifted, ", ",
           {element.fields[field].type == Type::f64
                ? join({"uint64BitsToDouble(sd_shift(doubleBitsToUint64(", value, "), lanes))"})
                : join({"sd_shift(", value, ", lanes)"})});
  }
  module.write({"#define Total Element\n#define merge combine\n"});
  if (subgroups) {
    module.write({"Total shifted_up(Total total, uint lanes) { return Total(", shifted, "); }\n\n"});
  }
}

// How a scan or filter divides elements of one type.
struct Tiling {
  std::int64_t threads;
  std::int64_t items;
  bool subgroups;

  STREAMDSL_DETAIL_COLD Tiling(const Target& target, const ir::Resource& element)
      : Tiling(target, held_bytes(element), target.tuning.scan_threads, 0) {}

  // Besides its run, a thread may hold one total and `more_bytes`. A few more words belong to the look-back.
  STREAMDSL_DETAIL_COLD Tiling(const Target& target, std::int64_t bytes, std::int64_t wanted_threads,
                               std::int64_t more_bytes) {
    constexpr std::int64_t longest_run = 31;
    threads = fitting_threads(target, wanted_threads, 5 * bytes + more_bytes);
    const std::int64_t in_registers = most(3, target.tuning.scan_bytes / bytes);
    items = least(least(longest_run, in_registers), (target.shared_bytes / threads - more_bytes) / bytes - 2);
    items -= 1 - items % 2;
    subgroups = has_subgroups(target, threads);
  }

  [[nodiscard]] std::int64_t tile() const { return threads * items; }
};

// Writes store_result, which stores as many of an Element's fields as a `result` has.
STREAMDSL_DETAIL_COLD inline void write_result(Module& module, const ir::Resource& result) {
  declare_reference(module, result, "StoredResult", "");
  Text stores = "";
  for (int field = 0; field < result.field_count; ++field) {
    extend(stores, {"  ", store_field(module, result, "at", field, join({"element.f", field})), "\n"});
  }
  module.constant("RESULT_BYTES", result.element_size);
  module.write({"void store_result(uint64_t address, Element element) {\n  StoredResult at = StoredResult(address);\n",
                stores, "}\n\n"});
}

// Writes the source and the tile that holds it. Its parameters are the `results`, the `statuses` of the tiles, and the
// number of the dispatch's `first_tile`.
STREAMDSL_DETAIL_COLD inline void write_tile(Module& module, const Tiling& tiling, const ir::Resource& result,
                                             const KernelInfo* source, const KernelInfo& op) {
  const bool light =
      op.profile.cost + (source != nullptr ? source->profile.cost : 0) <= module.target.tuning.light_cost;
  write_element(module, source != nullptr ? source->program->resources[0] : result);
  write_result(module, result);
  write_source(module, source);
  write_teams(module, tiling.subgroups);
  module.parameters({"results", "statuses"}, {"first_tile"});
  module.constant("ITEMS", tiling.items);
  module.write({"#define UNROLL_IF_LIGHT ", light ? "[[unroll]]" : "[[dont_unroll]]", "\n"});
  module.include_all(embedded::scan, {"words", "tile"}, Type::none);
}

// Lavapipe runs each thread's share of the groups in turn, so the first of a share must make all the totals before it.
inline std::int64_t longest_chain(const Target& target) {
  constexpr std::int64_t within_loop_limit = 256;
  return target.cuts_loops || target.stalls ? within_loop_limit : target.group_count;
}

STREAMDSL_DETAIL_COLD inline void write_look_back(Module& module, const Tiling& tiling) {
  module.extension("GL_KHR_memory_scope_semantics");
  module.constant("WINDOW", least(module.target.tuning.look_back_window, tiling.threads));
  module.constant("POLLS", module.target.cuts_loops ? 1 : module.target.tuning.look_back_polls);
  module.flag("STALLS", module.target.stalls);
  module.has_loops = true;
  module.include(embedded::look_back, "look_back");
}

}  // namespace streamdsl::detail::glsl
