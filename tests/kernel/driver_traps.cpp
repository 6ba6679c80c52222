// Code that drivers' optimisers have got wrong. runtime/glsl/conceal.hpp describes how.
#include <array>
#include <cstdint>
#include <limits>
#include <streamdsl/streamdsl.hpp>
#include <vector>

#include "support/catch.hpp"
#include "support/features.hpp"

namespace sd = streamdsl;

TEST_CASE("the low word of a float that became 64 bits is not saturated") {
  const sd::Stream<float> large{0x1p32F, 0x1p32F + 512, 0x1p63F, 7};
  const auto low_word = sd::cast<std::uint32_t>(sd::cast<std::uint64_t>(large));
  CHECK(sd::eval(low_word).to_vector() == std::vector<std::uint32_t>{0, 512, 0, 7});
}

TEST_CASE("a negative byte is large when it is divided as unsigned") {
  const sd::Stream<int> words{0x1ff, 0x180, 0x17f};
  const sd::Stream<std::uint32_t> divisors{2, 3, 4};
  CHECK(sd::eval(sd::cast<std::uint32_t>(sd::cast<std::int8_t>(words)) / divisors).to_vector() ==
        std::vector<std::uint32_t>{0xffffffffU / 2, 0xffffff80U / 3, 31});
}

TEST_CASE("a widened byte keeps its count of bits") {
  NEEDS(std::uint8_t);
  const sd::Stream<std::uint8_t> bytes{255, 128, 1};
  CHECK(sd::eval(sd::popcount(sd::cast<std::uint64_t>(bytes))).to_vector() == std::vector<int>{8, 1, 1});
}

TEST_CASE("a value equals itself") {
  const auto differs = [](auto element, auto word) { return element + (word != word) + ((word > 0) ^ (word > 0)); };
  CHECK(sd::eval(sd::map(differs, sd::Stream<int>{1, 2}, 5)).to_vector() == std::vector<int>{1, 2});
}

TEST_CASE("a 64-bit value that fits an int keeps its sign when it is scaled by 2^31") {
  constexpr auto scale = sd::kernel(
      [](sd::Instance it, sd::In<int> narrow, sd::In<std::int64_t> wide, sd::Scatter<std::int64_t, 2> results) {
        constexpr std::int64_t factor = std::int64_t{1} << 31;
        const auto count = it.var(std::int64_t{31});
        const auto multiplier = it.var(factor);
        const sd::Value<std::int64_t> sources[] = {sd::cast<std::int64_t>(narrow), sd::cast<std::int64_t>(it.extent(0)),
                                                   wide >> 32, wide << 32 >> 32, wide & 0xff};
        for (int row = 0; row < 5; ++row) {
          results(row, 0) = sources[row] << 31;
          results(row, 1) = sources[row] << count;
          results(row, 2) = sources[row] * factor;
          results(row, 3) = multiplier * sources[row];
          results(row, 4) = (sources[row] << 30) * 2;
          results(row, 5) = sources[row] << 32 >> 1;
        }
      });
  sd::Stream<std::int64_t, 2> results(sd::Shape{5, 6});
  scale(sd::Stream<int>{-98}, sd::Stream<std::int64_t>{0x7'ffff'fffd}, results);
  std::vector<std::int64_t> expected;
  for (const std::int64_t source : {-98, 1, 7, -3, 0xfd}) {
    expected.insert(expected.end(), 6, source * 0x8000'0000);
  }
  CHECK(results.to_vector() == expected);
}

TEMPLATE_TEST_CASE("the lowest integer stays negative, however its absolute value is spelled", "", int, std::int64_t) {
  using T = TestType;
  constexpr int spellings = 10;
  constexpr auto use = sd::kernel([](sd::Instance it, sd::In<T> x, sd::Scatter<std::int64_t, 2> results) {
    const auto mask = x >> (8 * sizeof(T) - 1);
    auto branched = it.var(x);
    sd::if_(x < 0, [&] { branched = -x; });
    const sd::Value<T> sizes[spellings] = {
        sd::abs(x),         sd::select(x < 0, -x, x), sd::select(x > 0, x, 0 - x), sd::max(x, -x), sd::max(x, x * -1),
        sd::max(x, x / -1), sd::max(x, ~x + 1),       (x ^ mask) - mask,           branched,       -x};
    for (int row = 0; row < spellings; ++row) {
      results(row, 0) = sizes[row] < 0;
      results(row, 1) = sizes[row];
      results(row, 2) = sizes[row] / 4;
      results(row, 3) = sizes[row] >> 3;
      results(row, 4) = sd::max(sizes[row], 0);
      results(row, 5) = sd::cast<std::int64_t>(sd::cast<float>(sizes[row]));
    }
  });
  constexpr T lowest = std::numeric_limits<T>::min();
  sd::Stream<std::int64_t, 2> results(sd::Shape{spellings, 6});
  use(sd::Stream<T>{lowest}, results);
  for (int row = 0; row < spellings; ++row) {
    CAPTURE(row);
    CHECK(results.row(row).to_vector() == std::vector<std::int64_t>{1, lowest, lowest / 4, lowest / 8, 0, lowest});
  }
}

TEST_CASE("an instance that leaves a loop early keeps what its last trip loaded and computed") {
  constexpr auto walk =
      sd::kernel([](sd::Instance it, sd::In<int> trips, sd::Gather<int> table, sd::Out<std::array<int, 2>> results) {
        for (const bool breaks : {false, true}) {
          auto left = it.var(trips), total = it.var(trips);
          auto loaded = it.var(0), square = it.var(0);
          auto goes_on = it.var(true);
          sd::while_([&] { return goes_on; },
                     [&] {
                       loaded = table(left);
                       square = total * total;
                       total = square + 1;
                       left -= 1;
                       if (breaks) {
                         sd::if_(left == 0, [&] { it.break_(); });
                       } else {
                         goes_on = left > 0;
                       }
                     });
          results[breaks ? 1 : 0] = loaded + square + total;
        }
      });
  sd::Stream<std::array<int, 2>> results(3);
  walk(sd::Stream<int>{1, 3, 2}, sd::Stream<int>{0, 100'000, 7, 7}, results);
  CHECK(results.to_vector() ==
        std::vector<std::array<int, 2>>{{100'003, 100'003}, {120'403, 120'403}, {100'051, 100'051}});
}

TEST_CASE("a branch that finds a concealed value to be zero sets no trap for the code inside it") {
  constexpr auto use =
      sd::kernel([](sd::In<int> zero, sd::In<int> word, sd::In<float> large, sd::Scatter<std::int64_t, 2> results) {
        const sd::Value<bool> tests[] = {sd::cast<int>(sd::cast<std::uint8_t>(zero)) == 0, -zero == 0,
                                         zero == word - word, sd::cast<int>(zero > 0) == 0, ~zero == -1};
        for (int row = 0; row < 5; ++row) {
          sd::if_(tests[row], [&] {
            const auto size = sd::abs(word & std::numeric_limits<int>::min());
            results(row, 0) = size < 0;
            results(row, 1) = size / 4;
            results(row, 2) = sd::abs(word << 24) >> 3;
            results(row, 3) = sd::cast<std::uint32_t>(sd::cast<std::int8_t>(word)) / sd::cast<std::uint32_t>(zero + 3);
            results(row, 4) = sd::popcount(sd::cast<std::uint64_t>(sd::cast<std::uint8_t>(word)));
            results(row, 5) = sd::cast<std::uint32_t>(sd::cast<std::uint64_t>(large));
            results(row, 6) = (word != word) + ((word > 0) ^ (word > 0));
            results(row, 7) = sd::abs(zero + (word << 24)) < 0;
          });
        }
      });
  constexpr int lowest = std::numeric_limits<int>::min();
  sd::Stream<std::int64_t, 2> results(sd::Shape{5, 8});
  use(sd::Stream<int>{0}, sd::Stream<int>{-128}, sd::Stream<float>{0x1p32F + 512}, results);
  for (int row = 0; row < 5; ++row) {
    CAPTURE(row);
    CHECK(results.row(row).to_vector() ==
          std::vector<std::int64_t>{1, lowest / 4, lowest / 8, 0xffffff80U / 3, 1, 512, 0, 1});
  }
}
