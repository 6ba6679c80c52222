// The numbers that the speed of a product on a GPU depends on. They were measured on an H200.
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
  double speed;         // As a share of the best float tile's,
  double ragged_speed;  // and where a factor is not aligned.
};

namespace product_tuning {

// For sums of four bytes, for longer ones, and for matrix units. The last of each fits any device.
// clang-format off
inline constexpr ProductTile word_tiles[] = {
    {128, 128,  32,  8, 16, 1, 2, 1.00, 0.83},
    {128, 128,  32,  8,  8, 1, 2, 0.85, 0.89},
    { 64, 128,  64,  8,  8, 1, 2, 0.94, 0.81},
    {128,  64,  64,  8,  8, 1, 2, 0.92, 0.81},
    { 64,  64,  64,  8,  8, 2, 2, 0.95, 0.76},
    { 32,  64, 128,  8,  4, 4, 1, 0.70, 0.55},
    { 32,  32,  64,  8,  4, 1, 1, 0.76, 0.55},
    { 32,  32, 128,  4,  4, 2, 1, 0.60, 0.50}};
inline constexpr ProductTile long_tiles[] = {
    {128, 128,  64,  8,  8, 1, 2, 0.50, 0.47},
    { 64, 128,  64,  8,  8, 1, 2, 0.49, 0.45},
    { 64, 128,  32,  8,  8, 1, 2, 0.45, 0.42},
    { 64,  64, 128,  4,  4, 1, 2, 0.36, 0.34},
    { 32,  32, 128,  4,  4, 2, 1, 0.30, 0.28}};
inline constexpr ProductTile subgroup_tiles[] = {
    {128, 128, 128, 64, 64, 1, 1, 7.10, 0.50},
    {128, 128,  64, 64, 64, 1, 1, 6.20, 0.95},
    {128, 128,  64, 64, 32, 1, 1, 5.80, 1.90},
    { 64,  64,  64, 32, 32, 1, 1, 3.60, 1.20},
    { 32,  32,  64, 16, 16, 1, 1, 1.60, 0.60}};
// clang-format on

inline constexpr std::int64_t band = 8;
// Multiplications in one slab. Twice as many gain 3%, but take the driver over half a second to compile.
inline constexpr std::int64_t most_unrolled = 1024;

// The estimate of a product's time, in terms of a sum.
inline constexpr std::int64_t tile_overhead = 32;  // For each result.
inline constexpr std::int64_t join_terms = 600'000;
inline constexpr std::int64_t share_terms = 64;
inline constexpr std::int64_t busy_threads = 384;        // On one processor,
inline constexpr std::int64_t busy_heavy_threads = 256;  // and where each has more than 256 bytes of sums.
inline constexpr std::int64_t least_split_depth = 512;
inline constexpr std::int64_t most_split_waves = 4;

inline constexpr std::int64_t least_tiled = 128;          // Results of one matrix.
inline constexpr std::int64_t most_in_small_factor = 32;  // Such as one that turns points. It would leave tiles empty.

// Where each result has threads of its own.
inline constexpr std::int64_t direct_batch = 8;
inline constexpr std::int64_t direct_terms = 16;        // For each thread, at least,
inline constexpr std::int64_t split_terms = 64;         // and in a share of a split.
inline constexpr std::int64_t direct_groups = 32;       // For each processor.
inline constexpr std::int64_t least_shared_depth = 64;  // At which lanes share a result of a small matrix.
inline constexpr std::int64_t direct_abreast = 32;

inline constexpr std::int64_t sparse_threads = 128;
inline constexpr std::int64_t sparse_stretch = 7;  // Pieces for a group.
inline constexpr std::int64_t sparse_wide = 8;     // With so many columns, each has threads of its own.

}  // namespace product_tuning
}  // namespace streamdsl::detail::vulkan
