// The algorithms past 2^31 and 2^32 elements, and through three levels of tiles. They need 25 GiB on the device, so
// they run only when asked for by tag. The data is made and checked there.
#include "algorithm/samples.hpp"

using namespace support;

namespace {

using Word = std::uint32_t;

// More than the square of any tile.
constexpr int three_levels = 300'000'007;

constexpr int longest_axis = INT32_MAX;

// More than 2^32 elements.
constexpr int rows = 70'001;
constexpr int columns = 65'539;

// A bijection that looks random.
constexpr auto scramble = [](auto word) {
  word = (word + 1u) * 0x9e3779b9u;
  word = (word ^ (word >> 16u)) * 0x85ebca6bu;
  return word ^ (word >> 13u);
};

auto noise(int count) {
  return sd::map(scramble, sd::iota<Word>(count));
}

auto random_steps(int count) {
  return sd::map([](auto word) { return sd::make<Affine>(word >> 7u | 1u, word); }, noise(count));
}

auto without_first(const auto& stream) {
  return stream.domain(1, stream.size());
}

auto without_last(const auto& stream) {
  return stream.domain(0, stream.size() - 1);
}

std::int64_t count_differences(const auto& left, const auto& right) {
  return sd::count(sd::map([](auto a, auto b) { return a.scale != b.scale || a.shift != b.shift; }, left, right));
}

// Ones, except in the last column, which holds the row's number modulo 100.
sd::Stream<std::uint8_t, 2> huge_matrix() {
  sd::Stream<std::uint8_t, 2> bytes(sd::Shape{rows, columns});
  bytes.fill(1);
  bytes.slice(1, columns - 1) = sd::cast<std::uint8_t>(sd::iota<int>(rows) % 100);
  return bytes;
}

}  // namespace

TEST_CASE("a scan covers the longest axis", "[.large]") {
  const sd::Stream<Word> words = noise(longest_axis);
  sd::Stream<Word> sums(longest_axis);
  sd::exclusive_scan(sums, words, 5, std::plus<>{});
  CHECK(holds(sums.domain(0, 1), {5}));
  CHECK(sd::count(without_first(sums) != without_last(sums) + without_last(words)) == 0);

  sd::Stream<Word> in_place = words;
  sd::inclusive_scan(in_place, in_place, 5, std::plus<>{});
  CHECK(sd::count(in_place != sums + words) == 0);
}

TEST_CASE("scan and reduce_into keep the order through three levels of tiles", "[.large]") {
  const sd::Stream<Affine> steps = random_steps(three_levels);
  sd::Stream<Affine> totals(three_levels);
  sd::inclusive_scan(totals, steps, unchanged, compose);
  CHECK(holds(totals.domain(0, 1), steps.domain(0, 1).to_vector()));
  CHECK(count_differences(without_first(totals), sd::map(compose, without_last(totals), without_first(steps))) == 0);

  sd::Stream<Affine> total(1);
  sd::reduce_into(total, steps, unchanged, compose);
  CHECK(holds(total, totals.domain(three_levels - 1, three_levels).to_vector()));
}

TEST_CASE("filter covers the longest axis", "[.large]") {
  const sd::Stream<int> kept = sd::filter(sd::iota<int>(longest_axis), [](auto i) { return i % 8 != 7; });
  REQUIRE(kept.size() == longest_axis - longest_axis / 8);
  const auto position = sd::iota<int>(kept.size());
  CHECK(sd::count(kept != position + position / 7) == 0);
}

TEST_CASE("sort covers the longest axis", "[.large]") {
  sd::Stream<Word> words = noise(longest_axis);
  const std::uint64_t fingerprint = sd::sum(sd::map(scramble, words));
  sd::sort(words);
  CHECK(sd::count(without_last(words) >= without_first(words)) == 0);
  CHECK(sd::sum(sd::map(scramble, words)) == fingerprint);
}

TEST_CASE("sort_by_key is stable with more than 2^30 equal keys", "[.large]") {
  constexpr int count = 1'300'000'003;
  constexpr auto key_at = [](auto position) { return sd::select(position % 8u == 0u, scramble(position), 77u); };
  sd::Stream<Word> positions = sd::iota<Word>(count);
  sd::Stream<Word> keys = sd::map(key_at, positions);
  sd::sort_by_key(keys, positions);
  CHECK(sd::count(positions >= Word{count} || keys != sd::map(key_at, positions)) == 0);
  const auto pairs = [&](auto part_of) { return sd::cast<std::uint64_t>(part_of(keys)) << 32u | part_of(positions); };
  const auto earlier = pairs([](const auto& stream) { return without_last(stream); });
  const auto later = pairs([](const auto& stream) { return without_first(stream); });
  CHECK(sd::count(earlier >= later) == 0);
}

TEST_CASE("scatter keeps the order through three levels of tiles", "[.large]") {
  constexpr int places = 3;
  constexpr int count = three_levels / places * places;
  const sd::Stream<Affine> steps = random_steps(count);
  sd::Stream<Affine> out(std::vector(places, unchanged));
  sd::scatter(out, sd::iota<int>(count) % places, steps, compose);
  const auto matrix = steps.reshaped(sd::Shape{count / places, places});
  CHECK(
      holds(out, tabulate(places, [&](int place) { return sd::reduce(matrix.slice(1, place), unchanged, compose); })));
}

TEST_CASE("argmin, argmax and filter reach past 2^32 elements", "[.large]") {
  sd::Stream<std::uint8_t, 2> bytes = huge_matrix();
  bytes.row(40'000).domain(5, 6).fill(150);
  bytes.row(rows - 1).domain(7, 9).upload({200, 200});
  CHECK(sd::argmin(bytes) == columns - 1);
  CHECK(sd::argmax(bytes) == std::int64_t{rows - 1} * columns + 7);
  CHECK(sd::max_value(bytes) == 200);

  const auto above = [&](int limit) { return sd::filter(bytes, [limit](auto byte) { return byte > limit; }); };
  CHECK(holds(above(100), {150, 200, 200}));
  CHECK_REFUSED(out_of_range, "filter ... 2^31 or more ... in parts", above(0));
}

TEST_CASE("reduce_into and histogram reach past 2^32 elements", "[.large]") {
  const sd::Stream<std::uint8_t, 2> bytes = huge_matrix();
  sd::Stream<int, 2> row_sums(sd::Shape{rows, 1});
  sd::reduce_into(row_sums, bytes, 0, std::plus<>{});
  CHECK(holds(row_sums, tabulate(rows, [](int row) { return columns - 1 + row % 100; })));

  sd::Stream<int, 2> column_sums(sd::Shape{1, columns});
  sd::reduce_into(column_sums, bytes, 0, std::plus<>{});
  CHECK(holds(column_sums, tabulate(columns, [](int column) { return column < columns - 1 ? rows : 700 * 4950; })));

  sd::Stream<std::int64_t> counts(3);
  sd::histogram(counts, bytes);
  CHECK(holds(counts, {701, std::int64_t{rows} * (columns - 1) + 700, 700}));
}

TEST_CASE("top_k and sort_along reach past 2^32 elements", "[.large]") {
  sd::Stream<std::uint8_t, 2> bytes = huge_matrix();
  const auto last = sd::iota<int>(rows) % 100;
  const auto [values, positions] = sd::top_k(bytes, 2);
  CHECK(sd::count(values.slice(1, 0) != sd::max(last, 1)) == 0);
  CHECK(sd::count(positions.slice(1, 0) != sd::select(last > 1, columns - 1, 0)) == 0);
  CHECK(sd::count(positions.slice(1, 1) != sd::select(last > 1, 0, 1)) == 0);
  sd::sort_along(bytes, 1);
  CHECK(sd::count(bytes.slice(1, 0) != sd::min(last, 1)) == 0);
  CHECK(sd::count(bytes.slice(1, columns - 1) != sd::max(last, 1)) == 0);
}

TEST_CASE("sort_segments and top_k cover the longest axis", "[.large]") {
  sd::Stream<Word> words = noise(longest_axis);
  const std::uint64_t total = sd::sum(words);
  const auto top = sd::top_k(words, 1000);
  sd::sort_segments(words, sd::Stream<int>{0, longest_axis});
  CHECK(sd::count(without_last(words) >= without_first(words)) == 0);
  CHECK(sd::sum(words) == total);
  CHECK(sd::count(top.values != words.reversed(0).domain(0, 1000)) == 0);
}
