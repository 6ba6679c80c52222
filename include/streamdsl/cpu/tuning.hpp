// The numbers that the CPU backend's speed depends on.
#pragma once

#include <cstdint>

namespace streamdsl::detail::cpu::tuning {

inline constexpr std::int64_t alignment = 128;  // Of scratch memory: two of the widest registers.
inline constexpr std::int64_t widest_lanes = 16;
inline constexpr std::int64_t cache_line_bytes = 64;

inline constexpr std::int64_t staging_bytes = 16384;  // For all of a kernel's strided operands; half an L1 cache.
inline constexpr std::int64_t short_row = 64;         // Shorter rows are staged several at a time.

// Hardware prefetching stops at each page, and whenever a fused algorithm turns from its source to its operator.
inline constexpr std::uint64_t prefetch_bytes = 1024;

inline constexpr std::int64_t parallel_cost = 1 << 17;      // Instances times their cost, below which one thread runs.
inline constexpr std::int64_t loop_trips = 64;              // What a loop is assumed to multiply the cost by.
inline constexpr std::int64_t tasks_per_thread = 64;        // When instances may take unequal times.
inline constexpr std::int64_t parallel_interpreted = 1024;  // Instances.
inline constexpr std::int64_t parallel_bytes = 1 << 20;

inline constexpr int work_for_a_gather = 2;  // With fewer operations than this for each, a loop runs on scalars.
inline constexpr int speculated_cost = 16;   // A branch this cheap runs masked, without testing for any active lane.

inline constexpr std::int64_t fold_tile = 1 << 18;  // The elements behind one partial result.
inline constexpr std::int64_t fold_block_bytes = 8192;

inline constexpr std::int64_t block_bytes = 16384;          // Of a source, evaluated at once; half an L1 cache.
inline constexpr std::int64_t parallel_elements = 1 << 16;  // The least that an algorithm gives each thread.

inline constexpr std::int64_t relay_tile_bytes = 65536;  // A tile waits in the L2 cache for its carry.
inline constexpr std::int64_t least_relay_tile = 256;    // In elements, so that the tiles' totals take little memory.
inline constexpr int relay_patience = 1 << 15;           // Looks at a late tile, before going on without it.
inline constexpr int lane_scan_cost = 24;  // An operator this cheap is repeated for each step of a scan across lanes.

inline constexpr std::int64_t segment_elements = 8192;  // In a segment of short rows, which is read at once.
inline constexpr std::int64_t segment_rows = 256;       // Rounding errors grow with the rows that add up in turn.
inline constexpr std::int64_t long_row = 512;           // Longer rows are read one at a time.
inline constexpr std::int64_t vector_run = 32;          // Fewer elements do not pay for a call of vector code.

inline constexpr int histogram_copies = 8;  // Of each count, so that equal neighbours do not wait for each other.
inline constexpr std::int64_t copied_bins = 1024;   // With more bins, the copies would crowd the cache.
inline constexpr std::int64_t histogram_run = 256;  // This many indices are counted at once if all are equal.

inline constexpr std::int64_t cached_scatter_bytes = 1 << 20;  // A larger output is prefetched,
inline constexpr std::int64_t scatter_lookahead = 32;          // this many elements ahead.

inline constexpr int digit_bits = 8;
inline constexpr std::int64_t insertion_count = 32;         // Up to here, insertion beats a pass over the buckets.
inline constexpr std::int64_t cached_sort_bytes = 1 << 20;  // Up to here, a sort starts from the lowest digit,
inline constexpr int cached_sort_digits = 4;                // if no more than this many differ.
inline constexpr std::int64_t bucket_line_bytes = 128;      // What a bucket gathers before it writes to memory.

inline constexpr std::uint64_t huge_page_bytes = 2 << 20;
inline constexpr int cached_blocks = 8;  // Freed blocks of at least a huge page, kept to save their page faults.

}  // namespace streamdsl::detail::cpu::tuning
