// Reductions and scans over all ranks, against plain loops.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "mpi/world.hpp"
#include "support/structs.hpp"

using namespace support;

namespace {

// Too large to travel with the ranks' agreement.
struct Span {
  sd::long2 first;
  sd::long2 last;

  bool operator==(const Span&) const = default;
};

}  // namespace

STREAMDSL_STRUCT(Span, first, last);

TEST_CASE("a sum is within rounding of the exact one, and has the same bits on every rank", "[mpi]") {
  const auto size = GENERATE(sd::int2{0, 4}, sd::int2{1, 4}, sd::int2{2, 0}, sd::int2{301, 97});
  auto xs = random_numbers<float>(size.x * size.y, 1, 1000, 1);
  double exact = 0;
  for (float& x : xs) {
    x /= 7;
    exact += static_cast<double>(x) * x;
  }
  const auto x = split(sd::Shape{size.x, size.y}, xs, 1);
  const float total = sd::sum(x * x);
  CHECK_THAT(static_cast<double>(total), WithinRel(exact, 1e-6));
  float first = total;
  MPI_Bcast(&first, 1, MPI_FLOAT, 0, everyone());
  CHECK(total == first);
}

TEST_CASE("counts, extremes and their first positions are those of the whole stream", "[mpi]") {
  const int rows = GENERATE(1, 2, 100);
  auto xs = random_numbers<float>(rows * 3, -20, 20, 2);
  at(xs, rows * 3 - 2) = 21;
  at(xs, rows * 3 - 1) = 21;
  std::fill_n(xs.begin(), rows * 3 / 2, NAN);
  const auto x = split(sd::Shape{rows, 3}, xs);
  CHECK(sd::count(x > 0) == std::ranges::count_if(xs, [](float value) { return value > 0; }));
  CHECK(sd::min_value(x) == *std::min_element(xs.begin() + rows * 3 / 2, xs.end()));
  CHECK(sd::argmax(x) == rows * 3 - 2);
}

TEST_CASE("reduce keeps the order, and folds its initial value in once", "[mpi]") {
  const int count = GENERATE(0, 1, 2, 5003);
  const auto steps = tabulate(count, numbered_step);
  const Affine start{3, 4};
  CHECK(sd::reduce(split(steps), start, compose) ==
        std::accumulate(steps.begin(), steps.end(), start, compose_on_host));
  if (count == 0) {
    CHECK_REFUSED(invalid_argument, "reduce ... no elements", sd::reduce(split(steps), compose));
  } else {
    CHECK(sd::reduce(split(steps), compose) == std::accumulate(steps.begin(), steps.end(), unchanged, compose_on_host));
  }
}

TEST_CASE("reduce takes a large element, and an operator with captures", "[mpi]") {
  const int count = GENERATE(1, 100);
  const auto spans = split(tabulate(count, [](int i) { return Span{{i, 0}, {i, 1}}; }));
  const auto join = [gap = std::int64_t{0}](auto left, auto right) {
    return sd::make<Span>(left.first, right.last + gap);
  };
  CHECK(sd::reduce(spans, join) == Span{{0, 0}, {count - 1, 1}});
}

TEST_CASE("scans keep the order, fold the initial value in once, and work in place", "[mpi]") {
  const int count = GENERATE(0, 1, 2, 20'011);
  const auto steps = tabulate(count, numbered_step);
  const Affine start{3, 4};
  std::vector<Affine> expected(steps.size());
  auto stream = split(steps, 1);
  sd::mpi::Stream<Affine> out(everyone(), count);

  sd::inclusive_scan(out, stream, start, compose);
  std::inclusive_scan(steps.begin(), steps.end(), expected.begin(), compose_on_host, start);
  CHECK(has_part_of(out, expected));

  sd::exclusive_scan(stream, stream, start, compose);
  std::exclusive_scan(steps.begin(), steps.end(), expected.begin(), start, compose_on_host);
  CHECK(has_part_of(stream, expected));
}

TEST_CASE("a scan goes along the rows of a split stream, and not across them", "[mpi]") {
  sd::mpi::Stream<int, 2> table(everyone(), sd::Shape{7, 3});
  sd::inclusive_scan(table, sd::indices(table.shape(), 0), 100, std::plus<>{}, -1);
  CHECK_REFUSED(invalid_argument, "exclusive_scan: axis 0 ... is split",
                sd::exclusive_scan(table, table, 0, std::plus<>{}, 0));
  CHECK(has_part_of(table, tabulate(7, 3, [](int row, int column) { return 100 + row * (column + 1); })));
}

TEST_CASE("a scan fuses an expression that counts through the whole stream", "[mpi]") {
  sd::mpi::Stream<std::int64_t> out(everyone(), 70'001);
  sd::inclusive_scan(out, sd::iota(70'001), 0, std::plus<>{});
  CHECK(has_part_of(out, tabulate(70'001, [](std::int64_t i) { return i * (i + 1) / 2; })));
}

TEST_CASE("every rank refuses an operator that is not associative on some rank, or between the ranks", "[mpi]") {
  const auto count_positive = [](auto n, auto x) { return n + sd::select(x > 0, 1, 0); };
  const int count = GENERATE(2, 3, 5003);
  auto flags = split(tabulate(count, [&](int i) { return i >= count - 2 ? 1 : 0; }));
  CHECK_REFUSED(invalid_argument, "reduce ... not associative", sd::reduce(flags, 0, count_positive));
  CHECK_REFUSED(invalid_argument, "inclusive_scan ... not associative",
                (sd::inclusive_scan(flags, flags, 0, count_positive), sd::sum(flags)));
}
