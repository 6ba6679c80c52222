// Views: what they select, how they are written, and when two of them overlap.
#include <algorithm>
#include <utility>

#include "streamdsl/backend/overlap.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::int64_t limit) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(limit)); }

 private:
  std::mt19937 engine_;
};

// The positions in a flat stream that a view's elements should have, worked out with plain loops.
struct Model {
  std::vector<int> extents;
  std::vector<int> positions;

  // The part whose index on an axis is within [begin, end).
  void keep(int axis, int begin, int end) {
    int inner = 1;
    for (int later = axis + 1; later < std::ssize(extents); ++later) {
      inner *= at(extents, later);
    }
    std::vector<int> kept;
    for (int i = 0; i < std::ssize(positions); ++i) {
      if (const int index = i / inner % at(extents, axis); index >= begin && index < end) {
        kept.push_back(at(positions, i));
      }
    }
    positions = kept;
    at(extents, axis) = end - begin;
  }

  // The position that is read for element `flat` of a larger shape.
  [[nodiscard]] int broadcast(int flat, const std::vector<int>& shape) const {
    int index = 0;
    int inner = 1;
    for (auto axis = std::ssize(shape) - 1; axis >= 0; --axis) {
      index += flat % at(shape, axis) % at(extents, axis) * inner;
      inner *= at(extents, axis);
      flat /= at(shape, axis);
    }
    return at(positions, index);
  }
};

template <class Result, int N>
Result from_list(const std::vector<int>& list) {
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return Result{list[Axis]...};
  }
  (std::make_index_sequence<N>{});
}

template <int N>
struct Modelled {
  sd::View<int, N> view;
  Model model;
};

// A box of these extents within a block of the stream, which starts at `offset` and has up to `margin` more an axis.
template <int N>
Modelled<N> random_box(sd::Stream<int>& stream, int offset, const std::vector<int>& extents, int margin, Dice& dice) {
  std::vector<int> begin = extents;
  std::vector<int> end = extents;
  Model model{extents, {}};
  for (int axis = 0; axis < N; ++axis) {
    const int extra = dice.below(margin + 1);
    at(model.extents, axis) += extra;
    at(begin, axis) = dice.below(extra + 1);
    at(end, axis) += at(begin, axis);
  }
  const auto block = from_list<sd::Shape<N>, N>(model.extents);
  model.positions = counting(block.size(), offset);
  for (int axis = 0; axis < N; ++axis) {
    model.keep(axis, at(begin, axis), at(end, axis));
  }
  auto whole = stream.domain(offset, offset + static_cast<int>(block.size())).reshaped(block);
  return {whole.domain(from_list<sd::Index<N>, N>(begin), from_list<sd::Index<N>, N>(end)), model};
}

// Below rank 4 it is a slice of a box, so that its last axis may have a stride too.
template <int N>
Modelled<N> random_view(sd::Stream<int>& stream, int offset, std::vector<int> extents, int margin, Dice& dice) {
  if constexpr (N == 4) {
    return random_box<N>(stream, offset, extents, margin, dice);
  } else {
    const int axis = dice.below(N + 1);
    extents.insert(extents.begin() + axis, 1 + dice.below(2));
    auto [box, model] = random_box<N + 1>(stream, offset, extents, margin, dice);
    const int index = dice.below(at(extents, axis));
    model.keep(axis, index, index + 1);
    model.extents.erase(model.extents.begin() + axis);
    return {box.slice(axis, index), model};
  }
}

std::vector<int> random_extents(int rank, int longest, Dice& dice) {
  std::vector<int> extents = tabulate(rank, [&](int) { return 1 + dice.below(4); });
  at(extents, dice.below(rank)) = 1 + dice.below(longest);
  return extents;
}

template <int N>
Verdict add_random_views(unsigned seed) {
  constexpr int room = 40'000;
  Dice dice(seed);
  std::vector<int> expected = counting(3 * room);
  sd::Stream<int> stream(expected);
  const std::vector<int> shape = random_extents(N, 150, dice);
  const auto thinned = [&] { return tabulate(N, [&](int axis) { return dice.below(3) == 0 ? 1 : at(shape, axis); }); };
  const auto out = random_view<N>(stream, dice.below(9), shape, 2, dice);
  const auto left = random_view<N>(stream, room + dice.below(9), thinned(), 2, dice);
  const auto right = random_view<N>(stream, 2 * room + dice.below(9), thinned(), 2, dice);
  out.view.assign(left.view * 1000 - right.view);
  for (int i = 0; i < std::ssize(out.model.positions); ++i) {
    at(expected, at(out.model.positions, i)) = left.model.broadcast(i, shape) * 1000 - right.model.broadcast(i, shape);
  }
  return holds(stream, expected);
}

template <int N, int M>
bool overlap_is_exact(sd::Stream<int>& stream, Dice& dice, int& overlapping) {
  const auto first = random_view<N>(stream, dice.below(12), random_extents(N, 6, dice), 5, dice);
  const auto second = random_view<M>(stream, dice.below(12), random_extents(M, 6, dice), 5, dice);
  const auto is_in_second = [&](int position) {
    return std::binary_search(second.model.positions.begin(), second.model.positions.end(), position);
  };
  const bool expected = std::any_of(first.model.positions.begin(), first.model.positions.end(), is_in_second);
  overlapping += expected ? 1 : 0;
  const auto& one = window_of(first.view).region;
  const auto& other = window_of(second.view).region;
  return sd::detail::overlap(one, other) == expected && sd::detail::overlap(other, one) == expected;
}

}  // namespace

TEST_CASE("domain, row, slice, flat and reshaped select the right elements") {
  const sd::Stream<int, 3> cube(sd::Shape{2, 3, 4}, counting(24));
  static_assert(std::is_same_v<decltype(cube.row(0)), sd::View<const int, 2>>);
  CHECK(holds(cube.row(1), counting(12, 12)));
  CHECK(holds(cube.row(1).row(2), {20, 21, 22, 23}));
  CHECK(holds(cube.slice(2, 1), {1, 5, 9, 13, 17, 21}));
  CHECK(cube.slice(1, 0).shape() == sd::Shape{2, 4});
  CHECK(holds(cube.flat().domain(5, 8), {5, 6, 7}));
  CHECK(holds(cube.reshaped(sd::Shape{6, 4}).slice(1, 3), {3, 7, 11, 15, 19, 23}));
  CHECK(holds(cube.reshaped({cube.size() / 2, 2}).row(3), {6, 7}));
  CHECK(holds(cube.domain({1, 1, 0}, {2, 3, 4}).flat(), counting(8, 16)));
  const auto box = cube.row(0).domain(sd::Index{1, 1}, sd::Index{3, 4});
  CHECK(box.size() == 6);
  CHECK(holds(box.domain({1, 0}, {2, 2}), {9, 10}));
}

TEST_CASE("a view outside its stream is refused") {
  sd::Stream<int, 2> matrix(sd::Shape{3, 4});
  CHECK_REFUSED(out_of_range, "domain ... {0, 0} to {3, 5} ... {3, 4} ... end <= extent",
                matrix.domain({0, 0}, {3, 5}));
  CHECK_REFUSED(out_of_range, "domain ... {-1, 0}", matrix.domain({-1, 0}, {3, 4}));
  CHECK_REFUSED(out_of_range, "domain ... {2} to {1}", matrix.flat().domain(2, 1));
  CHECK_REFUSED(out_of_range, "domain ... {4294967297}", matrix.flat().domain(0, (1LL << 32) + 1));
  CHECK_REFUSED(out_of_range, "row ... index 3 ... {3, 4}", matrix.row(3));
  CHECK_REFUSED(out_of_range, "row", matrix.row(SIZE_MAX));
  CHECK_REFUSED(out_of_range, "slice ... index -1 ... axis 1", matrix.slice(1, -1));
  CHECK_REFUSED(out_of_range, "slice ... axis 2", matrix.slice(2, 0));
  CHECK_REFUSED(shape_mismatch, "reshaped ... {5, 2} ... 12", matrix.reshaped(sd::Shape{5, 2}));
  CHECK_REFUSED(invalid_argument, "extent of -1 ... none is inferred", matrix.reshaped({-1, 2}));
  CHECK_REFUSED(invalid_argument, "flat ... gaps ... sd::eval", matrix.domain({0, 0}, {2, 2}).flat());
  CHECK_REFUSED(invalid_argument, "reshaped ... gaps", matrix.slice(1, 0).reshaped(sd::Shape{3, 1}));
}

TEST_CASE("writing through a view changes its elements and no others") {
  sd::Stream<int, 2> matrix(sd::Shape{3, 3});
  auto column = matrix.slice(1, 0);
  column.upload(counting(3, 1));
  matrix.slice(1, 1) = column;
  matrix.slice(1, 2).fill(7);
  CHECK(holds(matrix, {1, 1, 7, 2, 2, 7, 3, 3, 7}));
  matrix.row(0) = matrix.row(1) * 1000 - matrix.row(2);
  matrix.row(1) += 10;
  column += 100;
  matrix.row(2).domain(1, 3).upload({8, 9});
  CHECK(holds(matrix, {2097, 1997, 6993, 112, 12, 17, 103, 8, 9}));
  CHECK_REFUSED(shape_mismatch, "assignment ... {2} ... {3}", column.assign(sd::Stream<int>(2)));
  CHECK_REFUSED(shape_mismatch, "upload ... 2 elements ... {3}", column.upload({1, 2}));
  CHECK(holds(column, {2097, 112, 103}));
}

TEST_CASE("a view keeps the storage alive") {
  const sd::View<const int> view = sd::Stream<int>(counting(100)).domain(98, 100);
  const sd::Stream<int> successor(counting(100, 500));
  CHECK(holds(view, {98, 99}));
}

TEST_CASE("a stream converts to a view, and a view copies to a stream") {
  const auto clear_first = [](sd::View<int> view) { view.domain(0, 1).fill(0); };
  const auto copy_of = [](sd::View<const int> view) -> sd::Stream<int> { return view; };
  sd::Stream<int> stream{1, 2, 3};
  const sd::Stream<int> copy = copy_of(stream.domain(0, 2));
  clear_first(stream);
  CHECK(holds(copy, {1, 2}));
  CHECK(holds(copy_of(stream), {0, 2, 3}));
}

TEST_CASE("a write may overlap only the very same window") {
  sd::Stream<int, 2> matrix(sd::Shape{4, 4}, counting(16));
  auto flat = matrix.flat();
  CHECK_REFUSED(overlap, "assignment ... destination ... overlaps ... sd::eval",
                flat.domain(2, 16) = flat.domain(0, 14));
  CHECK_REFUSED(overlap, "overlaps", matrix.row(1) = matrix.slice(1, 1));
  CHECK_REFUSED(overlap, "overlaps ... {4, 4} and {1, 4}", matrix = matrix * 1000 - matrix.domain({0, 0}, {1, 4}));
  CHECK_REFUSED(overlap, "overlaps", flat.assign(flat.domain(3, 4)));
  CHECK(holds(matrix, counting(16)));
  flat.domain(4, 8) = matrix.row(1) * 1000 - matrix.row(0);
  flat.domain(2, 16) = sd::eval(flat.domain(0, 14));
  CHECK(holds(matrix, {0, 1, 0, 1, 2, 3, 4000, 4999, 5998, 6997, 8, 9, 10, 11, 12, 13}));
}

TEST_CASE("random views and broadcasts agree with plain loops at every rank") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    CHECK(add_random_views<1>(seed));
    CHECK(add_random_views<2>(seed));
    CHECK(add_random_views<3>(seed));
    CHECK(add_random_views<4>(seed));
  }
}

TEST_CASE("the overlap check agrees with brute force") {
  constexpr int rounds = 3000;
  sd::Stream<int> stream(20'000);
  Dice dice(1);
  int overlapping = 0;
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    REQUIRE(overlap_is_exact<1, 1>(stream, dice, overlapping));
    REQUIRE(overlap_is_exact<1, 3>(stream, dice, overlapping));
    REQUIRE(overlap_is_exact<2, 2>(stream, dice, overlapping));
    REQUIRE(overlap_is_exact<3, 2>(stream, dice, overlapping));
    REQUIRE(overlap_is_exact<4, 4>(stream, dice, overlapping));
  }
  CHECK(overlapping > rounds / 2);
  CHECK(overlapping < 4 * rounds);
}
