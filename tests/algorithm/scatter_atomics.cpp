// The scatters whose order cannot matter or may not, the one with no operator, and each on several threads.
#include "algorithm/samples.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

// The CPU shares a scatter out only among enough threads.
constexpr int enough_threads = 5;

template <class T>
Verdict folds_onto_places(int places, const std::vector<int>& indices, auto op_on_host, auto... op_and_tag) {
  const std::vector<T> values = random_elements<T>(static_cast<int>(indices.size()), 2);
  std::vector<T> expected = random_elements<T>(places, 1);
  sd::Stream<T, 2> matrix = matrix_between(T{}, expected);
  sd::scatter(matrix.slice(1, 1), sd::Stream<int>(indices), sd::Stream<T>(values), op_and_tag...);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= 0 && indices[i] < places) {
      at(expected, indices[i]) = op_on_host(at(expected, indices[i]), values[i]);
    }
  }
  return holds(matrix, between(T{}, expected));
}

template <class T>
void check_spreads(auto op_on_host, auto... op_and_tag) {
  [[maybe_unused]] const Threads threads(enough_threads);
  CHECK(folds_onto_places<T>(5003, skewed_indices(400'009, 5003), op_on_host, op_and_tag...));
  CHECK(folds_onto_places<T>(40'009, random_numbers(400'009, -1, 40'009, 1), op_on_host, op_and_tag...));
  for (const int places : {1, 65, 5003}) {
    CAPTURE(places);
    for (const int count : {1, 2049, 9001}) {
      CHECK(folds_onto_places<T>(places, random_numbers(count, -1, places, 1), op_on_host, op_and_tag...));
    }
    CHECK(folds_onto_places<T>(places, std::vector<int>(9001, places - 1), op_on_host, op_and_tag...));
  }
}

constexpr auto least_on_host = [](auto a, auto b) { return std::min(a, b); };

}  // namespace

TEST_CASE("integer sums and extremes are right on uniform, skewed and equal indices", "[scatter]") {
  check_spreads<int>(add_on_host<int>, [](auto a, auto b) { return b + a; });
  check_spreads<std::int64_t>(least_on_host, sd::minimum{});
}

TEST_CASE("a large output is updated a part at a time", "[scatter]") {
  constexpr int places = 2'100'001;
  CHECK(folds_onto_places<std::int64_t>(places, random_numbers(places, -1, places, 1), least_on_host, sd::minimum{}));
}

TEST_CASE("an unordered sum of vectors counts every value", "[scatter]") {
  check_spreads<sd::float3>(add_on_host<sd::float3>, std::plus<>{}, sd::unordered);
}

TEST_CASE("with no operator, the last value wins", "[scatter]") {
  check_spreads<sd::half>(keep_second);
}

TEST_CASE("only operators whose order cannot matter take atomics", "[scatter]") {
  constexpr auto fields = []<class T, class Operator>(T /*element*/, Operator /*op*/, bool unordered) {
    return sd::detail::accumulation_of<T>(*sd::detail::BoundOperator<T, Operator>::code, unordered).fields;
  };
  STATIC_REQUIRE(fields(sd::float3{}, std::plus<>{}, true) == 3);
  STATIC_REQUIRE(fields(sd::float3{}, std::plus<>{}, false) == 0);
  STATIC_REQUIRE(fields(std::int64_t{}, sd::minimum{}, false) == 1);
  STATIC_REQUIRE(fields(0, keep_second, true) == 0);
}

TEST_CASE("a scatter of floats on the CPU rounds as one loop does, on any number of threads", "[scatter]") {
  [[maybe_unused]] const Threads threads(enough_threads);
  const std::vector<int> indices = random_numbers(400'009, 0, 5002, 1);
  const std::vector<float> values = inexact_floats(400'009);
  std::vector<float> expected(5003);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    at(expected, indices[i]) += values[i];
  }
  const sd::Device cpu = sd::Device::cpu();
  sd::Stream<float> out(5003, cpu);
  sd::scatter(out, sd::Stream<int>(indices, cpu), sd::Stream<float>(values, cpu), std::plus<>{});
  CHECK(holds(out, expected));
}
