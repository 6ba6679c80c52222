// sort, sort_by_key and argsort.
#include <algorithm>
#include <tuple>

#include "algorithm/samples.hpp"

using namespace support;

namespace {

using Word = std::uint32_t;

// Values that compare as keys are meant to. For a falling order they are compared the other way, so NaN is least.
template <sd::Scalar T>
auto rank_of(T key, bool falls) {
  const bool is_nan = key != key;
  return std::pair(is_nan != falls, is_nan ? T{} : key);
}

template <class T>
auto rank_of(const sd::Vec<T, 3>& key, bool falls) {
  return std::tuple(rank_of(key.x, falls), rank_of(key.y, falls), rank_of(key.z, falls));
}

auto rank_of(const Reading& key, bool falls) {
  return std::tuple(key.channel, rank_of(key.level, falls), key.flags);
}

// Where each element of the sorted keys comes from.
template <class Key>
std::vector<int> stable_order(const std::vector<Key>& keys, bool falls = false) {
  std::vector<int> order = counting(keys.size());
  std::stable_sort(order.begin(), order.end(), [&](int left, int right) {
    return rank_of(at(keys, falls ? right : left), falls) < rank_of(at(keys, falls ? left : right), falls);
  });
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<int>& order) {
  return tabulate(order.size(), [&](int i) -> T { return at(values, at(order, i)); });
}

template <class T>
Verdict holds_exactly(const sd::Stream<T>& stream, const std::vector<T>& expected) {
  if constexpr (std::floating_point<T>) {
    return same(bits_of(stream.to_vector()), bits_of(expected));
  } else {
    return holds(stream, expected);
  }
}

// Sorts the keys alone, and with their positions as values.
template <class Key>
void check_sorts(const std::vector<Key>& keys) {
  CAPTURE(keys.size());
  const std::vector<int> order = stable_order(keys);
  const std::vector<Key> sorted = in_order(keys, order);
  sd::Stream<Key> stream(keys);
  sd::sort(stream);
  CHECK(holds_exactly(stream, sorted));

  stream.upload(keys);
  sd::Stream<int> positions(counting(keys.size()));
  sd::sort_by_key(stream, positions);
  CHECK(holds_exactly(stream, sorted));
  CHECK(holds(positions, order));
}

template <class Key, class Greater = std::greater<>>
void check_falling(const std::vector<Key>& keys) {
  CAPTURE(keys.size());
  const std::vector<int> order = stable_order(keys, true);
  sd::Stream<Key> stream(keys);
  CHECK(holds(sd::argsort(stream, Greater{}), std::vector<std::int64_t>(order.begin(), order.end())));

  sd::Stream<int> positions(counting(keys.size()));
  sd::sort_by_key(stream, positions, Greater{});
  CHECK(holds_exactly(stream, in_order(keys, order)));
  CHECK(holds(positions, order));
}

// Any bits at all, so NaNs with payloads and denormals too, and often one of the special values.
template <class T>
std::vector<T> awkward_floats(int count) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> special{0, 1, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), Limits::max()};
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const std::vector<Bits> bits = random_bits<Bits>(count, 1);
  return tabulate(count, [&](int i) {
    const T any = std::bit_cast<T>(at(bits, i));
    return i % 3 == 0 ? any : std::copysign(at(special, at(bits, i) % special.size()), any);
  });
}

}  // namespace

TEMPLATE_TEST_CASE("sorting agrees with std::stable_sort", "[sort]", bool, std::int8_t, std::uint16_t, std::int32_t,
                   Word, std::int64_t, std::uint64_t, sd::uchar3) {
  NEEDS(TestType);
  for (const int count : {0, 1, 2, 3, 251, 20'011}) {
    check_sorts(random_elements<TestType>(count, 1));
  }
}

TEMPLATE_TEST_CASE("floats sort by value with NaN last, and keep their bits", "[sort]", float, double) {
  for (const int count : {2, 251, 20'011}) {
    check_sorts(awkward_floats<TestType>(count));
  }
}

TEST_CASE("vectors and structs sort by each field in turn", "[sort]") {
  check_sorts(random_elements<sd::float3>(9001, 1));
  NEEDS(Reading);
  std::vector<Reading> readings = random_elements<Reading>(9001, 1);
  for (Reading& reading : readings) {
    reading.channel %= 3;
  }
  check_sorts(readings);
}

TEMPLATE_TEST_CASE("std::greater sorts in falling order, stably", "[sort]", bool, std::int8_t, Word, std::int64_t) {
  NEEDS(TestType);
  for (const int count : {0, 1, 2, 31, 251, 1000}) {
    check_falling(random_elements<TestType>(count, 1));
  }
}

TEST_CASE("NaN stays last in a falling order, in each field", "[sort]") {
  for (const int count : {2, 251, 20'011}) {
    check_falling<float, std::greater<float>>(awkward_floats<float>(count));
  }
  const std::vector<float> numbers{0, 1, -1, std::numeric_limits<float>::quiet_NaN()};
  const std::vector<sd::float3> points = tabulate(200, [&](int i) {
    return sd::float3{at(numbers, i % 4), at(numbers, i / 4 % 4), at(numbers, i / 16 % 4)};
  });
  const std::vector<int> order = stable_order(points, true);
  CHECK(holds(sd::argsort(sd::Stream<sd::float3>(points), std::greater<>{}),
              std::vector<std::int64_t>(order.begin(), order.end())));
}

TEST_CASE("doubles and halves fall too, with NaN last", "[sort]") {
  const sd::Stream<float> x{-1, std::numeric_limits<float>::quiet_NaN(), -0.F, 2, 0, -3, 2};
  const std::vector<std::int64_t> order{3, 6, 2, 4, 0, 5, 1};
  NEEDS(sd::half);
  CHECK(holds(sd::argsort(sd::Stream<sd::half>(x * 1), std::greater<>{}), order));
  NEEDS(double);
  CHECK(holds(sd::argsort(sd::cast<double>(x), std::greater<>{}), order));
}

TEST_CASE("keys alone sort in the order of each standard comparator", "[sort]") {
  std::vector<Word> words = random_elements<Word>(70'001, 1);
  std::fill_n(words.begin(), 500, 0);
  sd::Stream<Word> keys(words);
  sd::sort(keys, std::ranges::greater{});
  std::sort(words.begin(), words.end(), std::greater<>{});
  CHECK(holds(keys, words));

  sd::sort(keys, std::less<Word>{});
  std::reverse(words.begin(), words.end());
  CHECK(holds(keys, words));
}

TEST_CASE("argsort takes expressions and views with gaps, and can be recorded", "[sort]") {
  using Positions = std::vector<std::int64_t>;
  const sd::Stream<int> keys{5, -7, 2, -5, 0, 1};
  CHECK(holds(sd::argsort(keys * keys), Positions{4, 5, 2, 0, 3, 1}));
  CHECK(holds(sd::argsort(keys.reshaped(sd::Shape{3, 2}).slice(1, 0)), Positions{2, 1, 0}));
  CHECK(holds(keys, {5, -7, 2, -5, 0, 1}));
  CHECK(sd::argsort(sd::Stream<int>()).empty());

  sd::Stream<int> changing{1, 2, 3};
  sd::Stream<std::int64_t> positions(3);
  sd::Graph graph = sd::record(changing.device(), [&] { positions.domain(0, 3) = sd::argsort(changing); });
  changing.upload(std::vector{2, 3, 1});
  graph.run();
  CHECK(holds(positions, Positions{2, 0, 1}));
}

TEST_CASE("sorting is right about the edge of a tile", "[sort]") {
  const std::vector<Word> words = random_elements<Word>(tile_edges().back(), 1);
  const std::vector<int> whole_order = stable_order(words);
  for (const int count : tile_edges()) {
    CAPTURE(count);
    std::vector<int> order = whole_order;
    std::erase_if(order, [&](int position) { return position >= count; });
    sd::Stream<Word> keys(part(words, 0, count));
    sd::Stream<int> positions(counting(count));
    sd::sort_by_key(keys, positions);
    CHECK(holds(keys, in_order(words, order)));
    CHECK(holds(positions, order));
  }
}

TEST_CASE("sorting is right in a million keys", "[sort]") {
  check_sorts(random_elements<Word>(1'100'009, 1));
}

TEST_CASE("sorting is stable on equal, skewed and ordered keys", "[sort]") {
  constexpr int count = 70'001;
  check_sorts(std::vector<Word>(count, 0));
  check_sorts(std::vector<Word>(count, UINT32_MAX));
  check_sorts(skewed_indices(count, INT32_MAX));
  check_sorts(counting(count, -count / 2));
  check_sorts(tabulate(count, [](int i) { return -i / 3; }));
  check_sorts(tabulate(count, [](int i) { return i == count - 1 ? 4 : 5; }));
  for (const int shift : {0, 8, 16, 24}) {
    CAPTURE(shift);
    check_sorts(tabulate(count, [&](int i) { return static_cast<Word>(i * 7 % 256) << shift; }));
  }
}

TEMPLATE_TEST_CASE("values of any type follow their keys", "[sort]", bool, std::int16_t, double, sd::uchar3, Record) {
  NEEDS(TestType);
  for (const int count : {0, 1, 251, 20'011}) {
    CAPTURE(count);
    const std::vector<int> keys = random_numbers(count, -500, 500, 1);
    const std::vector<TestType> values = random_elements<TestType>(count, 2);
    sd::Stream<TestType> stream(values);
    sd::Stream<int> key_stream(keys);
    sd::sort_by_key(key_stream, stream);
    const std::vector<int> order = stable_order(keys);
    CHECK(holds(key_stream, in_order(keys, order)));
    CHECK(holds(stream, in_order(values, order)));
  }
}

TEMPLATE_TEST_CASE("sorting a view changes nothing else", "[sort]", std::int8_t, Word) {
  NEEDS(TestType);
  using T = TestType;
  constexpr int count = 9001;
  const std::vector<T> keys = random_elements<T>(count, 1);
  const std::vector<int> order = stable_order(keys);

  sd::Stream<T, 2> matrix = matrix_between<T>(7, keys);
  sd::Stream<int, 2> positions = matrix_between(-1, counting(count));
  sd::sort_by_key(matrix.slice(1, 1), positions.slice(1, 1));
  CHECK(holds(matrix, between<T>(7, in_order(keys, order))));
  CHECK(holds(positions, between(-1, order)));

  matrix = matrix_between<T>(7, keys);
  sd::sort(matrix.slice(1, 1));
  CHECK(holds(matrix, between<T>(7, in_order(keys, order))));

  sd::Stream<T> line(keys);
  sd::sort(line.domain(1, count - 2));
  std::vector<T> expected = keys;
  std::sort(expected.begin() + 1, expected.end() - 2);
  CHECK(holds(line, expected));
}

TEST_CASE("a sorted stream keeps its storage, so its views see the result", "[sort]") {
  NEEDS(std::int8_t);
  sd::Stream<std::int8_t> bytes{3, 1, 2};
  const auto view = bytes.domain(0, 2);
  sd::sort(bytes);
  CHECK(holds(view, {1, 2}));

  sd::Stream<std::int8_t> none;
  sd::sort(none);
  CHECK(none.empty());
}

TEST_CASE("sort_by_key refuses other lengths and overlaps, and changes nothing", "[sort]") {
  sd::Stream<int> keys{4, 3, 2, 1};
  sd::Stream<int> values{7, 8, 9};
  CHECK_REFUSED(shape_mismatch, "sort_by_key ... {4} ... {3}", sd::sort_by_key(keys, values));
  CHECK_REFUSED(shape_mismatch, "sort_by_key ... {4} ... {1}", sd::sort_by_key(keys, values.domain(0, 1)));
  CHECK_REFUSED(overlap, "sort_by_key", sd::sort_by_key(keys, keys));
  CHECK_REFUSED(overlap, "sort_by_key", sd::sort_by_key(keys.domain(0, 3), keys.domain(1, 4)));
  CHECK(holds(keys, {4, 3, 2, 1}));
  CHECK(holds(values, {7, 8, 9}));

  const auto pairs = keys.reshaped(sd::Shape{2, 2});
  sd::sort_by_key(pairs.slice(1, 0), pairs.slice(1, 1));
  CHECK(holds(keys, {2, 1, 4, 3}));
}

TEST_CASE("sort_by_key refuses streams of two devices", "[sort][vulkan]") {
  sd::Stream<int> here({2, 1}, sd::Device::cpu());
  sd::Stream<int> there({3, 4}, sd::Device::vulkan());
  CHECK_REFUSED(device_mismatch, "sort_by_key", sd::sort_by_key(here, there));
  CHECK(holds(here, {2, 1}));
  CHECK(holds(there, {3, 4}));
}
