// Strings and numbers as pieces of JSON text, whatever the locale.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

#include "streamdsl/core/text.hpp"

namespace streamdsl::detail {

// The length of the UTF-8 character at `text`, or 0 if that is not one.
STREAMDSL_DETAIL_COLD inline std::size_t character_length(const unsigned char* text) {
  const auto length = static_cast<std::size_t>(std::countl_one(*text));
  for (std::size_t later = 1; later < length; ++later) {
    if ((text[later] & 0xc0) != 0x80) {
      return 0;
    }
  }
  return length == 0 ? 1 : length == 1 || length > 4 ? 0 : length;
}

// A byte that is not UTF-8, as a file's name may have, is taken for Latin-1.
STREAMDSL_DETAIL_COLD inline void write_escaped(std::string& out, const Piece& piece) {
  constexpr const char* digits = "0123456789abcdef";
  for (const auto* text = static_cast<const unsigned char*>(piece.object()); *text != 0;) {
    const std::size_t length = character_length(text);
    if (length == 0 || *text < ' ' || *text == '"' || *text == '\\') {
      const char code[] = {'\\', 'u', '0', '0', digits[*text / 16], digits[*text % 16]};
      out.append(code, sizeof code);
      ++text;
    } else {
      out.append(reinterpret_cast<const char*>(text), length);
      text += length;
    }
  }
}

STREAMDSL_DETAIL_COLD inline void write_thousandths(std::string& out, const Piece& piece) {
  const std::int64_t count = *static_cast<const std::int64_t*>(piece.object());
  append(out, {count / 1000, ".", count / 100 % 10, count / 10 % 10, count % 10});
}

// The inside of a string, without its quotes.
inline Piece escaped(const char* text) {
  return {text, &write_escaped};
}

// The count is not negative.
inline Piece thousandths(const std::int64_t& count) {
  return {&count, &write_thousandths};
}

}  // namespace streamdsl::detail
