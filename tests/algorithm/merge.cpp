// Sorts by a comparator, merge, and the binary searches.
#include <algorithm>

#include "algorithm/samples.hpp"

using namespace support;

namespace {

// Each is one comparator for many orders, and serves the host too.
auto by_masked_bits(int mask) {
  return [mask](auto a, auto b) { return (a & mask) < (b & mask); };
}

// Says yes to about `share` in 256 of all pairs, and otherwise goes by value.
auto erratic(unsigned share) {
  return [share](auto a, auto b) { return (a * 0x9e3779b9u ^ b * 0x85ebca6bu) * 0xc2b2ae35u >> 24 < share || a < b; };
}

template <class T>
std::vector<T> stably_sorted(std::vector<T> elements, auto less) {
  std::stable_sort(elements.begin(), elements.end(), less);
  return elements;
}

template <class T>
std::vector<T> merged_on_host(const std::vector<T>& a, const std::vector<T>& b, auto less) {
  std::vector<T> merged(a.size() + b.size());
  std::merge(a.begin(), a.end(), b.begin(), b.end(), merged.begin(), less);
  return merged;
}

std::vector<int> order_by(const auto& keys, auto less) {
  return stably_sorted(counting(keys.size()), [&](int a, int b) { return less(at(keys, a), at(keys, b)); });
}

template <class T>
std::vector<T> in_order(const std::vector<T>& elements, const std::vector<int>& order) {
  return tabulate(order.size(), [&](int i) { return at(elements, at(order, i)); });
}

Verdict sorts_masked(const std::vector<int>& keys, int mask) {
  sd::Stream<int> stream(keys);
  sd::sort(stream, by_masked_bits(mask));
  return holds(stream, stably_sorted(keys, by_masked_bits(mask)));
}

bool rises_with_nan_last(float a, float b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

std::vector<float> awkward_floats(int count, unsigned seed) {
  using Limits = std::numeric_limits<float>;
  const std::vector<float> choices{0.f,  -0.f, Limits::quiet_NaN(),  -Limits::quiet_NaN(), Limits::infinity(),
                                   -1.f, 2.5f, Limits::denorm_min(), -Limits::infinity(),  -Limits::denorm_min()};
  return in_order(choices, random_numbers(count, 0, 9, seed));
}

}  // namespace

TEST_CASE("a sort by a comparator is stable at any size", "[merge]") {
  for (const int count : sizes) {
    CAPTURE(count);
    CHECK(sorts_masked(random_elements<int>(count, 1), 0xf0));
    CHECK(sorts_masked(random_elements<int>(count, 2), -1));
  }
  // A tile has 128 or 256 threads with an odd number of items each, or 4096 elements.
  for (const int tile : {128 * 11, 128 * 17, 256 * 11, 256 * 17, 4096}) {
    for (const int count : {tile - 1, tile, tile + 1, 2 * tile, 2 * tile + 1}) {
      CAPTURE(count);
      CHECK(sorts_masked(random_elements<int>(count, 3), 0xff00));
    }
  }
  CHECK(sorts_masked(random_elements<int>(400'009, 4), 0xfff));
  CHECK(sorts_masked(counting(20'011), -1));
  CHECK(sorts_masked(tabulate(20'011, [](int i) { return -i; }), -1));
}

TEST_CASE("a sort by a comparator takes views with gaps, and can be recorded", "[merge]") {
  const std::vector<int> keys = random_elements<int>(9001, 1);
  sd::Stream<int, 2> matrix = matrix_between(7, keys);
  sd::Stream<int> stream(keys.size());
  sd::Graph graph = sd::record(stream.device(), [&] { sd::sort(stream, by_masked_bits(0xff)); });
  sd::sort(matrix.slice(1, 1), by_masked_bits(0xff));
  CHECK(holds(matrix, between(7, stably_sorted(keys, by_masked_bits(0xff)))));
  stream.upload(keys);
  graph.run();
  CHECK(holds(stream, stably_sorted(keys, by_masked_bits(0xff))));
}

TEST_CASE("values of any size follow keys that are structs", "[merge]") {
  NEEDS(Reading);
  constexpr auto by_level = [](auto a, auto b) { return a.level > b.level; };
  for (const int count : {0, 1, 2, 251, 20'011}) {
    CAPTURE(count);
    const std::vector<Reading> keys = random_elements<Reading>(count, 1);
    const std::vector<sd::float3> values = random_elements<sd::float3>(count, 2);
    sd::Stream<Reading> key_stream(keys);
    sd::Stream<sd::float3> value_stream(values);
    sd::sort_by_key(key_stream, value_stream, by_level);
    CHECK(holds(key_stream, in_order(keys, order_by(keys, by_level))));
    CHECK(holds(value_stream, in_order(values, order_by(keys, by_level))));
  }
}

TEST_CASE("argsort takes an expression, and a standard comparator of another type", "[merge]") {
  const std::vector<float> keys = inexact_floats(9001);
  const std::vector<int> order =
      order_by(keys, [](float a, float b) { return static_cast<int>(-a) > static_cast<int>(-b); });
  CHECK(holds(sd::argsort(-sd::Stream<float>(keys), std::greater<int>{}),
              std::vector<std::int64_t>(order.begin(), order.end())));
}

TEST_CASE("a comparator that is no order loses no key, and parts none from its value", "[merge]") {
  const unsigned share = GENERATE(1u, 128u, 256u);
  for (const int count : {2, 40, 1021, 40'009, 300'007}) {
    CAPTURE(share, count);
    const std::vector<unsigned> keys = random_elements<unsigned>(count, 1);
    sd::Stream<unsigned> key_stream(keys);
    sd::Stream<std::int64_t> positions(tabulate(count, [](int i) { return std::int64_t{i}; }));
    sd::sort_by_key(key_stream, positions, erratic(share));
    const std::vector<std::int64_t> moved = positions.to_vector();
    const std::vector<int> order(moved.begin(), moved.end());
    REQUIRE(same(stably_sorted(order, std::less<int>{}), counting(count)));
    CHECK(holds(key_stream, in_order(keys, order)));
  }
}

TEST_CASE("merge is stable, and orders floats as sort does", "[merge]") {
  for (const int left : {0, 1, 251, 4352, 30'011}) {
    for (const int right : {0, 2, 4096, 9001}) {
      CAPTURE(left, right);
      const std::vector<float> a = stably_sorted(awkward_floats(left, 1), rises_with_nan_last);
      const std::vector<float> b = stably_sorted(awkward_floats(right, 2), rises_with_nan_last);
      CHECK(same(bits_of(sd::merge(sd::Stream<float>(a), sd::Stream<float>(b)).to_vector()),
                 bits_of(merged_on_host(a, b, rises_with_nan_last))));
    }
  }
}

TEST_CASE("merge loses nothing of inputs that are not sorted", "[merge]") {
  for (const int count : {3, 1021, 40'009, 300'007}) {
    const std::vector<float> all = inexact_floats(count);
    const sd::Stream<float> stream(all);
    const sd::Stream<float> merged = sd::merge(stream.domain(0, count / 3), stream.domain(count / 3, count));
    CHECK(same(stably_sorted(merged.to_vector(), rises_with_nan_last), stably_sorted(all, rises_with_nan_last)));
  }
}

TEST_CASE("merge orders vectors field by field, and takes expressions and a comparator", "[merge]") {
  const auto falls = [](sd::int2 a, sd::int2 b) { return std::pair(a.x, a.y) > std::pair(b.x, b.y); };
  const auto pairs = [&](int count, unsigned seed) {
    const std::vector<int> numbers = random_numbers(count, 0, 999, seed);
    return stably_sorted(tabulate(count,
                                  [&](int i) {
                                    return sd::int2{at(numbers, i) / 100 - 5, at(numbers, i) % 100 - 50};
                                  }),
                         falls);
  };
  const std::vector<sd::int2> a = pairs(5003, 1);
  const std::vector<sd::int2> b = pairs(1021, 2);
  const sd::Stream<sd::int2, 2> matrix = matrix_between(sd::int2{}, a);
  const sd::Stream<sd::int2> right(b);
  CHECK(holds(merge(matrix.slice(1, 1), sd::gather(right, sd::iota(1021)), std::greater<>{}),
              merged_on_host(a, b, falls)));
}

TEST_CASE("the searches order floats as sort does", "[merge]") {
  const std::vector<float> sought = awkward_floats(300, 1);
  const sd::Stream<float> stream(sought);
  for (const int count : {0, 1, 2, 3, 4, 7, 8, 1021, 1024}) {
    CAPTURE(count);
    const std::vector<float> keys = stably_sorted(awkward_floats(count, 2), rises_with_nan_last);
    const sd::Stream<float> sorted(keys);
    CHECK(gives(
        sd::zip(sd::lower_bound(sorted, stream), sd::upper_bound(sorted, stream)), tabulate(300, [&](int i) {
          const auto [first, end] = std::equal_range(keys.begin(), keys.end(), at(sought, i), rises_with_nan_last);
          return sd::Tuple<int, int>(static_cast<int>(first - keys.begin()), static_cast<int>(end - keys.begin()));
        })));
  }
}

TEST_CASE("the searches take expressions, other types and comparators, and fuse", "[merge]") {
  const sd::Stream<float, 2> sought(sd::Shape{2, 2}, {-1, 4, 4.5f, 100});
  const auto evens = 2 * sd::iota(10);
  CHECK(gives(sd::lower_bound(evens, sought), {0, 2, 3, 10}));
  CHECK(sd::sum(sd::upper_bound(evens, sought + 2, [margin = 2](auto a, auto b) { return a - margin < b; })) == 16);
}

TEST_CASE("the searches keep to the stream if it is not sorted, and can be called unqualified", "[merge]") {
  using sd::lower_bound;
  const sd::Stream<int> unsorted(random_elements<int>(1021, 1));
  for (const int position : sd::eval(lower_bound(unsorted, unsorted, std::greater<>{})).to_vector()) {
    REQUIRE((position >= 0 && position <= 1021));
  }
  constexpr std::greater<> falling;
  const sd::Stream<int> sorted{9, 5, 5, 1};
  CHECK(gives(lower_bound(sorted, sorted, falling), {0, 1, 1, 3}));
}

TEST_CASE("the sorts by a comparator and merge refuse what does not go together", "[merge]") {
  sd::Stream<unsigned> keys{2, 1, 0};
  sd::Stream<std::int64_t> values{7, 8};
  CHECK_REFUSED(shape_mismatch, "sort_by_key ... {3} ... {2}", sd::sort_by_key(keys, values, erratic(0)));
  CHECK(holds(keys, {2, 1, 0}));
  const sd::Stream<sd::int2> one(1);
  const auto huge = sd::gather(one, sd::iota(INT32_MAX));
  const sd::Stream<sd::int2, 2> matrix(sd::Shape{1, 3});
  CHECK_REFUSED(out_of_range, "merge ... 2^31", sd::merge(matrix.slice(1, 1), huge, std::greater<>{}));
}

TEST_CASE("the manual's comparator, merge and searches", "[docs]") {
  sd::Stream<float> x{5, 1, 4, 2};
  sd::sort(x, [aim = 3.f](auto a, auto b) { return sd::abs(a - aim) < sd::abs(b - aim); });  // 4, 2, 5, 1

  sd::Stream<int> a{1, 3, 5}, b{2, 3};
  sd::Stream<int> both = sd::merge(a, b);  // 1, 2, 3, 3, 5

  sd::Stream<int> wanted{3, 4, 9};
  sd::Stream<int> first = sd::lower_bound(both, wanted);           // 2, 4, 5
  sd::Stream<int> copies = sd::upper_bound(both, wanted) - first;  // 2, 0, 0

  CHECK(holds(x, {4, 2, 5, 1}));
  CHECK(holds(both, {1, 2, 3, 3, 5}));
  CHECK(holds(first, {2, 4, 5}));
  CHECK(holds(copies, {2, 0, 0}));
  CHECK_REFUSED(overlap, "overlaps", both = sd::lower_bound(both, both));
}
