// Work that is compiled once with each set of flags. Every copy uses the same inline kernels and templates.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

inline constexpr int operation_count = 14;

// Each of these comes out differently if the compiler may assume away NaN, infinity, the sign of zero or rounding.
inline constexpr auto operate =
    sd::kernel([](sd::Instance it, sd::In<float> a, sd::In<float> b, sd::Scatter<float, 2> table) {
      int column = 0;
      const auto put = [&](auto value) { table(it.index(0), column++) = sd::cast<float>(value); };
      put(a / b);
      put(a / 3.f);
      put(a + b - a);
      put(a * 0.f);
      put(a + 0.f);
      put(a != b);
      put(!(a < b));
      put(sd::min(a, b));
      put(sd::max(a, std::numeric_limits<float>::quiet_NaN()));
      put(sd::cast<int>(a));
      put(sd::floor(a));
      put(sd::sqrt(a));
      put(sd::exp(a));
      put(sd::log(a));
    });

struct Lesser {
  constexpr auto operator()(const auto& a, const auto& b) const { return sd::min(a, b); }
};

struct Inputs {
  sd::Stream<float> left, right;  // Every pair of some awkward values.
  sd::Stream<float> keys;
  sd::Stream<float> terms;
};

struct Results {
  sd::Stream<float, 2> table;
  sd::Stream<float> kahan_sums;  // By a loop on uniform values, and by one on varying values.
  sd::Stream<float> sorted;
  sd::Stream<float> running_least;
  std::int64_t least_at = 0;
  std::vector<float> host_exponentials;
  bool keeps_its_own_flags = false;
};

using Work = void(const Inputs&, Results&);

// A build that the compiler cannot make, or that the program leaves out, is null.
[[gnu::weak]] Work baseline, fast_math, avx2, avx512;
