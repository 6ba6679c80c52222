// Amends SPIR-V with the float rules that glslang cannot be left to write. A change here needs a new revision in
// compiler_version(), or the disk cache will serve the old code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail::glsl {

// glslang follows `precise` back through assignments, and never finishes when a loop feeds a loaded value into the next
// address. So it is not shown the word, and make_floats_strict marks every float operation instead.
STREAMDSL_DETAIL_COLD inline std::string without_precise(std::string source) {
  for (char* word = std::strstr(source.data(), "precise "); word != nullptr; word = std::strstr(word, "precise ")) {
    std::memset(word, ' ', std::strlen("precise"));
  }
  return source;
}

// Writes the amended module to `out`, if that is given, and returns its length.
STREAMDSL_DETAIL_COLD inline std::size_t amend(const std::vector<std::uint32_t>& words, std::uint32_t* out) {
  enum : std::uint32_t {
    execution_mode = 16,
    decorate = 71,
    negate = 127,
    add = 129,
    subtract = 131,
    multiply = 133,
    divide = 136
  };
  constexpr std::uint32_t no_contraction = 42;
  constexpr std::uint32_t preserve_specials = 4461;
  constexpr std::size_t header = 5;
  std::size_t length = 0;
  const auto put = [&](const std::uint32_t* first, std::size_t count) {
    if (out != nullptr) {
      std::memcpy(out + length, first, count * sizeof *first);
    }
    length += count;
  };
  put(words.data(), header);
  bool decorated = false;
  for (std::size_t at = header; at < words.size(); at += words[at] >> 16) {
    const std::uint32_t opcode = words[at] & 0xffff;
    for (std::size_t later = at; opcode == decorate && !decorated && later < words.size();
         later += words[later] >> 16) {
      const std::uint32_t op = words[later] & 0xffff;
      if (op == negate || op == add || op == subtract || op == multiply || op == divide) {
        const std::uint32_t decoration[] = {3 << 16 | decorate, words[later + 2], no_contraction};
        put(decoration, 3);
      }
    }
    decorated = decorated || opcode == decorate;
    put(&words[at], words[at] >> 16);
    // GLSL can ask for this mode at one width only, so a request for 64 bits is repeated for 32.
    if (opcode == execution_mode && words[at + 2] == preserve_specials && words[at + 3] == 64) {
      const std::uint32_t narrow[] = {words[at], words[at + 1], preserve_specials, 32};
      put(narrow, 4);
    }
  }
  return length;
}

STREAMDSL_DETAIL_COLD inline std::vector<std::uint32_t> make_floats_strict(const std::vector<std::uint32_t>& words) {
  std::vector<std::uint32_t> amended(amend(words, nullptr));
  amend(words, amended.data());
  return amended;
}

}  // namespace streamdsl::detail::glsl
