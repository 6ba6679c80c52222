// The numbers that the speed of a product on a GPU depends on. They were measured on an H100.
#pragma once

#include <cstdint>

namespace streamdsl::detail::vulkan {

// shaders/product_tiles.glsl describes the parts. All sides are powers of two.
struct ProductTile {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t depth;  // The tables give it in bytes of shared memory.
  std::int64_t part_rows;
  std::int64_t part_columns;
  std::int64_t slices;
  std::int64_t stages;
  double speed;       // In hundredths of the best,
  double lone_speed;  // and where a processor has only one group.
};

namespace product_tuning {

// For sums of four bytes, and for longer ones. The last of each fits any device.
inline constexpr ProductTile word_tiles[] = {{128, 128, 64, 8, 8, 1, 2, 100, 90},
                                             {64, 128, 64, 8, 8, 2, 2, 90, 80},
                                             {128, 64, 64, 8, 8, 2, 2, 90, 80},
                                             {32, 32, 128, 4, 4, 2, 1, 50, 40}};
inline constexpr ProductTile long_tiles[] = {
    {128, 128, 64, 8, 8, 1, 2, 100, 90}, {64, 64, 128, 4, 4, 1, 2, 70, 60}, {32, 32, 128, 4, 4, 2, 1, 50, 40}};
// For matrix units.
inline constexpr ProductTile subgroup_tiles[] = {
    {128, 128, 64, 64, 64, 1, 1, 100, 70}, {64, 64, 64, 32, 32, 1, 1, 60, 40}, {32, 32, 64, 16, 16, 1, 1, 25, 15}};

inline constexpr std::int64_t band = 8;

// The estimate of a product's time, in terms of a sum.
inline constexpr std::int64_t tile_overhead = 32;  // For each result.
inline constexpr std::int64_t join_terms = 600'000;
inline constexpr std::int64_t share_terms = 64;
inline constexpr double unit_gain = 6;
inline constexpr std::int64_t most_split_waves = 4;

inline constexpr std::int64_t least_tiled = 128;  // Results of one matrix.

// Where each result has threads of its own.
inline constexpr std::int64_t direct_batch = 8;
inline constexpr std::int64_t direct_terms = 16;   // For each thread, at least,
inline constexpr std::int64_t split_terms = 64;    // and in a share of a split.
inline constexpr std::int64_t direct_groups = 32;  // For each processor.
inline constexpr std::int64_t direct_abreast = 32;

inline constexpr std::int64_t sparse_threads = 128;
inline constexpr std::int64_t sparse_stretch = 7;  // Pieces for a group.
inline constexpr std::int64_t sparse_wide = 8;     // With so many columns, each has threads of its own.

}  // namespace product_tuning
}  // namespace streamdsl::detail::vulkan
