// Numbers and names as text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bench {

std::string with_decimals(double value, int decimals);

/// Three significant digits, or all those before the point.
std::string number_text(double value);

/// With a unit, from "ns" to "s".
std::string time_text(double seconds);

/// As "2^20" where it is a power of two.
std::string size_text(std::size_t size);

/// Two significant digits, as in "4.2k" or "17M".
std::string rough_size_text(double size);

/// Safe in the text and the attributes of HTML and SVG.
std::string escaped(std::string_view text);

}  // namespace bench
