// Writes the part of a shader with which a group sorts a tile by one digit.
#pragma once

#include "streamdsl/algorithm/scan/tiles.hpp"
#include "streamdsl/algorithm/sort/gpu_keys.hpp"
#include "streamdsl/runtime/glsl/embedded/sort_tile.hpp"

namespace streamdsl::detail::vulkan {

inline constexpr std::int64_t sort_digits = 256;

// How a thread finds the others that have its digit. Marks take more traffic in shared memory, and ballots more
// arithmetic and subgroups.
enum class PeerSearch : std::uint8_t { marks, ballots };

// How a group holds keys and values while it sorts them.
struct SortTiling {
  std::int64_t value_bytes;
  std::int64_t words;  // Of a key or a value, whichever is larger.
  std::int64_t step;   // The items in use are a multiple of this, which is at most 4 with marks and 2 with ballots.
  std::int64_t crew;
  std::int64_t threads;
  std::int64_t items;
  bool subgroups;
  bool ballots;

  struct Wish {
    std::int64_t teams;
    std::int64_t items;
    PeerSearch search;
    std::int64_t step = 1;
  };

  STREAMDSL_DETAIL_COLD SortTiling(const glsl::Target& target, std::int64_t key_bytes, std::int64_t bytes_of_value,
                                   const Wish& wish)
      : value_bytes(bytes_of_value), words(divide_up(most(key_bytes, value_bytes), 4)), step(wish.step) {
    constexpr std::int64_t most_marks = 16;
    constexpr std::int64_t crew_words = sort_digits + 1;
    constexpr std::int64_t other_words = sort_digits + 96;  // A pass's shifts, and the totals of a scan by teams.
    const std::int64_t team = team_size(target);
    const std::int64_t room = target.shared_bytes / 4 - other_words;
    const std::int64_t most_crews = room * 3 / 5 / crew_words;
    const auto threads_for = [&](std::int64_t width) {
      return floor_power_of_two(least(least(wish.teams * team, target.group_size), most_crews * width));
    };
    const std::int64_t in_subgroup = wish.search == PeerSearch::ballots ? team : least(team, most_marks);
    subgroups = has_subgroups(target, threads_for(in_subgroup));
    ballots = subgroups && wish.search == PeerSearch::ballots;
    crew = subgroups ? in_subgroup : most_marks;
    threads = threads_for(crew);
    const std::int64_t spare = room - threads / crew * crew_words - (subgroups ? 0 : 2 * threads);
    const std::int64_t in_registers = target.tuning.sort_bytes / (most(key_bytes, 4) + value_bytes);
    items = least(least(wish.items, in_registers), spare / words / threads) / step * step;
  }
};

// `used` is GLSL for how many of its items each thread holds, which is the same in a whole group.
STREAMDSL_DETAIL_COLD inline void write_sort_tile(glsl::Module& module, const SortTiling& tiling, Type key,
                                                  SortOrder order, const char* used) {
  const char* const crew_barrier =
      tiling.subgroups
          ? "controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)"
          : "barrier()";
  write_sort_keys(module, key, order);
  write_teams(module, tiling.subgroups);
  module.extension("GL_KHR_memory_scope_semantics");
  module.write({"#define Value ", tiling.value_bytes == 8 ? "uint64_t" : "uint", "\n#define VALUE_BYTES ",
                tiling.value_bytes, "\n#define USED ", used, "\n#define CREW_BARRIER ", crew_barrier, "\n"});
  module.constant("ITEMS", tiling.items);
  module.constant("STEP", tiling.step);
  module.constant("CREW", tiling.crew);
  module.constant("WORDS", tiling.words);
  module.include(glsl::embedded::sort, "digits");
  module.include(glsl::embedded::sort_tile, "tile");
  write_group_scan(module, tiling.subgroups);
  module.include(glsl::embedded::sort_tile, tiling.ballots ? "claim_by_ballots" : "claim_by_marks");
  module.include(glsl::embedded::sort_tile, "sort_tile");
}

}  // namespace streamdsl::detail::vulkan
