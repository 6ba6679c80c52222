// Accesses and loops for which the CPU backend has a quicker form, at each length around a few vectors.
#include <algorithm>

#include "support/checked.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

template <class T, int Spacing>
constexpr auto shift_spaced = sd::kernel([](sd::Instance it, sd::Uniform<int> first, sd::Gather<T> from,
                                            sd::Scatter<T> to) {
  const auto place = Spacing * it.index(0) + first;
  sd::if_(it.index(0) != 40, [&] { to(place) = from(place + 1); });
});

template <class T, int Spacing>
void check_spacing() {
  NEEDS(T);
  constexpr int length = 64 * Spacing;
  const std::vector<T> values = random_numbers<T>(2 * length, -100, 100, 1);
  const sd::Stream<T> source(values);
  for (const int gap : {1, 2}) {
    for (int first = -Spacing; first <= 2 * Spacing; ++first) {
      CAPTURE(Spacing, gap, first);
      const CheckedMode unchecked(false);
      sd::Stream<T> target(2 * length);
      shift_spaced<T, Spacing>.over(64)(first, source.strided(0, gap).domain(0, length),
                                        target.strided(0, gap).domain(0, length));
      std::vector<T> expected(values.size());
      for (int i = 0; i < 64; ++i) {
        if (const int place = Spacing * i + first; i != 40 && place >= 0 && place < length) {
          at(expected, gap * place) = at(values, gap * std::min(place + 1, length - 1));
        }
      }
      CHECK(holds(target, expected));
    }
  }
}

// It has enough accesses for the CPU to run the interior of each row without checks.
template <int Spacing>
constexpr auto mix_rows = sd::kernel([](sd::Instance it, sd::Uniform<int> first, sd::Gather<int, 2> from,
                                        sd::Scatter<int, 2> old, sd::Scatter<int, 2> to) {
  const auto row = it.index(0);
  const auto column = Spacing * it.index(1) + first;
  const auto sum =
      from(row - 1, column + 3) + 2 * from.wrapped(row + 1, it.index(1) - 2) + 3 * old(row - 1, column - 1);
  sd::if_(it.index(1) != 50, [&] { to(row, column + 1) = sum + from.mirrored(row, it.index(1) + first); });
});

template <int Spacing>
void check_interior(int width, int first, int gap) {
  CAPTURE(Spacing, width, first, gap);
  constexpr int rows = 3;
  constexpr int instances = 83;
  const std::vector<int> values = random_numbers(rows * width * gap, -100, 100, 1);
  const auto value = [&](int row, int column) { return at(values, (row * width + column) * gap); };
  const auto is_inside = [&](int row, int column) { return row >= 0 && row < rows && column >= 0 && column < width; };
  const auto modulo = [](int index, int period) { return (index % period + period) % period; };
  std::vector<int> expected(static_cast<std::size_t>(rows * width));
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < instances; ++i) {
      const int column = Spacing * i + first;
      const int folded = modulo(i + first, 2 * width);
      if (i != 50 && is_inside(row, column + 1)) {
        at(expected, row * width + column + 1) = value(std::max(row - 1, 0), std::clamp(column + 3, 0, width - 1)) +
                                                 2 * value((row + 1) % rows, modulo(i - 2, width)) +
                                                 (is_inside(row - 1, column - 1) ? 3 * value(row - 1, column - 1) : 0) +
                                                 value(row, std::min(folded, 2 * width - 1 - folded));
      }
    }
  }
  const CheckedMode unchecked(false);
  const sd::Stream<int, 2> from(sd::Shape{rows, width * gap}, values);
  sd::Stream<int, 2> old = from.strided(1, gap);
  sd::Stream<int, 2> to(sd::Shape{rows, width});
  mix_rows<Spacing>.over({rows + 1, instances})(first, from.strided(1, gap), old, to);
  CHECK(holds(to, expected));
}

constexpr auto count_collatz_steps = sd::kernel([](sd::Instance it, sd::In<int> start, sd::Out<int> odd_steps) {
  auto number = it.var(start + it.index(0));
  auto count = it.var(0);
  sd::while_([&] { return number > 1; },
             [&] {
               sd::if_((number & 1) == 0, [&] {
                 number >>= 1;
                 it.continue_();
               });
               number = 3 * number + 1;
               sd::if_(number > 2000, [&] { it.break_(); });
               ++count;
             });
  odd_steps = 10000 * count + number;
});

}  // namespace

TEST_CASE("indices a few apart load and store their own elements, up to each edge") {
  check_spacing<float, 2>();
  check_spacing<double, 2>();
  check_spacing<std::int8_t, 2>();
  check_spacing<int, 3>();
}

TEST_CASE("a stencil is right on both sides of where it first reaches an edge") {
  for (int first = -18; first <= 18; ++first) {
    for (const int width : {5, 48, 67, 240}) {
      check_interior<1>(width, first, 1);
      check_interior<2>(width, first, 1);
      check_interior<3>(width, first, 1);
    }
    check_interior<1>(67, first, 2);
  }
}

TEST_CASE("a short loop of uneven trips is right for any number of instances") {
  const std::vector<int> starts = random_numbers(70, -20, 100, 1);
  const std::vector<int> expected = tabulate(70, [&](int i) {
    int number = at(starts, i) + i;
    int count = 0;
    while (number > 1) {
      const bool is_odd = number % 2 == 1;
      number = is_odd ? 3 * number + 1 : number / 2;
      if (number > 2000) {
        break;
      }
      count += is_odd ? 1 : 0;
    }
    return 10000 * count + number;
  });
  const sd::Stream<int> stream(starts);
  for (int count = 1; count <= 70; ++count) {
    sd::Stream<int> results(70);
    count_collatz_steps(stream.domain(0, count), results.domain(0, count));
    CHECK(holds(results, tabulate(70, [&](int i) { return i < count ? at(expected, i) : 0; })));
  }
}

TEMPLATE_TEST_CASE("every value of a small integer widens and narrows", "", std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t) {
  NEEDS(TestType);
  const sd::Stream<TestType> narrow = sd::cast<TestType>(sd::iota(65'536) * 251 >> 3);
  const auto expected_at = [](int i) { return static_cast<TestType>(i * 251 >> 3); };
  CHECK(holds(narrow, tabulate(65'536, expected_at)));
  CHECK(gives(narrow / 3, tabulate(65'536, [&](int i) { return expected_at(i) / 3; })));
}
