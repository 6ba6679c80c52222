// Kernels on 8- and 16-bit integers, which the CPU runs in lanes of that size wherever that gives the same result.
#ifndef SMALL_INTEGERS_FIRST_SEED
#define SMALL_INTEGERS_FIRST_SEED 0
#endif
#ifndef SMALL_INTEGERS_KERNELS
#define SMALL_INTEGERS_KERNELS 24
#endif

#include <algorithm>

#include "differential/random.hpp"
#include "support/checked.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

template <std::uint64_t Number>
using SmallType =
    std::tuple_element_t<Number % 6,
                         std::tuple<std::uint8_t, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, bool>>;

constexpr std::uint64_t draw(std::uint64_t seed, std::uint64_t number) {
  return differential::Random(seed * 8 + number).bits();
}

// A random formula, of host values or of device values. No int in it overflows.
template <std::uint64_t Seed, int Depth>
constexpr auto random_formula(const auto& a, const auto& b, const auto& given) {
  constexpr int literal = std::array{1, 2, 3, 7, 100, 128, 255, 256, 32767, 40000}[draw(Seed, 1) % 10];
  constexpr int places = static_cast<int>(draw(Seed, 2) % 18);
  constexpr std::uint64_t choice = draw(Seed, 0) % (Depth == 0 ? 6 : 18);
  if constexpr (Depth == 0) {
    const auto leaves = std::tuple{a + 0, b + 0, a + 0, b + 0, given + 0, literal};
    return std::get<choice>(leaves);
  } else {
    using Small = SmallType<draw(Seed, 3)>;
    const auto x = random_formula<draw(Seed, 4), Depth - 1>(a, b, given);
    const auto y = random_formula<draw(Seed, 5), static_cast<int>(draw(Seed, 6) % Depth)>(a, b, given);
    // clang-format off
    return std::get<choice>(std::tuple{
        [&] { return x + y; },
        [&] { return x - y; },
        [&] { return sd::cast<Small>(x) * sd::cast<std::int8_t>(y); },
        [&] { return -x + literal; },
        [&] { return (x & literal) ^ y; },
        [&] { return x | (~y & literal); },
        [&] { return sd::min(x, y); },
        [&] { return sd::max(x, literal); },
        [&] { return sd::abs(x - y); },
        [&] { return x / literal; },
        [&] { return x % literal; },
        [&] { return x >> places; },
        [&] { return x >> (given & 31); },
        [&] { return sd::cast<Small>(x << (given & 31)) + 0; },
        [&] { return sd::select(x < y, x, y + 1); },
        [&] { return (x <= literal && x != y) + 0; },
        [&] { return sd::cast<Small>(x) + 0; },
        [&] { return sd::cast<int>(sd::cast<unsigned>(x) >> (places + 8) & 0xffffU); }})();
    // clang-format on
  }
}

template <class T>
std::vector<T> edges_and_random_bits(std::integral auto count, unsigned seed) {
  using Limits = std::numeric_limits<T>;
  const std::vector<int> choices = random_numbers(count, 0, 9, seed);
  const std::vector<T> bits = random_bits<T>(count, seed);
  const std::array<T, 4> edges{Limits::min(), Limits::max(), 0, static_cast<T>(-1)};
  return tabulate(count, [&](int i) -> T { return at(choices, i) < 4 ? at(edges, at(choices, i)) : at(bits, i); });
}

template <std::uint64_t Seed>
void check_formula() {
  using A = SmallType<draw(Seed, 7) % 5>;
  using B = SmallType<draw(Seed, 7) / 5>;
  using Result = SmallType<draw(Seed, 7) / 30>;
  constexpr auto kernel = sd::kernel([](sd::In<A> a, sd::In<B> b, sd::Uniform<int> given, sd::Out<Result> result) {
    result = sd::cast<Result>(random_formula<Seed, 1 + Seed % 3>(a, b, given));
  });
  constexpr std::size_t count = 1003;
  const std::vector<A> a = edges_and_random_bits<A>(count, 1);
  const std::vector<B> b = edges_and_random_bits<B>(count, 2);
  sd::Stream<Result> result(count);
  for (const int given : {0, 1, 7, 8, 15, 16, 255, 256, -1, 70000}) {
    CAPTURE(Seed, given);
    kernel(sd::Stream<A>(a), sd::Stream<B>(b), given, result);
    CHECK(holds(result, tabulate(count, [&](int i) {
                  return static_cast<Result>(random_formula<Seed, 1 + Seed % 3>(at(a, i), at(b, i), given));
                })));
  }
}

template <class T>
constexpr auto sharpen = sd::kernel([](sd::Instance it, sd::Gather<T, 2> image, sd::InOut<T> result) {
  const auto at = [&](int down, int right) { return image(it.index(0) + down, it.index(1) + right); };
  result = sd::cast<T>(result + sd::cast<T>(3 * at(0, 0) - at(-1, -2) - at(1, 1)) / 3);
});

template <class T>
void check_stencil(int columns, int gap) {
  CAPTURE(columns, gap);
  constexpr int rows = 3;
  const std::vector<T> image = edges_and_random_bits<T>(rows * columns * gap, 1);
  const std::vector<T> before = random_bits<T>(rows * columns, 2);
  const sd::Stream<T, 2> source(sd::Shape{rows, columns * gap}, image);
  sd::Stream<T, 2> result(sd::Shape{rows, columns}, before);
  const CheckedMode unchecked(false);
  sharpen<T>(source.strided(1, gap), result);
  const auto pixel = [&](int row, int column) {
    return at(image, (std::clamp(row, 0, rows - 1) * columns + std::clamp(column, 0, columns - 1)) * gap);
  };
  CHECK(holds(result, tabulate(rows, columns, [&](int y, int x) {
                const auto sum = static_cast<T>(3 * pixel(y, x) - pixel(y - 1, x - 2) - pixel(y + 1, x + 1));
                return static_cast<T>(at(before, y * columns + x) + sum / 3);
              })));
}

template <const sd::detail::ir::Program* Code>
constexpr std::uint32_t lane_bytes_of = [] {
  using Plan = sd::detail::cpu::Plan<Code, 1>;
  return sd::detail::cpu::is_slim<Plan>() ? sd::detail::cpu::slim_plan<Plan>.lane_bytes : 4;
}();

template <class T, class Formula>
constexpr std::uint32_t lane_bytes(Formula /*formula*/) {
  using Lambda = decltype([](sd::In<T> a, sd::In<T> b, sd::Uniform<int> given, sd::Out<T> result) {
    result = sd::cast<T>(Formula{}(a, b, given));
  });
  return lane_bytes_of<&sd::detail::ir::program_of<sd::detail::DirectTracer<Lambda>>>;
}

}  // namespace

TEST_CASE("random formulas of small integers give what C++ gives") {
  NEEDS(std::int8_t, std::int16_t);
  []<std::uint64_t... Offset>(std::integer_sequence<std::uint64_t, Offset...>) {
    (check_formula<SMALL_INTEGERS_FIRST_SEED + Offset>(), ...);
  }
  (std::make_integer_sequence<std::uint64_t, SMALL_INTEGERS_KERNELS>{});
}

TEST_CASE("a stencil on small integers is right up to each edge, in rows of any length") {
  NEEDS(std::int8_t, std::int16_t);
  for (const int columns : {1, 15, 16, 17, 18, 19, 33, 34, 35, 64, 65, 66, 67, 97, 129, 130, 131, 200}) {
    check_stencil<std::uint8_t>(columns, 1);
    check_stencil<std::int16_t>(columns, 1);
    check_stencil<std::uint16_t>(columns, 1 + columns % 2);
  }
}

TEST_CASE("a sum of small integers is divided exactly, at each of its values") {
  NEEDS(std::int16_t);
  constexpr auto quotients = [](auto high, auto low) {
    const auto sum = 15 * high + low % 15;
    return sd::make<sd::int4>(sum / 3, sum / 25, sum / 65521, (sum - 7) / 9);
  };
  constexpr int count = 15 << 16;
  const std::vector<std::uint16_t> high = tabulate(count, [](int i) { return static_cast<std::uint16_t>(i / 15); });
  const std::vector<std::uint16_t> low = tabulate(count, [](int i) { return static_cast<std::uint16_t>(i % 15); });
  CHECK(gives(sd::map(quotients, sd::Stream<std::uint16_t>(high), sd::Stream<std::uint16_t>(low)),
              tabulate(count, [](int i) {
                return sd::int4{i / 3, i / 25, i / 65521, (i - 7) / 9};
              })));
}

TEST_CASE("the CPU takes the narrowest lanes that hold what a formula needs") {
  constexpr auto triad = [](auto a, auto b, auto given) { return a + given * b; };
  constexpr auto threshold = [](auto a, auto /*b*/, auto given) { return a > given; };
  constexpr auto mean = [](auto a, auto b, auto /*given*/) { return (a + b + 1) / 2; };
  CHECK(lane_bytes<std::uint8_t>(triad) == 1);
  CHECK(lane_bytes<std::uint8_t>(threshold) == 1);
  CHECK(lane_bytes<std::uint8_t>(mean) == 2);
  CHECK(lane_bytes<std::uint16_t>(triad) == 2);
  CHECK(lane_bytes<std::uint16_t>(mean) == 4);
}
