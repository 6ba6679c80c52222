// Transposed, permuted, reversed, strided and unsqueezed views, alone and in random chains.
#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "streamdsl/backend/overlap.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

using Triple = std::array<int, 3>;

// A view of rank 3, and the place in its stream that each of its elements should have.
struct Chain {
  sd::View<int, 3> view;
  Triple extents;
  std::vector<int> places;

  // `source` takes a position in the next view to one in this.
  [[nodiscard]] Chain then(const sd::View<int, 3>& next, const Triple& shape,
                           const std::function<Triple(Triple)>& source) const {
    return {next, shape, tabulate(shape[0] * shape[1] * shape[2], [&](int i) {
              const Triple from = source({i / shape[2] / shape[1], i / shape[2] % shape[1], i % shape[2]});
              return at(places, (from[0] * extents[1] + from[1]) * extents[2] + from[2]);
            })};
  }

  [[nodiscard]] Chain permuted(const Triple& order) const {
    return then(view.permuted({order[0], order[1] - 3, order[2]}),
                {at(extents, order[0]), at(extents, order[1]), at(extents, order[2])}, [&](const Triple& position) {
                  Triple from{};
                  for (int axis = 0; axis < 3; ++axis) {
                    at(from, at(order, axis)) = at(position, axis);
                  }
                  return from;
                });
  }

  // Index i on the axis stands for first + i * step.
  [[nodiscard]] Chain along(const sd::View<int, 3>& next, int axis, int count, int first, int step) const {
    Triple shape = extents;
    at(shape, axis) = count;
    return then(next, shape, [&](Triple position) {
      at(position, axis) = first + at(position, axis) * step;
      return position;
    });
  }
};

int roll(std::mt19937& engine, int limit) {
  return static_cast<int>(engine() % static_cast<unsigned>(limit));
}

Chain add_links(const Chain& chain, int count, std::mt19937& engine) {
  if (count == 0) {
    return chain;
  }
  const int axis = roll(engine, 3);
  const int extent = at(chain.extents, axis);
  const int step = 1 + roll(engine, 3);
  const int skipped = roll(engine, (extent + 1) / 2);
  Triple begin{};
  at(begin, axis) = skipped;
  const auto link = [&] {
    switch (roll(engine, 6)) {
      case 0:
        return chain.along(chain.view.reversed(axis), axis, extent, extent - 1, -1);
      case 1:
        return chain.along(chain.view.strided(axis - 3, step), axis, (extent + step - 1) / step, 0, step);
      case 2:
        return chain.along(
            chain.view.domain({begin[0], begin[1], begin[2]}, {chain.extents[0], chain.extents[1], chain.extents[2]}),
            axis, extent - skipped, skipped, 1);
      case 3:
        return step == 1 ? chain.along(chain.view.slice(axis, skipped).unsqueezed(axis), axis, 1, skipped, 1) : chain;
      default:
        return chain.permuted({axis, (axis + 1 + step % 2) % 3, (axis + 2 - step % 2) % 3});
    }
  };
  return add_links(link(), count - 1, engine);
}

Chain whole_block(sd::Stream<int>& stream, int offset, const Triple& extents) {
  const int size = extents[0] * extents[1] * extents[2];
  return {stream.domain(offset, offset + size).reshaped(sd::Shape{extents[0], extents[1], extents[2]}), extents,
          counting(size, offset)};
}

Chain random_chain(sd::Stream<int>& stream, int longest, std::mt19937& engine) {
  const int offset = roll(engine, 20);
  const Triple extents{1 + roll(engine, longest), 1 + roll(engine, longest), 1 + roll(engine, longest)};
  return add_links(whole_block(stream, offset, extents), 1 + roll(engine, 6), engine);
}

constexpr auto fetch_and_count =
    sd::kernel([](sd::Instance it, sd::Gather<int, 3> source, sd::Out<int, 3> fetched, sd::Scatter<int, 3> counts) {
      fetched = source(it.index(0), it.index(1), it.index(2) + 1);
      counts(it.index(0), it.index(1), it.index(2) / 2) += 1000;
    });

}  // namespace

TEST_CASE("transposed, permuted, reversed, strided and unsqueezed select the right elements") {
  const sd::Stream<int, 2> matrix(sd::Shape{2, 3}, counting(6));
  static_assert(std::is_same_v<decltype(matrix.transposed()), sd::View<const int, 2>>);
  static_assert(std::is_same_v<decltype(matrix.unsqueezed(0)), sd::View<const int, 3>>);
  CHECK(matrix.transposed().shape() == sd::Shape{3, 2});
  CHECK(holds(matrix.transposed(), {0, 3, 1, 4, 2, 5}));
  CHECK(holds(matrix.permuted({-1, 0}), {0, 3, 1, 4, 2, 5}));
  CHECK(holds(matrix.reversed(0), {3, 4, 5, 0, 1, 2}));
  CHECK(holds(matrix.reversed(-1).strided(1, 2), {2, 0, 5, 3}));
  CHECK(holds(matrix.strided(0, INT64_MAX), {0, 1, 2}));
  CHECK(holds(matrix.slice(-1, 2), {2, 5}));
  CHECK(holds(matrix.reversed(1).reversed(1).unsqueezed(1).flat(), counting(6)));
  CHECK(matrix.unsqueezed(-1).shape() == sd::Shape{2, 3, 1});
  CHECK(matrix.unsqueezed(0).transposed().shape() == sd::Shape{1, 3, 2});
  const sd::Stream<int, 2> hollow(sd::Shape{0, 5});
  CHECK(holds(hollow.reversed(0).reversed(1).strided(1, 2).transposed(), {}));
  CHECK(hollow.strided(0, 3).strided(1, 2).shape() == sd::Shape{0, 3});
}

TEST_CASE("a view with a bad axis, order or step is refused") {
  sd::Stream<int, 2> matrix(sd::Shape{2, 3});
  CHECK_REFUSED(out_of_range, "reversed ... axis 2 ... -2 to 1", matrix.reversed(2));
  CHECK_REFUSED(out_of_range, "strided ... axis -3", matrix.strided(-3, 1));
  CHECK_REFUSED(out_of_range, "unsqueezed ... axis 3 ... -3 to 2", matrix.unsqueezed(3));
  CHECK_REFUSED(out_of_range, "permuted ... axis 2", matrix.permuted({0, 2}));
  CHECK_REFUSED(invalid_argument, "permuted ... axis 1 twice", matrix.permuted({1, -1}));
  CHECK_REFUSED(invalid_argument, "strided ... step is 0", matrix.strided(0, 0));
  CHECK_REFUSED(invalid_argument, "strided ... step is -1 ... reversed", matrix.strided(0, -1));
  CHECK_REFUSED(invalid_argument, "flat ... reorders ... sd::eval", matrix.transposed().flat());
  CHECK_REFUSED(invalid_argument, "flat ... reorders", matrix.reversed(0).flat());
}

TEST_CASE("a stream cannot be assigned its own elements in another order, whatever its shape") {
  sd::Stream<int, 2> square(sd::Shape{2, 2}, counting(4));
  sd::Stream<int, 2> oblong(sd::Shape{2, 3}, counting(6));
  CHECK_REFUSED(overlap, "overlaps ... sd::eval", square = square.transposed());
  CHECK_REFUSED(overlap, "overlaps ... sd::eval", oblong = oblong.transposed());
  CHECK_REFUSED(overlap, "overlaps ... sd::eval", oblong = oblong.reversed(1));
  CHECK(holds(square, counting(4)));
  CHECK(oblong.shape() == sd::Shape{2, 3});
  oblong = oblong.transposed().transposed();
  oblong = oblong.reshaped(sd::Shape{3, 2});
  oblong = sd::eval(oblong.transposed());
  CHECK(holds(oblong, {0, 2, 4, 1, 3, 5}));
  oblong = oblong.strided(1, 2);
  CHECK(holds(oblong, {0, 4, 1, 5}));
}

TEST_CASE("a write in any order mends damage, if it leaves no gaps") {
  sd::Stream<int, 2> matrix(sd::Shape{10, 10}, counting(100));
  sd::inclusive_scan(matrix.flat().reversed(0), matrix.flat().reversed(0), 0, std::minus<>{});
  CHECK_REFUSED(invalid_argument, "associative", matrix.read(0, 0));
  matrix.domain({0, 0}, {5, 10}).transposed().reversed(0).fill(1);
  CHECK(matrix.read(0, 0) == 1);
  CHECK(matrix.read(4, 9) == 1);
  CHECK_REFUSED(invalid_argument, "associative", matrix.read(5, 0));
}

TEST_CASE("read returns one element") {
  const sd::Stream<int, 2> matrix(sd::Shape{2, 3}, counting(6));
  CHECK(matrix.read(1, 2) == 5);
  CHECK(matrix.read({1, 0}) == 3);
  CHECK(matrix.transposed().reversed(0).read(0, std::size_t{1}) == 5);
  CHECK(matrix.row(1).read(1) == 4);
  CHECK_REFUSED(out_of_range, "read ... {2, 0} ... {2, 3}", matrix.read(2, 0));
  CHECK_REFUSED(out_of_range, "read ... {0, -1}", matrix.read(0, -1));
  CHECK_REFUSED(out_of_range, "read", sd::Stream<int>().read(0));
  CHECK_REFUSED(invalid_argument, "read ... graph",
                sd::record(sd::default_device(), [&] { static_cast<void>(matrix.read(0, 0)); }));
}

TEST_CASE("random chains of views are read, written, gathered and scattered as a host model says") {
  constexpr int room = 48 * 48 * 48 + 20;
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    std::mt19937 engine(seed);
    std::mt19937 twin(seed);
    std::vector<int> expected = counting(room);
    sd::Stream<int> stream(expected);
    sd::Stream<int> tallies(expected);
    const Chain chain = random_chain(stream, 48, engine);
    const Chain counts = random_chain(tallies, 48, twin);
    REQUIRE(chain.view.shape() == sd::Shape{chain.extents[0], chain.extents[1], chain.extents[2]});
    REQUIRE(holds(chain.view, chain.places));

    const int width = chain.extents[2];
    const auto size = std::ssize(chain.places);
    sd::Stream<int, 3> fetched(chain.view.shape(), sd::uninitialized);
    fetch_and_count(chain.view, fetched, counts.view);
    REQUIRE(holds(fetched, tabulate(size, [&](int i) { return at(chain.places, i + (i % width + 1 < width)); })));
    std::vector<int> counted = expected;
    for (int i = 0; i < size; ++i) {
      at(counted, at(chain.places, i - i % width + i % width / 2)) += 1000;
    }
    REQUIRE(holds(tallies, counted));

    chain.view.upload(counting(size, -room));
    for (int i = 0; i < size; ++i) {
      at(expected, at(chain.places, i)) = i - room;
    }
    REQUIRE(holds(stream, expected));
  }
}

TEST_CASE("the overlap of random chains of views agrees with brute force") {
  constexpr int rounds = 6000;
  sd::Stream<int> stream(1000);
  std::mt19937 engine(1);
  int overlapping = 0;
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Chain first = random_chain(stream, 6, engine);
    const Chain second =
        round % 2 == 0 ? random_chain(stream, 6, engine) : add_links(whole_block(stream, 0, {4, 6, 4}), 8, engine);
    const bool expected = std::find_first_of(first.places.begin(), first.places.end(), second.places.begin(),
                                             second.places.end()) != first.places.end();
    overlapping += expected ? 1 : 0;
    REQUIRE(sd::detail::overlap(window_of(first.view).region, window_of(second.view).region) == expected);
    REQUIRE(sd::detail::overlap(window_of(second.view).region, window_of(first.view).region) == expected);
  }
  CHECK(overlapping > rounds / 5);
  CHECK(overlapping < rounds * 4 / 5);
}

TEST_CASE("work on a reversed view waits for work on the elements below its first") {
  constexpr int size = 1 << 18;
  sd::Stream<int> line(size);
  sd::Stream<int> copy(size);
  const sd::Graph graph = sd::record(sd::default_device(), [&] {
    line.domain(0, size - 1) = sd::iota(size - 1);
    copy = line.reversed(0);
    line.domain(0, size - 1).fill(-1);
  });
  graph.run();
  CHECK(holds(copy, tabulate(size, [](int i) { return i == 0 ? 0 : size - 1 - i; })));
}

TEST_CASE("algorithms read and write reversed views") {
  sd::Stream<int> line{3, 1, 4, 1, 5};
  sd::Stream<int> out(5);
  sd::inclusive_scan(out.reversed(0), line.reversed(0), 0, std::plus<>{});
  CHECK(holds(out, {14, 11, 10, 6, 5}));
  sd::scatter(out.reversed(0), line, line, std::plus<>{});
  CHECK(holds(out, {18, 14, 10, 8, 5}));
}
