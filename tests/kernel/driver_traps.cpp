// Arithmetic that drivers' optimisers have got wrong. glsl/conceal.hpp describes how.
#include <cstdint>
#include <streamdsl/streamdsl.hpp>
#include <vector>

#include "support/catch.hpp"

namespace sd = streamdsl;

TEST_CASE("the low word of a float that became 64 bits is not saturated") {
  const sd::Stream<float> large{0x1p32F, 0x1p32F + 512, 0x1p63F, 7};
  const auto low_word = sd::cast<std::uint32_t>(sd::cast<std::uint64_t>(large));
  CHECK(sd::eval(low_word).to_vector() == std::vector<std::uint32_t>{0, 512, 0, 7});
}

TEST_CASE("a negative byte is large when it is divided as unsigned") {
  const sd::Stream<int> words{0x1ff, 0x180, 0x17f};
  const sd::Stream<std::uint32_t> divisors{2, 3, 4};
  CHECK(sd::eval(sd::cast<std::int8_t>(words) / divisors).to_vector() ==
        std::vector<std::uint32_t>{0xffffffffU / 2, 0xffffff80U / 3, 31});
}

TEST_CASE("a widened byte keeps its count of bits") {
  const sd::Stream<std::uint8_t> bytes{255, 128, 1};
  CHECK(sd::eval(sd::popcount(sd::cast<std::uint64_t>(bytes))).to_vector() == std::vector<int>{8, 1, 1});
}

TEST_CASE("a value equals itself") {
  const auto differs = [](auto element, auto word) { return element + (word != word) + ((word > 0) ^ (word > 0)); };
  CHECK(sd::eval(sd::map(differs, sd::Stream<int>{1, 2}, 5)).to_vector() == std::vector<int>{1, 2});
}
