// The numbers that the shaders' speed depends on, by device. docs/internals/algorithms.md says how each row was chosen.
#pragma once

#include <cstdint>

namespace streamdsl::detail::glsl {

// The defaults were measured on an H100.
struct Tuning {
  std::uint32_t vendor = 0;
  std::uint32_t subgroup_size = 0;  // Where the device offers a choice. With 0, it keeps its usual one.

  // Kernels. One that is bound by memory needs several loads in flight in each thread. Bytes are one instance's
  // elementwise operands, and costs are ir::Profile's.
  int threads = 256;
  int items = 4;
  int light_bytes = 64;
  int light_cost = 96;
  int stencil_cost = 512;  // Higher, since a thread's rows share their loads.
  int most_items = 8;
  int lightest_bytes = 8;
  // With so few bytes, even pow or a random number costs little more than a thread's start.
  int narrow_bytes = 12;
  int narrow_cost = 256;
  int packed_rounds = 4;
  int direct_bytes = 16;  // A larger element takes several loads, so it is staged.
  int staged_threads = 128;
  int stage_bytes = 16384;
  int tile_shift = 5;            // Tiles are 32 wide, unless the domain is narrower or lower.
  int lone_tile_shift = 8;       // Where threads share no rows, whole lines of memory matter more.
  int divergent_tile_shift = 3;  // With nothing to gather, a compact patch of threads matters more.
  // Where operands disagree about the fastest axis. The bytes and the cost are those of all a thread's items.
  int turned_threads = 256;
  int turned_bytes = 128;
  int turned_lead = 2;  // Doublings of the written side. A line of memory that two groups write costs extra.
  int turned_cost = 1536;

  // Algorithms. Their items and bytes are for each thread.
  int fold_items = 16;  // More leave the device half idle while the last groups finish.
  int fold_batch_bytes = 64;
  int axis_items = 64;
  int axis_busy_shift = 25;  // Columns of 2^this elements in all fill the device even with twice the items.
  int axis_columns = 32;     // That a group reads side by side, when it folds down a matrix.
  int scatter_items = 16;

  // Rows that go through several reductions stay in registers. A lane is a thread that has a share of a row.
  int row_threads = 128;    // At least.
  int row_neighbours = 32;  // Elements that a row's lanes load at once. A longer row first gives each lane more items.
  int row_items = 32;       // At most, and 8 or more.
  int row_bytes = 128;
  int rows_abreast = 16;  // In a group, at least, where the rows are neighbours and their elements are not.

  int scan_threads = 256;
  int scan_bytes = 124;
  int look_back_window = 64;  // Tiles inspected at once.
  int look_back_polls = 64;   // Before a group gives up on another, and does its work.
  int many_columns = 65536;   // With so many, a thread scans a whole one, if it is no longer than the next.
  int longest_column = 1024;
  int column_piece = 16;
  int segment_threads = 128;  // With no look-back to pay for, smaller groups wait less at their barriers.

  int sort_teams = 8;
  int sort_pair_teams = 16;
  int sort_middling = 1 << 19;  // From here to eight times as many pairs, large tiles would load the device unevenly.
  int sort_items = 24;
  int sort_lone_items = 16;       // Where one group sorts the whole input.
  int sort_busy_threads = 65536;  // Tiles are shortened until there are so many threads.
  int sort_count_threads = 512;
  int sort_few_tiles = 256;  // Up to here, no dispatch adds up the spans,
  int sort_few_spans = 64;   // of which there are then at most so many.
  int sort_bytes = 384;      // Of keys and values.
  int sort_spans = 2048;     // Groups that count digits, once there are enough tiles.

  int merge_threads = 256;
  int merge_items = 17;
  int merge_bytes = 96;       // Of keys and values.
  int merge_probes = 3;       // Of a search in memory, in flight at once.
  int merge_searches = 4096;  // Up to here, each group repeats those of its whole pair of runs.

  int accumulate_threads = 256;
  int accumulate_bytes = 16384;  // Of shared memory for a group's totals.
  int accumulate_batch = 8;
  int accumulate_groups = 4096;
  int accumulate_items = 256;      // At most.
  int accumulate_span = 16 << 20;  // The bytes of the output that one pass updates,
  int accumulate_passes = 4;       // unless that takes more passes than this.

  int short_segment_threads = 256;
  int short_segment_bytes = 32;
  int short_segment_run_bytes = 64;  // That one thread sorts alone.
  int long_segment_bytes = 80;
  int long_segment_pieces = 4096;  // That all keys are cut into, if segments are long enough.
  int long_segment_groups = 2048;

  int shortlist_threads = 512;
  int shortlist_short_row = 4096;  // Up to here, a row of top_k takes a small group.
  int shortlist_batch = 8;

  int histogram_threads = 512;
  int histogram_cells = 257 * 32;
  int histogram_batch = 8;
  int histogram_groups = 2048;
  int histogram_items = 1024;  // At most.

  int processors = 132;     // Vulkan does not tell. A product is split until it has a group for each.
  int product_bytes = 512;  // Of the sums that a thread keeps.
  int transform_radix = 16;

  // 64-bit division and the loops over a group's teams stay loops, where unrolling them would spill registers.
  bool spares_registers = false;
};

inline constexpr Tuning tunings[] = {
    // lavapipe, which gains nothing for the time that it takes to compile a long kernel four times over.
    {.vendor = 0x10005,
     .narrow_cost = 0,
     .row_items = 8,
     .sort_pair_teams = 8,
     .sort_items = 48,
     .sort_busy_threads = 64,
     .sort_count_threads = 64,
     .sort_few_tiles = 32,
     .sort_few_spans = 8,
     .sort_spans = 256,
     .short_segment_bytes = 16,
     .short_segment_run_bytes = 32,
     .long_segment_bytes = 16,
     .processors = 8,
     .product_bytes = 128,
     .transform_radix = 4},
    // AMD
    {.vendor = 0x1002,
     .subgroup_size = 32,
     .row_items = 16,
     .sort_pair_teams = 8,
     .processors = 64,
     .product_bytes = 256,
     .spares_registers = true},
    // Intel. A subgroup's threads share 4 KiB of registers, which leaves each of 32 too few.
    {.vendor = 0x8086,
     .subgroup_size = 16,
     .row_items = 8,
     .scan_bytes = 40,
     .sort_pair_teams = 8,
     .sort_items = 16,
     .sort_bytes = 96,
     .short_segment_bytes = 16,
     .short_segment_run_bytes = 32,
     .long_segment_bytes = 48,
     .shortlist_batch = 4,
     .processors = 32,
     .product_bytes = 64,
     .transform_radix = 8,
     .spares_registers = true},
};

constexpr Tuning tuning_for(std::uint32_t vendor) {
  for (const Tuning& row : tunings) {
    if (row.vendor == vendor) {
      return row;
    }
  }
  return {};
}

}  // namespace streamdsl::detail::glsl
