// Elements of up to four bytes with several fields, which the CPU moves whole.
#include <algorithm>

#include "support/checked.hpp"
#include "support/streams.hpp"

using namespace support;

namespace pixels {

struct Mixed {
  std::int16_t level;
  bool is_set;
  std::int8_t change;

  bool operator==(const Mixed&) const = default;
};

}  // namespace pixels

STREAMDSL_STRUCT(pixels::Mixed, level, is_set, change);

namespace {

using pixels::Mixed;

constexpr int lengths[] = {1, 7, 8, 9, 16, 17, 31, 32, 33, 64, 100};

template <class T, int N>
constexpr auto turn_and_add = sd::kernel([](sd::Instance it, sd::In<sd::Vec<T, N>> own,
                                            sd::Gather<sd::Vec<T, N>> others, sd::Out<sd::Vec<T, N>> result,
                                            sd::InOut<sd::Vec<T, N>> first_halved) {
  const auto next = others(it.index(0) + 1);
  for (int part = 0; part < N; ++part) {
    result[part] = sd::cast<T>(own[(part + 1) % N] / 2 + next[part] / 4);
  }
  first_halved[0] = sd::cast<T>(first_halved[0] / 2);
});

template <class T, int N>
void check_vectors(int length) {
  using Pixel = sd::Vec<T, N>;
  CAPTURE(sizeof(T), N, length);
  const std::vector<T> parts = random_numbers<T>(length * N, -128, 127, 1);
  const auto pixels_of = [&](const auto& part_of) {
    return tabulate(length, [&](int i) {
      Pixel pixel{};
      for (int part = 0; part < N; ++part) {
        pixel[part] = static_cast<T>(part_of(i, part));
      }
      return pixel;
    });
  };
  const auto given = [&](int i, int part) { return at(parts, std::min(i, length - 1) * N + part % N); };
  const sd::Stream<Pixel> source(pixels_of(given));
  sd::Stream<Pixel> halved(pixels_of(given));
  sd::Stream<Pixel> result(source.shape());
  const CheckedMode unchecked(false);
  turn_and_add<T, N>(source, source, result, halved);
  CHECK(holds(result, pixels_of([&](int i, int part) { return given(i, part + 1) / 2 + given(i + 1, part) / 4; })));
  CHECK(holds(halved, pixels_of([&](int i, int part) { return given(i, part) / (part == 0 ? 2 : 1); })));
}

constexpr auto apply_change = [](auto pixel) {
  pixel.level = sd::cast<std::int16_t>(pixel.level / 2 + pixel.change * pixel.is_set);
  pixel.is_set = pixel.change < 0;
  return pixel;
};

}  // namespace

TEST_CASE("each component of a small vector keeps its place and its sign") {
  NEEDS(std::int8_t, std::int16_t);
  for (const int length : lengths) {
    check_vectors<std::int8_t, 2>(length);
    check_vectors<std::uint8_t, 3>(length);
    check_vectors<std::int8_t, 4>(length);
    check_vectors<std::uint16_t, 2>(length);
    check_vectors<sd::half, 2>(length);
  }
}

TEST_CASE("so does each member of a small struct") {
  NEEDS(std::int8_t, std::int16_t);
  for (const int length : lengths) {
    const std::vector<std::int16_t> bits = random_bits<std::int16_t>(length, 1);
    const std::vector<Mixed> before = tabulate(length, [&](int i) {
      return Mixed{at(bits, i), i % 3 != 0, static_cast<std::int8_t>(at(bits, i) / 3)};
    });
    CHECK(gives(sd::map(apply_change, sd::Stream<Mixed>(before)),
                tabulate(length, [&](int i) { return apply_change(at(before, i)); })));
  }
}
