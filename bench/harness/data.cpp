// The caches behind data.hpp.
#include "harness/data.hpp"

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace bench {
namespace {

// Left uninitialised, so that each page is first touched by the thread that will use it.
template <class T>
struct Block {
  Block() = default;
  explicit Block(std::size_t count) : values(std::make_unique_for_overwrite<T[]>(count)), size(count) {}

  std::unique_ptr<T[]> values;
  std::size_t size = 0;
};

// SplitMix64, which needs no state and so runs in parallel.
double unit_random(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = ((seed << 40) + index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<std::uint32_t>(bits >> 32) * 0x1p-32;
}

template <class T>
Block<T> generate(std::size_t count, Distribution distribution) {
  Block<T> block(count);
  T* values = block.values.get();
  const double width = distribution.high - distribution.low;
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(distribution.low + width * unit_random(distribution.seed, i));
  }
  return block;
}

}  // namespace

template <class T>
std::span<const T> random(std::size_t count, Distribution distribution) {
  static std::vector<std::pair<Distribution, Block<T>>> cache;
  for (const auto& [key, block] : cache) {
    if (key == distribution && block.size >= count) {
      return {block.values.get(), count};
    }
  }
  cache.emplace_back(distribution, generate<T>(count, distribution));
  return {cache.back().second.values.get(), count};
}

template std::span<const float> random(std::size_t, Distribution);
template std::span<const double> random(std::size_t, Distribution);
template std::span<const std::uint8_t> random(std::size_t, Distribution);
template std::span<const std::uint16_t> random(std::size_t, Distribution);
template std::span<const std::int32_t> random(std::size_t, Distribution);
template std::span<const std::uint32_t> random(std::size_t, Distribution);

std::span<const float> random_whole_floats(std::size_t count) {
  static Block<float> block;
  if (block.size < count) {
    block = generate<float>(count, {.seed = 1, .low = -8, .high = 8});
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < count; ++i) {
      block.values[i] = std::trunc(block.values[i]);
    }
  }
  return {block.values.get(), count};
}

std::span<std::byte> scratch_bytes(std::size_t size, int slot) {
  static std::map<int, Block<std::byte>> slots;
  Block<std::byte>& block = slots[slot];
  if (block.size < size) {
    block = Block<std::byte>(size);
  }
  std::byte* values = block.values.get();
#pragma omp parallel for simd schedule(static)
  for (std::size_t i = 0; i < size; ++i) {
    values[i] = std::byte{0xff};
  }
  return {values, size};
}

}  // namespace bench
