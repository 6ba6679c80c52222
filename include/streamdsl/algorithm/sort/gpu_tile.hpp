// Writes the part of a shader with which a group sorts a tile by one digit.
#pragma once

#include "streamdsl/algorithm/scan/tiles.hpp"
#include "streamdsl/algorithm/sort/gpu_keys.hpp"
#include "streamdsl/runtime/glsl/embedded/sort_tile.hpp"

namespace streamdsl::detail::vulkan {

inline constexpr std::int64_t sort_digits = 256;

// How a group holds keys and values while it sorts them.
struct SortTiling {
  std::int64_t words;  // Of a key or a value, whichever is larger.
  bool subgroups;
  bool ballots;
  std::int64_t crew;
  std::int64_t threads;
  std::int64_t items;

  STREAMDSL_DETAIL_COLD SortTiling(const glsl::Target& target, std::int64_t key_bytes, std::int64_t value_bytes,
                                   std::int64_t teams, std::int64_t wanted_items)
      : words(divide_up(most(key_bytes, value_bytes), 4)) {
    const glsl::Tuning& t = target.tuning;
    const bool marks = t.sort_method == 2 || t.sort_method == 5;
    const std::int64_t team = team_size(target);
    const std::int64_t narrowest = target.subgroup_size == 0 || marks ? least(team, 16) : team;
    const std::int64_t room = target.shared_bytes / 4 - sort_digits - 96;
    threads = least(least(teams * team, target.group_size), room / sort_digits * narrowest);
    threads = threads < sort_digits ? floor_power_of_two(threads) : threads / 128 * 128;
    subgroups = has_subgroups(target, threads);
    ballots = subgroups && !marks;
    crew = ballots ? team : 16;
    const std::int64_t spare =
        room - (subgroups ? 0 : 2 * threads) - (t.sort_count_first != 0 ? threads / crew * sort_digits : 0);
    const std::int64_t in_registers = t.sort_bytes / (most(key_bytes, 4) + value_bytes);
    items = least(least(wanted_items, in_registers), spare / words / threads);
  }
};

// `used` is GLSL for how many of its items each thread holds, which is the same in a whole group.
STREAMDSL_DETAIL_COLD inline void write_sort_tile(glsl::Module& module, const SortTiling& tiling, Type key,
                                                  SortOrder order, std::int64_t value_bytes, const char* used) {
  write_sort_keys(module, key, order);
  write_teams(module, tiling.subgroups);
  module.extension("GL_KHR_memory_scope_semantics");
  module.write({"#define Value ", value_bytes == 8 ? "uint64_t" : "uint", "\n#define VALUE_BYTES ", value_bytes,
                "\n#define USED ", used, "\n#define CREW_BARRIER ",
                !tiling.subgroups || tiling.crew > team_size(module.target) ? "barrier()"
                : module.target.tuning.sort_light == 0                      ? "subgroupBarrier()"
                                                       : "controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, "
                                                         "gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)",
                "\n"});
  module.constant("ITEMS", tiling.items);
  module.constant("CREW", tiling.crew);
  module.constant("WORDS", tiling.words);
  module.constant("METHOD", module.target.tuning.sort_method);
  module.constant("EARLY", module.target.tuning.sort_early);
  module.flag("COUNT_FIRST", module.target.tuning.sort_count_first != 0);
  module.flag("PACKED", module.target.tuning.sort_packed != 0);
  module.flag("AGAIN", module.target.tuning.sort_again != 0);
  module.flag("KEPT", module.target.tuning.sort_kept != 0);
  module.include(glsl::embedded::sort, "digits");
  module.include(glsl::embedded::sort_tile, "tile");
  write_group_scan(module, tiling.subgroups);
  module.include(glsl::embedded::sort_tile, tiling.ballots ? "claim_by_ballots" : "claim_by_marks");
  module.include(glsl::embedded::sort_tile, "sort_tile");
}

}  // namespace streamdsl::detail::vulkan
