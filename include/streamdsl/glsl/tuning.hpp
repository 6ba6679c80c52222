// The numbers that the shaders' speed depends on, measured on an H100.
#pragma once

namespace streamdsl::detail::glsl::tuning {

inline constexpr int threads = 256;

// A kernel that is bound by memory needs several loads in flight in each thread. Bytes are one instance's
// elementwise operands, and costs are ir::Profile's.
inline constexpr int items = 4;
inline constexpr int light_bytes = 64;
inline constexpr int light_cost = 96;
inline constexpr int stencil_cost = 512;  // Higher, since a thread's rows share their loads.
inline constexpr int most_items = 8;
inline constexpr int lightest_bytes = 8;
inline constexpr int packed_rounds = 4;

inline constexpr int tile_shift = 5;            // Tiles are 32 wide, unless the domain is narrower or lower.
inline constexpr int divergent_tile_shift = 3;  // With nothing to gather, a compact patch of threads matters more.

inline constexpr int fold_items = 16;  // More leave the device half idle while the last groups finish.
inline constexpr int fold_batch_bytes = 64;
inline constexpr int axis_items = 64;  // For each thread, when folding along an axis.

inline constexpr int scan_threads = 256;
inline constexpr int scan_bytes = 124;         // For each thread.
inline constexpr int look_back_window = 64;    // Tiles inspected at once.
inline constexpr int look_back_polls = 64;     // Before a group gives up on another, and does its work.
inline constexpr int short_chain_tiles = 256;  // In one dispatch, where a long look-back would meet a limit on loops.

inline constexpr int sort_teams = 8;
inline constexpr int sort_items = 24;
inline constexpr int sort_spans = 2048;  // Groups that count digits, once there are enough tiles.

inline constexpr int histogram_threads = 512;
inline constexpr int histogram_cells = 257 * 32;
inline constexpr int histogram_batch = 8;
inline constexpr int histogram_groups = 2048;
inline constexpr int histogram_items = 1024;  // At most, for each thread.

inline constexpr int scatter_items = 16;

}  // namespace streamdsl::detail::glsl::tuning
