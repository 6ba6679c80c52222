// The numbers that the shaders' speed depends on, measured on an H100.
#pragma once

namespace streamdsl::detail::glsl::tuning {

inline constexpr int threads = 256;

// A kernel that is bound by memory needs several loads in flight in each thread.
inline constexpr int items = 4;
inline constexpr int light_cost = 96;
inline constexpr int light_bytes = 64;  // Of one instance's elementwise operands.
inline constexpr int most_items = 8;
inline constexpr int lightest_bytes = 8;
inline constexpr int stencil_cost = 512;
inline constexpr int packed_rounds = 4;

inline constexpr int tile_shift = 5;            // Tiles are 32 wide, unless the domain is narrower or lower.
inline constexpr int divergent_tile_shift = 3;  // With nothing to gather, a compact patch of threads matters more.

inline constexpr int unrolled_cost = 512;  // Of the trips of a loop that are unrolled together.
inline constexpr int unrolled_trips = 16;

inline constexpr int fold_items = 32;
inline constexpr int ordered_fold_items = 16;
inline constexpr int fold_batch_bytes = 64;

}  // namespace streamdsl::detail::glsl::tuning
