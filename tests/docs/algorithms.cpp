// The code that docs/algorithms.md quotes. quotes.cmake checks that each quotation is here.
#include <cstdint>
#include <functional>
#include <vector>

#include "support/catch.hpp"

#include <streamdsl/streamdsl.hpp>
namespace sd = streamdsl;

namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

TEST_CASE("the manual's operator that is not associative", "[docs]") {
  sd::Stream<float> x{1, 2, 3};
  const auto add_square = [](auto sum, auto v) { return sum + v * v; };  // A fold refuses this.
  float squares = sd::reduce(x * x, 0, std::plus<>{});                   // 14

  CHECK(squares == 14);
  CHECK_THROWS_WITH(sd::reduce(x, 0, add_square), ContainsSubstring("not associative"));
}

TEST_CASE("the manual's reductions", "[docs]") {
  sd::Stream<int> n{3, -1, 4, -1, 5};
  std::int64_t total = sd::sum(n);                      // 10
  std::int64_t negative = sd::count(n < 0);             // 2
  std::int64_t where = sd::argmin(n);                   // 1
  int product = sd::reduce(n, 1, std::multiplies<>{});  // 60
  int greatest = sd::reduce(n, sd::maximum{});          // 5

  CHECK(total == 10);
  CHECK(negative == 2);
  CHECK(where == 1);
  CHECK(product == 60);
  CHECK(greatest == 5);
}

TEST_CASE("the manual's reduction to a stream", "[docs]") {
  sd::Stream<float, 2> table(sd::Shape{2, 4}, {1, 2, 3, 4, 5, 6, 7, 8});
  sd::Stream<float, 2> rows(sd::Shape{2, 1}), tiles(sd::Shape{1, 2});
  sd::reduce_into(rows, table, 0, std::plus<>{});  // 10, 26
  sd::reduce_into(tiles, table, sd::maximum{});    // 6, 8

  sd::Stream<int> large(1);
  sd::reduce_into(large, table > 5, 0, std::plus<>{});  // 3, and nothing waits.

  CHECK(rows.to_vector() == Floats{10, 26});
  CHECK(tiles.to_vector() == Floats{6, 8});
  CHECK(large.to_vector() == Ints{3});
}

TEST_CASE("the manual's scans", "[docs]") {
  sd::Stream<int> lengths{3, 1, 4, 1}, starts(4);
  sd::exclusive_scan(starts, lengths, 0, std::plus<>{});   // 0, 3, 4, 8
  sd::inclusive_scan(lengths, lengths, 0, std::plus<>{});  // 3, 4, 8, 9

  CHECK(starts.to_vector() == Ints{0, 3, 4, 8});
  CHECK(lengths.to_vector() == Ints{3, 4, 8, 9});
}

TEST_CASE("the manual's filter", "[docs]") {
  sd::Stream<float> x{3, -1, 4, -1, 5};
  sd::Stream<float> squares = sd::filter(x * x, [limit = 10.f](auto v) { return v > limit; });  // 16, 25

  CHECK(squares.to_vector() == Floats{16, 25});
}

TEST_CASE("the manual's sort", "[docs]") {
  sd::Stream<float> depth{2.5f, -1, 2.5f, 0};
  sd::Stream<int> order = sd::iota(4);
  sd::sort_by_key(depth, order);  // The depths are -1, 0, 2.5, 2.5, and the order 1, 3, 0, 2.

  CHECK(depth.to_vector() == Floats{-1, 0, 2.5f, 2.5f});
  CHECK(order.to_vector() == Ints{1, 3, 0, 2});

  sd::sort(depth, std::greater<>{});  // 2.5, 2.5, 0, -1

  CHECK(depth.to_vector() == Floats{2.5f, 2.5f, 0, -1});
}

TEST_CASE("the manual's argsort", "[docs]") {
  sd::Stream<float> x{3, -1, 0.5f, 1};
  sd::Stream<std::int64_t> nearest = sd::argsort(sd::abs(x));  // 2, 1, 3, 0
  sd::Stream<float> by_distance = sd::gather(x, nearest);      // 0.5, -1, 1, 3

  CHECK(nearest.to_vector() == std::vector<std::int64_t>{2, 1, 3, 0});
  CHECK(by_distance.to_vector() == Floats{0.5f, -1, 1, 3});
}

TEST_CASE("the manual's histogram and scatter", "[docs]") {
  sd::Stream<int> cell{2, 0, 2, 7}, population(3);
  sd::Stream<float> mass{1, 2, 4, 8}, totals{10, 10, 10};
  sd::histogram(population, cell);                 // 1, 0, 2
  sd::scatter(totals, cell, mass, std::plus<>{});  // 12, 10, 15

  CHECK(population.to_vector() == Ints{1, 0, 2});
  CHECK(totals.to_vector() == Floats{12, 10, 15});

  sd::scatter(totals, cell, mass);                                // 2, 10, 4
  sd::scatter(totals, cell, mass, std::plus<>{}, sd::unordered);  // 4, 10, 9

  CHECK(totals.to_vector() == Floats{4, 10, 9});
}

}  // namespace
