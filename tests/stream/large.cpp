// Streams past 4 GiB and past 2^31 elements. They need 17 GiB on the device, so they run only when asked for by tag.
#include "support/streams.hpp"

using namespace support;

namespace {

// It changes if a position wraps at 2^31 or 2^32.
constexpr auto pattern = [](auto row, auto column) { return sd::cast<std::uint8_t>(row * 7 + column + column / 251); };

constexpr auto write_pattern =
    sd::kernel([](sd::Instance it, sd::Out<std::uint8_t> out) { out = pattern(it.index(0), it.index(1)); });

constexpr auto find_mistakes = sd::kernel(
    [](sd::Instance it, sd::Gather<std::uint8_t, 2> bytes, sd::Uniform<int> added, sd::Scatter<int> mistakes) {
      const auto row = bytes.extent(0) - 1 - it.index(0);
      const auto expected = sd::cast<std::uint8_t>(pattern(row, it.index(1)) + added);
      sd::if_(bytes(row, it.index(1)) != expected, [&] { sd::atomic_or(mistakes(0), 1); });
    });

constexpr auto mark_far_end = sd::kernel([](sd::Instance it, sd::Scatter<int> numbers) {
  const auto position = numbers.extent(0) - 1 - it.index(0);
  numbers(position) = -it.index(0);
  sd::atomic_add(numbers(position), 5);
});

bool has_pattern(const sd::Stream<std::uint8_t, 2>& bytes, int added) {
  sd::Stream<int> mistakes(1);
  find_mistakes.over(bytes.shape())(bytes, added, mistakes);
  return mistakes.to_vector()[0] == 0;
}

}  // namespace

TEST_CASE("a stream holds more than 2^32 elements", "[.large]") {
  constexpr int rows = 70'001;
  constexpr int columns = 65'539;
  constexpr std::int64_t size = std::int64_t{rows} * columns;
  sd::Stream<std::uint8_t, 2> bytes(sd::Shape{rows, columns});
  CHECK(bytes.size() == size);
  CHECK(sd::count(bytes) == 0);
  bytes += 3;
  CHECK(sd::count(bytes) == size);
  CHECK(sd::sum(bytes) == 3 * size);
  CHECK_REFUSED(invalid_argument, "flat ... 4587795539 elements ... reshaped", bytes.flat());

  write_pattern(bytes);
  CHECK(has_pattern(bytes, 0));
  for (const int row : {0, 32'766, 32'767, 65'533, 65'534, rows - 1}) {
    CHECK(holds(bytes.row(row), tabulate(columns, [&](int column) { return pattern(row, column); })));
  }
  CHECK(holds(bytes.slice(1, columns - 1), tabulate(rows, [&](int row) { return pattern(row, columns - 1); })));

  const sd::Stream<std::uint8_t, 2> copy = bytes;
  bytes.domain({0, 0}, {rows, 5}) += 3;
  bytes.domain({0, 5}, {rows, columns}) += 3;
  CHECK(has_pattern(copy, 0));
  CHECK(has_pattern(bytes, 3));
}

TEST_CASE("the longest axis works with elements that take 8 GiB", "[.large]") {
  constexpr int count = INT32_MAX;
  sd::Stream<int> numbers = sd::iota<int>(count);
  CHECK(sd::sum(numbers) == std::int64_t{count} * (count - 1) / 2);
  for (const int first : {0, (1 << 29) - 50, (1 << 30) - 50, count - 100}) {
    CHECK(holds(numbers.domain(first, first + 100), counting(100, first)));
  }

  const sd::Stream<int> copy = numbers;
  CHECK(sd::count(sd::gather(copy, count - 1 - numbers) + numbers != count - 1) == 0);

  mark_far_end.over(sd::Shape{3})(numbers);
  numbers.domain(count - 5, count - 3).upload({8, 9});
  CHECK(holds(numbers.domain(count - 6, count), {count - 6, 8, 9, 3, 4, 5}));
}

TEST_CASE("words past 2^31 in number are copied whole", "[.large]") {
  sd::Stream<int, 2> numbers(sd::Shape{3, 720'000'000});
  numbers.row(2) = sd::iota<int>(720'000'000);
  const sd::Stream<int, 2> copy = numbers;
  CHECK(sd::sum(copy.row(2)) == std::int64_t{720'000'000} * 719'999'999 / 2);
}
