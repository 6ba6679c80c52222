// The operators and casts have one meaning on every backend.
#include <bit>
#include <clocale>
#include <cmath>
#include <locale>

#include "support/streams.hpp"

using namespace support;

namespace {

template <class X>
using Result = typename decltype(sd::eval(std::declval<X>()))::value_type;

template <class T>
std::vector<T> edge_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {Limits::min(), Limits::max(), Limits::min() + 1, Limits::max() / 2 + 1};
  for (const int small : {0, 1, -1, 2, 3, -3, 7, -7, 31, 32, 33, 63, 64, 65}) {
    values.push_back(static_cast<T>(small));
  }
  for (const T random : random_bits<T>(8, 1)) {
    values.push_back(random);
  }
  return values;
}

template <class T>
using Four = sd::Vec<T, 4>;

template <class T>
constexpr auto apply_operators = sd::kernel([](sd::In<T> a, sd::In<T> b, sd::Out<Four<T>> wrapped,
                                               sd::Out<Four<T>> divided, sd::Out<Four<T>> bits,
                                               sd::Out<sd::bool4> order) {
  wrapped = sd::make<Four<T>>(a + b, a - b, a * b, -a);
  divided = sd::make<Four<T>>(a / b, a % b, a << b, a >> b);
  bits = sd::make<Four<T>>(a & b, a | b, a ^ b, ~a);
  order = sd::make<sd::bool4>(a < b, a >= b, a == b || !a, a > b && b);
});

template <class T>
Four<T> wrap_on_host(T a, T b) {
  const auto x = static_cast<std::make_unsigned_t<T>>(a);
  const auto y = static_cast<std::make_unsigned_t<T>>(b);
  return {static_cast<T>(x + y), static_cast<T>(x - y), static_cast<T>(x * y), static_cast<T>(0 - x)};
}

template <class T>
Four<T> divide_on_host(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T quotient = b == 0 ? 0 : negates ? wrap_on_host(a, b).w : a / b;
  const T remainder = b == 0 ? a : negates ? 0 : a % b;
  const auto count = static_cast<unsigned>(b) % (8 * sizeof(T));
  return {quotient, remainder, static_cast<T>(a << count), static_cast<T>(a >> count)};
}

template <class To>
To saturate(double value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value)) {
    return 0;
  }
  if (value >= static_cast<double>(Limits::max())) {
    return Limits::max();
  }
  return value <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<To>(value);
}

constexpr auto truncate = [](auto x) {
  const auto widened = [&]<class To>(To /*type*/) { return sd::cast<std::int64_t>(sd::cast<To>(x)); };
  return std::array{sd::make<sd::long4>(widened(std::int8_t{}), widened(std::uint8_t{}), widened(std::int16_t{}),
                                        widened(std::uint16_t{})),
                    sd::make<sd::long4>(widened(std::int32_t{}), widened(std::uint32_t{}), widened(std::int64_t{}),
                                        widened(std::uint64_t{}))};
};

template <class T>
constexpr auto truncate_each = sd::kernel([](sd::In<T> x, sd::Out<sd::long4> small, sd::Out<sd::long4> large) {
  small = truncate(x)[0];
  large = truncate(x)[1];
});

// Sets a decimal comma for C++, and for C where the system has such a locale.
class DecimalComma {
 public:
  DecimalComma() : before_(std::locale::global(std::locale(std::locale::classic(), new Punctuation))) {
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8");
  }
  ~DecimalComma() { std::locale::global(before_); }

 private:
  struct Punctuation : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };

  std::locale before_;
};

template <class T>
constexpr T awkward[6] = {
    T{1} / 3, static_cast<T>(1e-10),        std::numeric_limits<T>::infinity(), std::numeric_limits<T>::quiet_NaN(),
    -T{0},    std::numeric_limits<T>::max()};

constexpr auto write_literals = sd::kernel(
    [](sd::Scatter<float> floats, sd::Scatter<double> doubles, sd::Out<int> word, sd::Out<std::int64_t> wide) {
      for (int i = 0; i < 6; ++i) {
        floats(i) = awkward<float>[i];
        doubles(i) = awkward<double>[i];
      }
      word = INT32_MIN;
      wide = INT64_MIN;
    });

template <class Bits, class T>
Verdict has_awkward_bits(const sd::Stream<T>& stream) {
  const std::vector<T> values = stream.to_vector();
  return same(tabulate(6, [&](int i) { return std::bit_cast<Bits>(at(values, i)); }),
              tabulate(6, [](int i) { return std::bit_cast<Bits>(awkward<T>[i]); }));
}

constexpr auto kahan_sum = sd::kernel([](sd::Instance it, sd::Gather<float> terms, sd::Out<float> result) {
  auto sum = it.var(0.f);
  auto lost = it.var(0.f);
  for (auto i : it.range(terms.extent(0))) {
    const auto term = terms(i) - lost;
    const auto next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  result = sum;
});

}  // namespace

TEST_CASE("types promote as in C++, except that a host scalar takes a floating operand's type") {
  const sd::Stream<float> floats{1, 3};
  const sd::Stream<int> ints{1, -3};
  const sd::Stream<std::uint8_t> bytes{200, 100};
  const sd::Stream<sd::uchar2> pairs;
  static_assert(std::is_same_v<Result<decltype(floats * 0.5)>, float>);
  static_assert(std::is_same_v<Result<decltype(floats * ints)>, float>);
  static_assert(std::is_same_v<Result<decltype(floats * sd::cast<double>(ints))>, double>);
  static_assert(std::is_same_v<Result<decltype(sd::cast<double>(ints) * 2.f)>, double>);
  static_assert(std::is_same_v<Result<decltype(ints + 1U)>, unsigned>);
  static_assert(std::is_same_v<Result<decltype(ints << 1L)>, int>);
  static_assert(std::is_same_v<Result<decltype(ints < floats)>, bool>);
  static_assert(std::is_same_v<Result<decltype(pairs + pairs * 2)>, sd::uchar2>);
  CHECK(gives(floats * 0.1, {0.1f, 3 * 0.1f}));
  if (offers<bool>()) {
    CHECK(gives(floats == 1 + 1e-12, {true, false}));
  }
  if (offers<double>()) {
    CHECK(gives(ints * 0.1, {0.1, -3 * 0.1}));
  }
  if (offers<std::uint8_t>()) {
    CHECK(gives(bytes + bytes - (ints > 0) + -bytes / 3, {333, 167}));
  }
  CHECK(gives(sd::select(ints > 0, 0.1, -2) * floats, {0.1f, -6}));
  NEEDS(double);
  const sd::Stream<double> widened = ints;
  CHECK(holds(widened, {1, -3}));
}

TEST_CASE("division truncates towards zero") {
  const sd::Stream<int> a{-1, -7, 7, -7};
  const sd::Stream<int> b{2, 3, -3, -3};
  CHECK(gives(a / b, {0, -2, -2, 2}));
  CHECK(gives(a % b, {-1, -1, 1, -1}));
  const auto by_literals = [](auto x) { return sd::make<sd::int4>(x / 0, x % 0, x % -3, x << 33); };
  CHECK(gives(sd::map(by_literals, a.domain(1, 3)), {{0, -7, -1, -14}, {0, 7, 1, 14}}));
}

TEMPLATE_TEST_CASE("division is exact at a large multiple, and just short of it", "", std::int32_t, std::uint32_t) {
  using T = TestType;
  constexpr int count = 4096;
  const std::vector<T> bits = random_bits<T>(count, 1);
  const std::vector<T> divisors = tabulate(count, [&](int i) -> T { return (at(bits, i) >> i % 31) | 1; });
  const std::vector<T> dividends = tabulate(count, [&](int i) -> T {
    return std::numeric_limits<T>::max() / at(divisors, i) * at(divisors, i) - static_cast<T>(i % 2);
  });
  CHECK(gives(sd::Stream<T>(dividends) / sd::Stream<T>(divisors),
              tabulate(count, [&](int i) -> T { return at(dividends, i) / at(divisors, i); })));
}

TEMPLATE_TEST_CASE("integer operators are defined for every pair of values", "", std::int32_t, std::uint32_t,
                   std::int64_t, std::uint64_t) {
  NEEDS(bool);
  using T = TestType;
  const std::vector<T> values = edge_values<T>();
  const int count = static_cast<int>(values.size());
  const auto on_pairs = [&](auto f) {
    return tabulate(count, count, [&](int i, int j) { return f(at(values, i), at(values, j)); });
  };
  sd::Stream<Four<T>> wrapped(count * count);
  sd::Stream<Four<T>> divided(count * count);
  sd::Stream<Four<T>> bits(count * count);
  sd::Stream<sd::bool4> order(count * count);
  apply_operators<T>(sd::Stream<T>(on_pairs([](T a, T) { return a; })),
                     sd::Stream<T>(on_pairs([](T, T b) { return b; })), wrapped, divided, bits, order);
  const auto expected_bits = on_pairs([](T a, T b) { return Four<T>{a & b, a | b, a ^ b, ~a}; });
  const auto expected_order = on_pairs([](T a, T b) { return sd::bool4{a < b, a >= b, a == b || !a, a > b && b}; });
  CHECK(holds(wrapped, on_pairs(wrap_on_host<T>)));
  CHECK(holds(divided, on_pairs(divide_on_host<T>)));
  CHECK(holds(bits, expected_bits));
  CHECK(holds(order, expected_order));
}

TEMPLATE_TEST_CASE("float to integer saturates, and NaN gives zero", "", float, double) {
  NEEDS(TestType);
  using T = TestType;
  std::vector<T> values = {0, T{3} / 4, std::numeric_limits<T>::infinity(), std::numeric_limits<T>::quiet_NaN()};
  for (const int power : {7, 8, 15, 16, 31, 32, 63, 64, 100}) {
    values.push_back(std::ldexp(T{1}, power));
    values.push_back(std::nextafter(values.back(), T{0}));
  }
  values = tabulate(2 * values.size(), [&](int i) { return i % 2 == 0 ? at(values, i / 2) : -at(values, i / 2); });
  sd::Stream<sd::long4> small(values.size());
  sd::Stream<sd::long4> large(values.size());
  truncate_each<T>(sd::Stream<T>(values), small, large);
  const auto expected_small = tabulate(values.size(), [&](int i) {
    const double x = at(values, i);
    return sd::long4{saturate<std::int8_t>(x), saturate<std::uint8_t>(x), saturate<std::int16_t>(x),
                     saturate<std::uint16_t>(x)};
  });
  const auto expected_large = tabulate(values.size(), [&](int i) {
    const double x = at(values, i);
    return sd::long4{saturate<std::int32_t>(x), saturate<std::uint32_t>(x), saturate<std::int64_t>(x),
                     static_cast<std::int64_t>(saturate<std::uint64_t>(x))};
  });
  CHECK(holds(small, expected_small));
  CHECK(holds(large, expected_large));
}

TEST_CASE("comparisons with NaN are false, except for !=") {
  NEEDS(bool);
  const sd::Stream<float> x{NAN, 1, -0.f};
  const auto compare = [](auto a, auto b) { return sd::make<sd::bool4>(a <= b, a == b, a != b, !(a > b)); };
  CHECK(gives(sd::map(compare, x, 0.f),
              {{false, false, true, true}, {false, false, true, false}, {true, true, false, true}}));
  CHECK(gives(sd::cast<bool>(x), {true, true, false}));
}

TEST_CASE("literals are bit-exact under a locale with a decimal comma") {
  NEEDS(double);
  const DecimalComma comma;
  sd::Stream<float> floats(6);
  sd::Stream<double> doubles(6);
  sd::Stream<int> word(1);
  sd::Stream<std::int64_t> wide(1);
  write_literals(floats, doubles, word, wide);
  CHECK(has_awkward_bits<std::uint32_t>(floats));
  CHECK(has_awkward_bits<std::uint64_t>(doubles));
  CHECK(holds(word, {INT32_MIN}));
  CHECK(holds(wide, {INT64_MIN}));
}

TEST_CASE("nothing is reordered, so Kahan summation works") {
  std::vector<float> terms(1001, 1.f);
  terms[0] = 0x1p25f;
  sd::Stream<float> result(1);
  kahan_sum(sd::Stream<float>(terms), result);
  CHECK(holds(result, {0x1p25f + 1000}));
}
