// Builds messages and shader text from pieces, whatever the locale, with little code at each call.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail {

// A borrowed string, an integer, or anything else with a writer. It must not outlive the expression that made it.
class Piece {
 public:
  using Writer = void (*)(std::string& out, const Piece& piece);

  Piece(const void* object, Writer writer) : object_(object), writer_(writer) {}
  Piece(const char* text) : Piece(text, &write_text) {}
  Piece(const std::string& text) : Piece(text.c_str()) {}

  template <std::integral Integer>
  Piece(Integer number)
      : number_(static_cast<std::uint64_t>(number)),
        writer_(std::signed_integral<Integer> ? &write_signed : &write_unsigned) {}

  [[nodiscard]] const void* object() const { return object_; }
  void append_to(std::string& out) const { writer_(out, *this); }

 private:
  STREAMDSL_DETAIL_COLD static void write_text(std::string& out, const Piece& piece) {
    out += static_cast<const char*>(piece.object_);
  }

  STREAMDSL_DETAIL_COLD static void write_unsigned(std::string& out, const Piece& piece) {
    if (piece.number_ >= 10) {
      write_unsigned(out, piece.number_ / 10);
    }
    out.append(1, static_cast<char>('0' + piece.number_ % 10));
  }

  STREAMDSL_DETAIL_COLD static void write_signed(std::string& out, const Piece& piece) {
    const bool negative = static_cast<std::int64_t>(piece.number_) < 0;
    out.append(negative ? 1 : 0, '-');
    write_unsigned(out, negative ? 0 - piece.number_ : piece.number_);
  }

  union {
    const void* object_;
    std::uint64_t number_;
  };
  Writer writer_;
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

}  // namespace streamdsl::detail
