// sort_along, sort_segments and top_k.
#include <algorithm>
#include <cstring>

#include "algorithm/samples.hpp"

using namespace support;

namespace {

// The order of sd::sort.
struct KeyBefore {
  template <sd::Scalar T>
  bool operator()(T left, T right) const {
    return left == left && (right != right || left < right);
  }

  bool operator()(const sd::float2& left, const sd::float2& right) const {
    return (*this)(left.x, right.x) || (!(*this)(right.x, left.x) && (*this)(left.y, right.y));
  }
};

// Any bits at all. Half of the floats are zeros, infinities or NaNs of either sign, which show an unstable sort.
template <class T>
std::vector<T> awkward_keys(int count, unsigned seed = 1) {
  std::mt19937_64 engine(seed);
  const auto draw = [&]<class Field>(Field& field) {
    std::uint64_t bits = engine();
    if constexpr (!std::integral<Field>) {
      std::uint64_t infinity = 0;
      const Field infinite = std::numeric_limits<Field>::infinity();
      std::memcpy(&infinity, &infinite, sizeof(Field));
      const std::uint64_t sign = bits & std::uint64_t{1} << (8 * sizeof(Field) - 1);
      bits = std::array{sign, sign | infinity, bits | infinity, bits, bits, bits}[engine() % 6];
    }
    std::memcpy(static_cast<void*>(&field), &bits, sizeof(Field));
  };
  return tabulate(count, [&](int) {
    T key{};
    sd::detail::for_each_field<T>(key, draw);
    return key;
  });
}

template <class T>
Verdict has_same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  const auto same_bits = [](const T& left, const T& right) {
    return std::bit_cast<std::array<char, sizeof(T)>>(left) == std::bit_cast<std::array<char, sizeof(T)>>(right);
  };
  const auto [wrong, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end(), same_bits);
  const bool agree = wrong == actual.end() && wanted == expected.end();
  return {agree ? "" : "element " + std::to_string(wrong - actual.begin()) + " differs"};
}

// One instantiation of the standard sort serves every type.
std::vector<int> order_by(std::vector<int> positions, const std::function<bool(int, int)>& before) {
  std::stable_sort(positions.begin(), positions.end(), before);
  return positions;
}

template <class T>
std::vector<T> sorted_between(const std::vector<T>& keys, const std::vector<std::int64_t>& offsets) {
  std::vector<T> sorted = keys;
  const auto before = [&](int left, int right) { return KeyBefore{}(at(keys, left), at(keys, right)); };
  const auto size = static_cast<std::int64_t>(keys.size());
  auto place = static_cast<int>(offsets.empty() ? 0 : std::clamp<std::int64_t>(offsets[0], 0, size));
  for (const std::int64_t offset : offsets) {
    for (const int from : order_by(counting(std::clamp<std::int64_t>(offset, place, size) - place, place), before)) {
      at(sorted, place++) = at(keys, from);
    }
  }
  return sorted;
}

template <class T>
void check_segments(const std::vector<T>& keys, const std::vector<std::int64_t>& offsets) {
  CAPTURE(keys.size(), offsets.size());
  sd::Stream<T> stream(keys);
  sd::sort_segments(stream, sd::Stream<std::int64_t>(offsets));
  CHECK(has_same_bits(stream.to_vector(), sorted_between(keys, offsets)));
}

template <class T>
void check_segments(int count, const std::vector<std::int64_t>& offsets) {
  check_segments(awkward_keys<T>(count), offsets);
}

// They start after a few keys, and lengths up to `limit` are likelier the shorter they are.
std::vector<std::int64_t> skewed_offsets(int count, unsigned limit, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<std::int64_t> offsets;
  for (std::int64_t offset = 3; offset < count;) {
    offsets.push_back(offset);
    const auto length = static_cast<std::int64_t>(engine() % limit);
    offset += length >> engine() % 8;
  }
  return offsets;
}

template <class T>
void check_rows(int rows, int length) {
  CAPTURE(rows, length);
  const std::vector<T> keys = awkward_keys<T>(rows * length);
  sd::Stream<T, 2> matrix(sd::Shape{rows, length}, keys);
  sd::sort_along(matrix, -1);
  const auto offsets = tabulate(rows + 1, [&](int row) { return std::int64_t{row} * length; });
  CHECK(has_same_bits(matrix.to_vector(), sorted_between(keys, offsets)));
}

template <class T>
void check_top(const std::vector<T>& all, int rows, int k) {
  const int length = static_cast<int>(all.size()) / rows;
  CAPTURE(rows, length, k);
  std::vector<T> expected_values;
  std::vector<std::int64_t> expected_positions;
  const auto before = [&](int left, int right) {
    return at(all, left) == at(all, left) && !(at(all, left) <= at(all, right));
  };
  for (int row = 0; row < rows; ++row) {
    for (const int from : part(order_by(counting(length, row * length), before), 0, k)) {
      expected_values.push_back(at(all, from));
      expected_positions.push_back(from - row * length);
    }
  }
  const auto [values, positions] = sd::top_k(sd::Stream<T, 2>(sd::Shape{rows, length}, all), k);
  CHECK(values.shape() == sd::Shape{rows, k});
  CHECK(holds(positions, expected_positions));
  CHECK(has_same_bits(values.to_vector(), expected_values));
}

}  // namespace

TEST_CASE("sort_segments sorts segments of any length, stably") {
  for (const unsigned limit : {4U, 100U, 3000U, 20'000U}) {
    check_segments<float>(40'001, skewed_offsets(40'001, limit, limit));
    check_segments(random_numbers<float>(9000, -50, 50, limit), skewed_offsets(9000, limit, limit));
  }
  // Around the longest segment that a group sorts, however that is tuned, and starting on and off a window's edge.
  for (const std::int64_t edge : {512, 960, 1024, 2048, 3840, 4096}) {
    check_segments<float>(25'000, {0, edge, 2 * edge - 1, 3 * edge - 1, 4 * edge, 4 * edge, 5 * edge + 1, 6 * edge});
  }
  check_segments<float>(140'000, {0, 1, 135'000, 135'009, 140'000});
}

TEST_CASE("sort_segments takes keys of every size, and composite ones") {
  check_segments<sd::half>(500, {1, 40, 499});
  check_segments<sd::float2>(500, {1, 40, 40, 499});
  check_segments<sd::float2>(9, {2, 5, 1, 1, 7});
  NEEDS(std::int8_t);
  check_segments<std::int8_t>(9000, {1, 40, 700, 8999});
}

TEST_CASE("sort_segments clamps offsets, and lets none fall") {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  for (const int count : {0, 1, 2, 9000}) {
    for (const auto& offsets : std::vector<std::vector<std::int64_t>>{
             {}, {1}, {0, 0}, {-huge, huge}, {huge + 5, 0, 7}, {5, 900, 20, 7000, -1, 8000}, {count, 0}}) {
      check_segments<float>(count, offsets);
    }
  }
  std::vector<std::int64_t> mostly_empty(100'000, 40);
  mostly_empty.front() = 0;
  mostly_empty.back() = 90;
  check_segments<float>(100, mostly_empty);
}

TEST_CASE("sort_along sorts rows of any length, stably") {
  for (const int length : {0, 1, 2, 3, 32, 33, 1000, 1024, 1025, 4096, 4097, 20'011}) {
    check_rows<float>(12'000 / (length + 1) + 2, length);
  }
  check_rows<float>(0, 5);
  check_rows<sd::float2>(7, 70);
}

TEST_CASE("sort_along takes any axis, and views with gaps") {
  const std::vector<float> keys = awkward_keys<float>(37 * 11);
  std::vector<float> expected = keys;
  for (int column = 2; column < 9; column += 3) {
    const auto line = sorted_between(tabulate(37, [&](int row) { return at(keys, row * 11 + column); }), {1, 37});
    for (int row = 0; row < 37; ++row) {
      at(expected, row * 11 + column) = at(line, row);
    }
  }
  sd::Stream<float, 2> matrix(sd::Shape{37, 11}, keys);
  sd::sort_along(matrix.domain({1, 2}, {37, 9}).strided(1, 3), 0);
  CHECK(has_same_bits(matrix.to_vector(), expected));

  sd::Stream<float, 3> cube(sd::Shape{2, 2, 2}, {4, 1, 3, 2, 5, 8, 7, 6});
  sd::sort_along(cube, -2);
  CHECK(holds(cube, {3, 1, 4, 2, 5, 6, 7, 8}));
  sd::sort_segments(cube.flat().reversed(0), sd::Stream<std::int64_t>{1, 4, 7});
  CHECK(holds(cube, {3, 4, 2, 1, 7, 6, 5, 8}));
}

TEST_CASE("top_k gives the greatest of each row, with ties by position and NaN last") {
  for (const int length : {1, 5, 128, 129, 2001, 32'768, 32'771}) {
    const int rows = length < 10'000 ? 3 : 2;
    for (const int k : {0, 1, std::min(length, 10), length / 33, length / 2, length}) {
      if (k <= 1000) {
        check_top(awkward_keys<float>(rows * length), rows, k);
      }
    }
  }
  check_top(awkward_keys<float>(3000), 1, 3000);
  check_top(awkward_keys<float>(70'000), 1, 5000);
  check_top(awkward_keys<std::int64_t>(2 * 3000), 2, 100);
  check_top(random_numbers<std::int64_t>(2 * 700, -2, 2, 1), 2, 200);
}

TEST_CASE("top_k takes rows that are sorted, equal or all NaN") {
  check_top(counting<float>(70'000), 1, 300);
  check_top(tabulate(70'000, [](int i) { return static_cast<float>(-i); }), 1, 300);
  check_top(std::vector(70'000, 1.F), 1, 300);
  check_top(std::vector(1000, NAN), 2, 7);
}

TEST_CASE("the sorts of rows refuse bad calls, and change nothing") {
  sd::Stream<float, 2> matrix(sd::Shape{1, 3}, {3, 1, 2});
  CHECK_REFUSED(out_of_range, "sort_along: there is no axis 2 at rank 2", sd::sort_along(matrix, 2));
  CHECK_REFUSED(out_of_range, "sort_along: there is no axis -3", sd::sort_along(matrix, -3));
  CHECK_REFUSED(invalid_argument, "top_k: k is 4 ... {1, 3} ... use 0 to 3", sd::top_k(matrix, 4));
  CHECK_REFUSED(invalid_argument, "top_k: k is -1", sd::top_k(matrix, -1));
  CHECK_REFUSED(overlap, "sort_segments", sd::sort_segments(matrix.flat(), sd::cast<int>(matrix.flat())));
  CHECK(holds(matrix, {3, 1, 2}));
}

TEST_CASE("the sorts of rows can be recorded") {
  sd::Stream<float, 2> matrix(sd::Shape{2, 200});
  sd::Stream<float> keys(400);
  sd::Stream<std::int64_t> offsets{0, 0, 0};
  sd::Stream<std::int64_t, 2> best(sd::Shape{2, 1});
  const sd::Graph graph = sd::record(matrix.device(), [&] {
    best = sd::top_k(matrix, 1).positions;
    sd::sort_along(matrix, 1);
    sd::sort_segments(keys, offsets);
  });
  for (const std::int64_t middle : {100, 399}) {
    const std::vector<float> falling = tabulate(400, [](int i) { return static_cast<float>(i == 207 ? 9 : -i); });
    matrix.upload(falling);
    keys.upload(falling);
    offsets.upload({0, middle, 400});
    graph.run();
    CHECK(holds(best, {0, 7}));
    CHECK(holds(matrix, sorted_between(falling, {0, 200, 400})));
    CHECK(holds(keys, sorted_between(falling, {0, middle, 400})));
  }
}

TEST_CASE("the manual's sorts of rows") {
  sd::Stream<float, 2> table(sd::Shape{2, 3}, {3, 9, 1, 2, 0, 5});
  sd::sort_along(table, -1);  // 1, 3, 9 and 0, 2, 5
  sd::sort_along(table, 0);   // 0, 2, 5 and 1, 3, 9
  CHECK(holds(table, {0, 2, 5, 1, 3, 9}));

  sd::Stream<float> keys{9, 8, 3, 1, 2, 0};
  sd::Stream<std::int64_t> offsets{0, 2, 2, 5};
  sd::sort_segments(keys, offsets);  // 8, 9, 1, 2, 3, 0
  CHECK(holds(keys, {8, 9, 1, 2, 3, 0}));

  sd::Stream<float> distance{4, 1, 7, 1, 2};
  auto [values, positions] = sd::top_k(-distance, 3);  // -1, -1, -2 at 1, 3, 4
  CHECK(holds(values, {-1, -1, -2}));
  CHECK(holds(positions, {1, 3, 4}));
}
