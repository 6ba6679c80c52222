// sd::grad, the rule of each maths function, kinks, and rules of the user's own.
#include <complex>
#include <limits>

#include <streamdsl/autodiff.hpp>

#include "support/differences.hpp"
#include "support/features.hpp"
#include "support/structs.hpp"

using namespace support;

namespace {

using Complex = std::complex<double>;

// The same function runs on the host for the differences.
template <class F>
Verdict slopes_agree(F f, const std::vector<double>& points) {
  const std::vector<double> found = sd::eval(sd::grad(f)(Doubles(points))).to_vector();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (Verdict verdict = is_near(found[i], (f(points[i] + 1e-6) - f(points[i] - 1e-6)) / 2e-6); !verdict) {
      return {"at" + describe(points[i]) + ":" + verdict.problem};
    }
  }
  return {};
}

}  // namespace

// Each term has a weight of its own, so that no two mistakes cancel.
TEST_CASE("Every maths function has its derivative", "[autodiff]") {
  NEEDS(double);
  const std::vector<double> inside{-0.9, -0.3, 0, 0.21, 0.8};
  const std::vector<double> positive{0.07, 0.6, 1.3, 4.5, 11.2};
  CHECK(slopes_agree(
      [](auto x) {
        return sd::exp(x) + 2 * sd::exp2(x) + 3 * sd::expm1(x) + 5 * sd::log1p(x) + 7 * sd::erf(x) + 11 * sd::erfc(x);
      },
      inside));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::sin(x) + 2 * sd::cos(x) + 3 * sd::tan(x) + 5 * sd::asin(x) + 7 * sd::acos(x) + 11 * sd::atan(x);
      },
      inside));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::sinh(x) + 2 * sd::cosh(x) + 3 * sd::tanh(x) + 5 * sd::asinh(x) + 7 * sd::acosh(x + 2) +
               11 * sd::atanh(x);
      },
      inside));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::log(x) + 2 * sd::log2(x) + 3 * sd::log10(x) + 5 * sd::sqrt(x) + 7 * sd::rsqrt(x) +
               11 * sd::cbrt(-x) + 1 / x;
      },
      positive));
  CHECK(slopes_agree(
      [](auto x) { return sd::lgamma(x) + 2 * sd::lgamma(-x) + 3 * sd::tgamma(x / 4) + 5 * sd::tgamma(-x); },
      positive));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::pow(x, 1 / (x + 1)) + 2 * sd::hypot(x, 1 - x) + 3 * sd::atan2(x * x, 1 - x) +
               5 * sd::fmod(9 * x, x * x + 0.7);
      },
      positive));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::fast::sqrt(x) + 2 * sd::fast::rsqrt(x) + 3 * sd::fast::divide(x, x * x + 1) + 5 * sd::fma(x, x, -x);
      },
      positive));
  CHECK(slopes_agree(
      [](auto x) {
        return sd::copysign(x, -x) + 2 * sd::ldexp(x, 3) + 3 * sd::frexp(-x).fraction + 5 * sd::fract(x) +
               sd::round(x * 1.1) + sd::sign(x);
      },
      positive));
}

TEST_CASE("Complex functions have their derivatives on the axes too", "[autodiff]") {
  NEEDS(double);
  const auto f = [](auto z) {
    const auto w = sd::exp(z) + 2.0 * sd::log(z) + 3.0 * sd::sqrt(z) + 5.0 / z + sd::pow(z + 2.0, z - 1.0);
    return sd::real(w) + 0.7 * sd::imag(w) + sd::abs(z);
  };
  const std::vector<Complex> points{{1, 0}, {0, 2}, {0, -2}, {0.5, 0.5}, {-3, 1}, {0.2, -0.1}};
  const std::vector<Complex> found = sd::eval(sd::grad(f)(sd::Stream<Complex>(points))).to_vector();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto along = [&](Complex step) { return (f(points[i] + step) - f(points[i] - step)) / 2e-6; };
    CHECK(is_near(found[i].real(), along({1e-6, 0})));
    CHECK(is_near(found[i].imag(), along({0, 1e-6})));
  }
}

TEST_CASE("At a kink the derivative is the mean of both sides", "[autodiff]") {
  const sd::Stream<float> x{-1, 0, 1, 2};
  const auto slopes = [&](auto f) { return sd::eval(sd::grad(f)(x)); };
  CHECK(holds(slopes([](auto v) { return sd::abs(v) + 4 * sd::max(v, 0.f) + 16 * sd::min(1.f, v) + sd::sign(v); }),
              {15, 18, 13, 5}));
  CHECK(holds(slopes([](auto v) { return sd::clamp(v, 0.f, 1.f); }), {0, 0.5, 0.5, 0}));
  const sd::Stream<sd::float2> points{{0, 0}, {0, 4}};
  CHECK(gives(sd::grad([](auto p) { return sd::length(p) + sd::hypot(p.x, p.y); })(points), {{0, 0}, {0, 2}}));
}

TEST_CASE("The side that is not taken gives no NaN", "[autodiff]") {
  const sd::Stream<sd::float2> x{{-4, 3}, {0, 3}, {4, std::numeric_limits<float>::quiet_NaN()}};
  const auto f = [](auto p) {
    return sd::select(p.x > 0, sd::sqrt(p.x), p.y * p.y) + sd::select(p.x > 8, p.x * sd::log(p.x), 0.f);
  };
  CHECK(gives(sd::grad(f)(x), {{0, 6}, {0, 6}, {0.25, 0}}));
  CHECK(gives(sd::grad([](auto v) { return 1 / (1 + sd::exp(-v)); })(sd::Stream<float>{-100, 200}), {0, 0}));
}

TEST_CASE("Gradients nest, and take any argument", "[autodiff]") {
  const sd::Stream<float> x{0, 2};
  const auto f = [](auto a, auto b) { return a * a * a * b + a * a; };
  CHECK(gives(sd::map(sd::grad(sd::grad(f)), x, 5.f), {2, 62}));
  CHECK(gives(sd::grad<1>(sd::grad(f))(x, x), {0, 12}));

  const auto energy = [](auto p) { return p.mass * sd::dot(p.position, p.position); };
  const auto pull = [](auto p) { return sd::grad(decltype(energy){})(p).position.x; };
  const sd::Stream<Particle> particles{{{1, 2, 3}, 5}};
  CHECK(gives(sd::grad(energy)(particles), {{{10, 20, 30}, 14}}));
  CHECK(gives(sd::grad(pull)(particles), {{{10, 0, 0}, 2}}));

  const sd::Stream<sd::float2x2> m{{1, 2, 3, 4}};
  CHECK(gives(sd::grad([](auto a) { return sd::determinant(a); })(m), {{4, -3, -2, 1}}));
}

TEST_CASE("A gradient in a kernel may loop and capture", "[autodiff]") {
  constexpr auto forces =
      sd::kernel([](sd::Instance it, sd::In<sd::float2> x, sd::Gather<float> factors, sd::Out<sd::float2> out) {
        const auto potential = [&](auto p) {
          auto product = it.var(p.y);
          for (auto i : it.range(factors.extent(0))) {
            sd::if_(factors(i) == 0, [&] { it.break_(); });
            product *= factors(i) * p.x;
          }
          return sd::Value<float>(product);
        };
        auto total = it.var(sd::float2{});
        for (auto turn : it.range(2)) {
          total += sd::grad(potential)(x) + sd::grad([&](auto t) { return potential(x * t); })(sd::cast<float>(turn));
        }
        out = total;
      });
  sd::Stream<sd::float2> out(1);
  forces(sd::Stream<sd::float2>{{2, 5}}, sd::Stream<float>{3, 1, 0, 9}, out);
  CHECK(holds(out, {{2 * 60 + 180, 2 * 12 + 180}}));
}

TEST_CASE("A user's rule takes the place of the function's own", "[autodiff]") {
  constexpr auto rounded = sd::with_derivative([](auto x) { return sd::round(x); }, [](auto x) { return x * x; });
  constexpr auto spread = sd::with_derivative([](auto p, auto k) { return p * k; },
                                              [](auto, auto k) { return sd::make<sd::float2x2>(0.f, k, 1.f, 0.f); },
                                              [](auto, auto) {
                                                return sd::float2{100, 1000};
                                              });
  const sd::Stream<float> x{1.25, 3};
  CHECK(gives(rounded(x), {1, 3}));
  CHECK(rounded(1.25f) == 1);
  CHECK(gives(sd::grad(rounded)(x), {1.5625, 9}));
  CHECK(gives(sd::grad(sd::grad(rounded))(x), {2.5, 6}));
  CHECK(gives(sd::grad([](auto v) { return v * sd::stop_gradient(v); })(x), {1.25, 3}));
  const auto first = [](auto p) { return decltype(spread){}(p.xy(), p.z).x; };
  CHECK(gives(sd::grad(first)(sd::Stream<sd::float3>{{1, 2, 7}}), {{0, 7, 100}}));
}
