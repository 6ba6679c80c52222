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
inline constexpr std::int64_t least_prefetched_bytes = 16;  // Of one vector's elements.
inline constexpr std::int64_t most_prefetched_bytes = 256;
inline constexpr std::int64_t far_along_row = 64;  // Loads this many elements apart prefetch each for itself.

inline constexpr std::int64_t parallel_cost = 1 << 17;      // Instances times their cost, below which one thread runs.
inline constexpr std::int64_t loop_trips = 64;              // What a loop is assumed to multiply the cost by.
inline constexpr std::int64_t tasks_per_thread = 64;        // When instances may take unequal times.
inline constexpr std::int64_t parallel_interpreted = 1024;  // Instances.
inline constexpr std::int64_t parallel_elements = 1 << 16;  // The least that an algorithm gives each thread.
inline constexpr std::int64_t parallel_bytes = 1 << 20;

// Rows that go through several reductions stay in the cache, and reach native code a line at a time.
inline constexpr std::int64_t row_cache_bytes = 1 << 20;
inline constexpr std::int64_t row_line = 512;     // Elements.
inline constexpr std::int64_t row_lines = 256;    // Rounding errors grow with the lines that add up in turn.
inline constexpr std::int64_t rows_abreast = 64;  // At least, where a line has an element of each row.

inline constexpr int work_for_a_gather = 2;     // With fewer operations than this for each, a loop runs on scalars.
inline constexpr int speculated_cost = 16;      // A branch this cheap runs masked, without testing for any active lane.
inline constexpr int overlapped_cost = 32;      // Two vectors share a loop this short,
inline constexpr int longest_overlapped = 128;  // in a program of this many instructions, which is compiled twice.
inline constexpr int longest_slim = 400;        // Likewise for one in lanes of 8 or 16 bits,
inline constexpr int longest_stencil = 200;     // and for one whose rows have an interior without checks,
inline constexpr int least_stencil_points = 3;  // which takes this many accesses to pay.

inline constexpr std::uint64_t staggered_bytes = 1 << 16;
inline constexpr std::uint64_t huge_page_bytes = 2 << 20;
inline constexpr std::uint64_t cached_bytes = 1 << 17;  // malloc gives blocks this large back to the system,
inline constexpr int cached_blocks = 16;                // so this many are kept to save their page faults.

}  // namespace streamdsl::detail::cpu::tuning
