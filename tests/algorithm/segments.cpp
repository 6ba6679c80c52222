// Scans by key and along an axis, reduce_by_key, reduce_segments, unique, filter by a mask, and partition.
#include <algorithm>
#include <numeric>

#include "algorithm/samples.hpp"

using namespace support;

namespace cased {
struct Letter {
  int code;
};

constexpr auto operator==(const sd::Element<Letter> auto& a, const sd::Element<Letter> auto& b) {
  return (a.code | 32) == (b.code | 32);
}
}  // namespace cased

STREAMDSL_STRUCT(cased::Letter, code);

namespace {

// No identity, so that folding it in twice, or last, shows.
constexpr Affine opening_step{3, 5};

// Keys in runs of random lengths about a mean. A key comes back in later runs.
std::vector<int> keys_in_runs(int count, int mean_length) {
  std::mt19937 engine(static_cast<unsigned>(mean_length));
  int key = 0;
  return tabulate(count,
                  [&](int) { return key = engine() % static_cast<unsigned>(mean_length) == 0 ? (key + 1) % 3 : key; });
}

// The start of each run, and the end of the last.
std::vector<int> run_offsets(const std::vector<int>& keys) {
  std::vector<int> offsets;
  for (int i = 0; i <= std::ssize(keys); ++i) {
    if (i == 0 || i == std::ssize(keys) || at(keys, i) != at(keys, i - 1)) {
      offsets.push_back(i);
    }
  }
  return offsets;
}

// The offsets rise.
template <class T>
std::vector<T> segment_totals(const std::vector<T>& values, const std::vector<int>& offsets, const T& init, auto op) {
  return tabulate(offsets.size() - 1, [&](int i) {
    return std::accumulate(values.begin() + at(offsets, i), values.begin() + at(offsets, i + 1), init, op);
  });
}

// `earlier(i)` is the element that i continues, or -1.
template <class T>
std::vector<T> continued_totals(const std::vector<T>& values, const T& init, auto op, bool inclusive, auto earlier) {
  std::vector<T> before(values.size());
  std::vector<T> through(values.size());
  for (int i = 0; i < std::ssize(values); ++i) {
    at(before, i) = earlier(i) < 0 ? init : at(through, earlier(i));
    at(through, i) = op(at(before, i), at(values, i));
  }
  return inclusive ? through : before;
}

template <class T>
void check_by_key(const std::vector<int>& keys, const std::vector<T>& values, const T& identity, const T& init, auto op,
                  auto op_on_host) {
  CAPTURE(keys.size());
  const sd::Stream<float> key_stream(std::vector<float>(keys.begin(), keys.end()));
  sd::Stream<T> x(values);
  const std::vector<int> offsets = run_offsets(keys);
  const auto first_keys =
      tabulate(offsets.size() - 1, [&](int i) { return static_cast<float>(at(keys, at(offsets, i))); });
  CHECK(holds(sd::unique(key_stream), first_keys));

  auto [unique_keys, totals] = sd::reduce_by_key(key_stream, x, op);
  CHECK(holds(unique_keys, first_keys));
  CHECK(holds(totals, segment_totals(values, offsets, identity, op_on_host)));
  sd::reduce_segments(totals, x, sd::Stream<int>(offsets), init, op);
  CHECK(holds(totals, segment_totals(values, offsets, init, op_on_host)));

  const auto earlier = [&](int i) { return i != 0 && at(keys, i) == at(keys, i - 1) ? i - 1 : -1; };
  sd::Stream<T> out(values.size());
  sd::inclusive_scan_by_key(out, key_stream, x, init, op);
  CHECK(holds(out, continued_totals(values, init, op_on_host, true, earlier)));
  sd::exclusive_scan_by_key(x, key_stream, x, init, op);
  CHECK(holds(x, continued_totals(values, init, op_on_host, false, earlier)));
}

void check_compositions(const std::vector<int>& keys) {
  check_by_key(keys, tabulate(keys.size(), numbered_step), unchanged, opening_step, compose, compose_on_host);
}

void check_float_sums(const std::vector<int>& keys) {
  check_by_key(keys, random_elements<float>(static_cast<int>(keys.size()), 1), 0.f, 100.f, std::plus<>{},
               std::plus<>{});
}

// Offsets are clamped, and raised to the greatest before them.
void check_offsets(int count, const std::vector<int>& offsets) {
  CAPTURE(count, offsets.size());
  const std::vector<Affine> values = tabulate(count, numbered_step);
  int greatest = 0;
  const std::vector<int> bounds =
      tabulate(offsets.size(), [&](int i) { return greatest = std::clamp(at(offsets, i), greatest, count); });
  sd::Stream<Affine> out(offsets.size() - 1);
  sd::reduce_segments(out, sd::Stream<Affine>(values), sd::Stream<int>(offsets), opening_step, compose);
  CHECK(holds(out, segment_totals(values, bounds, opening_step, compose_on_host)));
}

template <class T>
void check_along(const sd::Shape<3>& shape, int axis, const std::vector<T>& values, const T& init, auto op,
                 auto op_on_host) {
  CAPTURE(shape[0], shape[1], shape[2], axis);
  const auto step = static_cast<int>(axis == 2 ? 1 : axis == 1 ? shape[2] : shape[1] * shape[2]);
  const auto earlier = [&](int i) { return i / step % shape[axis] == 0 ? -1 : i - step; };
  sd::Stream<T, 3> x(shape, values);
  sd::Stream<T, 3> out(shape);
  sd::inclusive_scan(out, x, init, op, axis);
  CHECK(holds(out, continued_totals(values, init, op_on_host, true, earlier)));
  sd::exclusive_scan(x, x, init, op, axis - 3);
  CHECK(holds(x, continued_totals(values, init, op_on_host, false, earlier)));
}

}  // namespace

TEST_CASE("folds by key are right for runs of any length, with an operator that does not commute", "[segments]") {
  for (const int mean_length : {1, 4, 1000, 20'000, 1 << 30}) {
    CAPTURE(mean_length);
    for (const int count : {0, 1, 2, 33, 1021, longest}) {
      check_compositions(keys_in_runs(count, mean_length));
    }
  }
}

TEST_CASE("folds by key are right when runs end at the edge of a tile", "[segments]") {
  // A tile is 128 threads times an odd number on a GPU, and a power of two on the CPU. Bounds take places too.
  for (const int tile : {128 * 13, 128 * 15, 8192}) {
    for (const int length : {tile - 2, tile - 1, tile, 2 * tile - 1}) {
      check_compositions(tabulate(3 * length, [&](int i) { return i / length; }));
    }
  }
}

TEST_CASE("folds by key are right in hundreds of tiles", "[segments]") {
  check_float_sums(keys_in_runs(1'100'001, 300'000));
}

TEST_CASE("folds by key keep the order through three levels of tiles", "[.large]") {
  check_compositions(keys_in_runs(32'000'003, 10'000'000));
}

TEST_CASE("segments may be empty, and offsets need not cover the elements", "[segments]") {
  check_offsets(0, {0});
  check_offsets(0, {0, 0, 0});
  check_offsets(5, {2, 2});
  check_offsets(longest, {40'000, 40'000, 70'000});
  std::vector<int> one_among_many(60'000, 0);
  one_among_many.resize(130'000, longest);
  check_offsets(longest, one_among_many);
  std::vector<int> skewed = skewed_indices(50'000, longest);
  std::sort(skewed.begin(), skewed.end());
  check_offsets(longest, skewed);
}

TEST_CASE("offsets that fall or lie outside the elements are clamped", "[segments]") {
  check_offsets(10, {INT32_MIN, 4, 2, 7, INT32_MAX, 3});
  check_offsets(0, {-1, 5});
  check_offsets(longest, random_numbers(20'000, -longest, longest + 10, 1));
}

TEST_CASE("a scan goes along any axis, long or short", "[segments]") {
  const sd::Shape<3> shapes[] = {{0, 3, 2},    {1, 1, 1},    {5, 7, 3},     {3, 2, 9001},  {40'003, 1, 3},
                                 {2, 4099, 1}, {67, 5, 131}, {2, 130, 700}, {2, 300, 256}, {1, 4, 3840}};
  for (const sd::Shape<3>& shape : shapes) {
    const auto count = static_cast<int>(shape[0] * shape[1] * shape[2]);
    for (int axis = 0; axis < 3; ++axis) {
      check_along(shape, axis, tabulate(count, numbered_step), opening_step, compose, compose_on_host);
    }
  }
}

TEST_CASE("float folds of long segments are accurate, and the same from run to run", "[segments]") {
  constexpr int length = 300'007;
  const sd::Stream<float> keys(tabulate(2 * length, [](int i) { return i < length ? 0.f : 1.f; }));
  const sd::Stream<float> x(std::vector<float>(2 * length, 0.1f));
  const auto run = [&] {
    sd::Stream<float> out(2 * length);
    sd::Stream<float, 2> columns(sd::Shape{length, 2}, x.to_vector());
    sd::inclusive_scan_by_key(out, keys, x, 0, std::plus<>{});
    sd::inclusive_scan(columns, columns, 0, std::plus<>{}, 0);
    return std::vector{out.to_vector().back(), columns.to_vector().back(),
                       sd::reduce_by_key(keys, x, std::plus<>{}).second.to_vector().back()};
  };
  const std::vector<float> totals = run();
  CHECK(same(run(), totals));
  for (const float total : totals) {
    CHECK(std::abs(total / (length * double{0.1f}) - 1) < 2e-5);
  }
}

TEST_CASE("keys are compared by their own operator, or else member by member", "[segments]") {
  const sd::Stream<cased::Letter> letters{{'A'}, {'a'}, {'b'}, {'b'}, {'B'}, {'b'}};
  const Particle usual{{1, 2, 3}, 4};
  const Particle moved{{1, 2, 0}, 4};
  const Particle lighter{{1, 2, 0}, 3};
  const sd::Stream<Particle> particles{usual, usual, usual, moved, moved, lighter};
  const auto [keys, lengths] = sd::reduce_by_key(sd::zip(letters, particles), 1, std::plus<>{});
  using Key = sd::Tuple<cased::Letter, Particle>;
  CHECK(holds(keys, {Key{{'A'}, usual}, Key{{'b'}, usual}, Key{{'b'}, moved}, Key{{'b'}, lighter}}));
  CHECK(sd::get<0>(keys.to_vector().front()).code == 'A');
  CHECK(holds(lengths, {2, 1, 2, 1}));
}

TEST_CASE("keys with no device go with that of the values", "[segments]") {
  const sd::Stream<float> x(std::vector<float>{1, 2, 3}, sd::Device::cpu());
  const auto [keys, totals] = sd::reduce_by_key(sd::iota<float>(3), x, std::plus<>{});
  CHECK(keys.device() == x.device());
  CHECK(holds(totals, {1, 2, 3}));
}

TEST_CASE("unique keeps the first of equal floats, and every NaN", "[segments]") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const sd::Stream<float> x{-0.f, 0.f, nan, nan, 1, 1};
  CHECK(same(bits_of(sd::unique(x).to_vector()), bits_of(std::vector{-0.f, nan, nan, 1.f})));
}

TEST_CASE("filter takes a mask, and partition keeps the order of both parts", "[segments]") {
  for (const int count : sizes) {
    CAPTURE(count);
    std::vector<int> values = random_numbers(count, 0, 59, 3);
    const sd::Stream<int, 2> matrix = matrix_between(-1, values);
    const auto passed =
        std::stable_partition(values.begin(), values.end(), [](int v) { return v < 18; }) - values.begin();
    CHECK(holds(sd::filter(matrix, matrix >= 0 && matrix < 18), part(values, 0, static_cast<int>(passed))));
    sd::Stream<int, 2> moved = matrix;
    CHECK(sd::partition(moved.slice(1, 1), [](auto v) { return v < 18; }) == passed);
    CHECK(holds(moved, between(-1, values)));
  }
}

TEST_CASE("segmented folds take views with gaps, and run in a graph", "[segments]") {
  const sd::Stream<float, 2> keys = matrix_between(9.f, {7, 7, 4, 7});
  const sd::Stream<int> offsets{0, 2, 2, 4};
  sd::Stream<float, 2> x = matrix_between(9.f, std::vector<float>(4));
  sd::Stream<float, 2> sums = x;
  sd::Stream<float, 2> totals = matrix_between(9.f, std::vector<float>(3));
  sd::Stream<float, 2> columns(x.shape());
  sd::Graph graph = sd::record(x.device(), [&] {
    sd::inclusive_scan_by_key(sums.slice(1, 1), keys.slice(1, 1), x.slice(1, 1), 10, std::plus<>{});
    sd::reduce_segments(totals.slice(1, 1), x.slice(1, 1), offsets, 10, std::plus<>{});
    sd::exclusive_scan(columns, x, 0, std::plus<>{}, 0);
  });
  x.upload(between(9.f, {3, 1, 2, 5}));
  graph.run();
  CHECK(holds(sums, between(9.f, {13, 14, 12, 15})));
  CHECK(holds(totals, between(9.f, {14, 10, 17})));
  CHECK(holds(columns, {0, 0, 0, 9, 3, 9, 18, 4, 18, 27, 6, 27}));
}

TEST_CASE("an operator is tried within segments, and only there", "[segments]") {
  // Associative unless the right operand is negative, which at first only a run of one element is.
  constexpr auto add_unless_negative = [](auto a, auto b) { return sd::select(b < 0, a * b, a + b); };
  const sd::Stream<float> keys{0, 0, 0, 1, 2, 2, 2};
  sd::Stream<int> x{1, 2, 3, -9, 4, 5, 6};
  CHECK(holds(sd::reduce_by_key(keys, x, add_unless_negative).second, {6, -9, 15}));
  sd::Stream<int> out(7);
  sd::inclusive_scan_by_key(out, keys, x, 1, add_unless_negative);
  CHECK(holds(out, {2, 4, 7, -9, 5, 10, 16}));

  x.upload({1, 2, 3, 9, 4, 5, -6});
  CHECK_REFUSED(invalid_argument, "reduce_by_key ... not associative", sd::reduce_by_key(keys, x, add_unless_negative));
  sd::inclusive_scan_by_key(out, keys, x, 1, add_unless_negative);
  CHECK_REFUSED(invalid_argument, "inclusive_scan_by_key ... not associative", out.to_vector());
  sd::reduce_segments(out.domain(0, 1), x, sd::Stream<int>{1, 4}, 1, add_unless_negative);
  CHECK(holds(out.domain(0, 1), {15}));
}

TEST_CASE("segmented folds refuse bad shapes, axes and overlaps, and change nothing", "[segments]") {
  constexpr std::plus<> add;
  const sd::Stream<float> keys{1, 1, 2};
  const sd::Stream<int> offsets{0, 1, 2};
  sd::Stream<float> x{1, 2, 3, 4};
  sd::Stream<float, 2> table(sd::Shape{2, 3});
  const auto front = x.domain(0, 3);
  CHECK_REFUSED(shape_mismatch, "inclusive_scan_by_key: the keys ... {3} ... {4}",
                sd::inclusive_scan_by_key(x, keys, x, 0, add));
  CHECK_REFUSED(shape_mismatch, "the output ... {4} ... {3}", sd::inclusive_scan_by_key(x, keys, front, 0, add));
  CHECK_REFUSED(overlap, "exclusive_scan_by_key", sd::exclusive_scan_by_key(x.domain(1, 4), keys, front, 0, add));
  CHECK_REFUSED(shape_mismatch, "reduce_by_key: the keys", sd::reduce_by_key(keys, x, add));
  CHECK_REFUSED(shape_mismatch, "reduce_segments: ... 3 elements ... 3 offsets",
                sd::reduce_segments(front, x, offsets, 0, add));
  CHECK_REFUSED(overlap, "reduce_segments", sd::reduce_segments(x.domain(0, 2), x, offsets, 0, add));
  CHECK_REFUSED(out_of_range, "inclusive_scan ... axis 2", sd::inclusive_scan(table, table, 0, add, 2));
  CHECK_REFUSED(shape_mismatch, "same shape", sd::inclusive_scan(x.reshaped(sd::Shape{2, 2}), table, 0, add, 0));
  CHECK(holds(x, {1, 2, 3, 4}));
}

TEST_CASE("the manual's summed-area table", "[segments][docs]") {
  sd::Stream<float, 2> area(sd::Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  sd::inclusive_scan(area, area, 0, std::plus<>{}, -1);  // 1, 3, 6 and 4, 9, 15
  sd::inclusive_scan(area, area, 0, std::plus<>{}, 0);   // 1, 3, 6 and 5, 12, 21

  CHECK(holds(area, {1, 3, 6, 5, 12, 21}));
}

TEST_CASE("the manual's runs", "[segments][docs]") {
  sd::Stream<float> keys{7, 7, 4, 7};
  sd::Stream<float> x{3, 1, 2, 5}, running(4);
  sd::inclusive_scan_by_key(running, keys, x, 0, std::plus<>{});     // 3, 4, 2, 5
  auto [names, totals] = sd::reduce_by_key(keys, x, std::plus<>{});  // 7, 4, 7 and 4, 2, 5
  auto [again, counts] = sd::reduce_by_key(keys, 1, std::plus<>{});  // 7, 4, 7 and 2, 1, 1
  sd::Stream<float> firsts = sd::unique(keys);                       // 7, 4, 7

  CHECK(holds(running, {3, 4, 2, 5}));
  CHECK(holds(names, {7, 4, 7}));
  CHECK(holds(totals, {4, 2, 5}));
  CHECK(holds(again, {7, 4, 7}));
  CHECK(holds(counts, {2, 1, 1}));
  CHECK(holds(firsts, {7, 4, 7}));
}

TEST_CASE("the manual's segments", "[segments][docs]") {
  sd::Stream<float> entries{3, 1, 2, 5}, row_sums(3);
  sd::Stream<int> offsets{0, 3, 3, 4};
  sd::reduce_segments(row_sums, entries, offsets, 0, std::plus<>{});  // 6, 0, 5

  CHECK(holds(row_sums, {6, 0, 5}));
}

TEST_CASE("the manual's mask and partition", "[segments][docs]") {
  sd::Stream<int> age{31, 8, 45, 12}, id{0, 1, 2, 3};
  sd::Stream<int> adults = sd::filter(id, age >= 18);                         // 0, 2
  std::int64_t children = sd::partition(age, [](auto a) { return a < 18; });  // 2, and the ages are 8, 12, 31, 45.

  CHECK(holds(adults, {0, 2}));
  CHECK(children == 2);
  CHECK(holds(age, {8, 12, 31, 45}));
}
