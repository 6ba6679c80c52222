// Builds messages and shader text from pieces, whatever the locale, with little code at each call.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail {

// A borrowed string or an integer. It must not outlive the expression that made it.
class Piece {
 public:
  Piece(const char* text) : text_(text), size_(std::char_traits<char>::length(text)) {}
  Piece(std::string_view text) : text_(text.empty() ? "" : text.data()), size_(text.size()) {}
  Piece(const std::string& text) : text_(text.data()), size_(text.size()) {}

  template <std::integral Integer>
  Piece(Integer number) : size_(static_cast<std::uint64_t>(number)) {
    if constexpr (std::signed_integral<Integer>) {
      negative_ = number < 0;
    }
  }

  STREAMDSL_DETAIL_COLD void append_to(std::string& out) const {
    if (text_ != nullptr) {
      out.append(text_, size_);
      return;
    }
    char digits[21];
    char* const end = digits + sizeof digits;
    char* first = end;
    std::uint64_t rest = negative_ ? 0 - size_ : size_;
    do {
      *--first = static_cast<char>('0' + rest % 10);
      rest /= 10;
    } while (rest != 0);
    if (negative_) {
      *--first = '-';
    }
    out.append(first, static_cast<std::size_t>(end - first));
  }

 private:
  const char* text_ = nullptr;
  std::uint64_t size_;  // The text's length, or the number.
  bool negative_ = false;
};

using Pieces = std::initializer_list<Piece>;

STREAMDSL_DETAIL_COLD inline void append(std::string& out, Pieces pieces) {
  for (const Piece& piece : pieces) {
    piece.append_to(out);
  }
}

STREAMDSL_DETAIL_COLD inline std::string concat(Pieces pieces) {
  std::string out;
  append(out, pieces);
  return out;
}

// Adds an item to a list, after the separator unless it is the first.
STREAMDSL_DETAIL_COLD inline void append_item(std::string& list, const char* separator, Pieces pieces) {
  if (!list.empty()) {
    list += separator;
  }
  append(list, pieces);
}

}  // namespace streamdsl::detail
