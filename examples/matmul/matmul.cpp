// A matrix product in two levels of tiles. Each group makes 128 x 128 results from thin slabs of a and b, which it
// keeps in shared memory. Each instance makes 8 x 8 of those, as four patches of 4 x 4, and keeps them in registers.
// It is a lesson in tiles. For real use, call sd::matmul, from <streamdsl/linalg.hpp>.
#include "matmul/matmul.hpp"

#include <stdexcept>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int side = 16;         // Of a group, in instances.
constexpr int tile = 8 * side;   // Of a group's results.
constexpr int fours = tile / 4;  // The slabs hold float4, since four floats load as fast as one.
constexpr int depth = 8;         // Of a slab: one float4 for each instance.

// Past the end of the shared axis both factors are zero. Past the other edges they repeat, and the results are dropped.
constexpr auto four_down(const auto& a, const auto& row, const auto& k) {
  return sd::select(k < a.extent(1), sd::make<sd::float4>(a(row, k), a(row + 1, k), a(row + 2, k), a(row + 3, k)),
                    sd::float4{});
}

constexpr auto four_across(const auto& b, const auto& k, const auto& column) {
  return sd::select(k < b.extent(0),
                    sd::make<sd::float4>(b(k, column), b(k, column + 1), b(k, column + 2), b(k, column + 3)),
                    sd::float4{});
}

constexpr auto multiply_tiles = sd::kernel([](sd::Instance it, sd::Group<side, side> group, sd::Gather<float, 2> a,
                                              sd::Gather<float, 2> b, sd::Scatter<float, 2> c) {
  auto a_slab =
      group.shared<sd::float4, depth, fours + 1>(sd::uninitialized);  // The spare column avoids bank conflicts.
  auto b_slab = group.shared<sd::float4, depth, fours>(sd::uninitialized);
  auto sums = it.array<sd::float4, 8, 2>();
  auto y = group.index(0);
  auto x = group.index(1);
  auto top = group.id(0) * tile;
  auto left = group.id(1) * tile;

  // Neighbouring instances fetch neighbouring elements. They do so one slab ahead, which hides the wait for memory.
  auto self = y * side + x;
  auto from_a = [&](auto first) { return four_down(a, top + 4 * (self / depth), first + self % depth); };
  auto from_b = [&](auto first) { return four_across(b, first + self / fours, left + 4 * (self % fours)); };
  auto next_a = it.var(from_a(0));
  auto next_b = it.var(from_b(0));

  for (auto first : it.range(0, a.extent(1), depth)) {
    a_slab(self % depth, self / depth) = next_a;
    b_slab(self / fours, self % fours) = next_b;
    group.barrier();
    next_a = from_a(first + depth);
    next_b = from_b(first + depth);
    for (auto k : it.range(depth)) {
      for (auto i : it.range(2)) {
        auto column = a_slab(k, y + side * i);
        for (auto j : it.range(2)) {
          auto row = b_slab(k, x + side * j);
          sums(4 * i, j) += column.x * row;
          sums(4 * i + 1, j) += column.y * row;
          sums(4 * i + 2, j) += column.z * row;
          sums(4 * i + 3, j) += column.w * row;
        }
      }
    }
    group.barrier();
  }

  for (auto i : it.range(8)) {
    for (auto j : it.range(2)) {
      auto row = top + 4 * (y + side * (i / 4)) + i % 4;
      auto column = left + 4 * (x + side * j);
      auto sum = sums(i, j);
      c(row, column) = sum.x;
      c(row, column + 1) = sum.y;
      c(row, column + 2) = sum.z;
      c(row, column + 3) = sum.w;
    }
  }
});

}  // namespace

void matmul(const sd::View<const float, 2>& a, const sd::View<const float, 2>& b, const sd::View<float, 2>& c) {
  if (a.extent(1) != b.extent(0) || c.extent(0) != a.extent(0) || c.extent(1) != b.extent(1)) {
    throw std::invalid_argument("matmul: the shapes must be m x k, k x n and m x n");
  }
  const auto instances = [&](int axis) { return (c.extent(axis) + tile - 1) / tile * side; };
  multiply_tiles.over({instances(0), instances(1)})(a, b, c);
}

}  // namespace examples
