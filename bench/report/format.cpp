// Formats numbers and names.
#include "report/format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

// The digits before the point, or minus the zeros after it.
int magnitude_of(double value) {
  return value > 0 ? static_cast<int>(std::floor(std::log10(value))) + 1 : 1;
}

double rounded(double value, int digits) {
  const double unit = std::pow(10.0, magnitude_of(value) - digits);
  return std::round(value / unit) * unit;
}

std::string with_digits(double value, int digits) {
  return with_decimals(value, std::max(0, digits - magnitude_of(rounded(value, digits))));
}

std::string with_unit(double value, int digits, const std::array<const char*, 4>& units_by_thousands) {
  std::size_t unit = 0;
  while (rounded(value, digits) >= 1000 && unit + 1 < units_by_thousands.size()) {
    value /= 1000;
    ++unit;
  }
  return with_digits(rounded(value, digits), digits) + units_by_thousands[unit];
}

}  // namespace

std::string with_decimals(double value, int decimals) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return text.data();
}

std::string number_text(double value) {
  return with_digits(value, 3);
}

std::string time_text(double seconds) {
  return with_unit(seconds * 1e9, 3, {" ns", " us", " ms", " s"});
}

std::string size_text(std::size_t size) {
  return std::has_single_bit(size) ? "2^" + std::to_string(std::countr_zero(size)) : std::to_string(size);
}

std::string rough_size_text(double size) {
  return with_unit(size, 2, {"", "k", "M", "G"});
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += is_markup ? "&#" + std::to_string(static_cast<int>(letter)) + ";" : std::string(1, letter);
  }
  return result;
}

}  // namespace bench
