// Completes the types of cooperative matrices in SPIR-V. A change here needs a new revision in compiler_version().
//
// glslang 12 knows neither the KHR extension nor bfloat16, but it passes on any instruction, and any type whose
// operands are numbers. So shaders give numbers, and this turns them into the ids of a type and of four constants.
#pragma once

#include <cstring>
#include <vector>

#include "streamdsl/core/scalar.hpp"

namespace streamdsl::detail::glsl {

class MatrixTypes {
 public:
  // A shader names a matrix's components by the number of their Type.
  STREAMDSL_DETAIL_COLD static void complete(std::vector<std::uint32_t>& words) {
    MatrixTypes types(words);
    for (; types.at_ < words.size(); types.at_ += words[types.at_] >> 16) {
      if ((words[types.at_] & 0xffff) == matrix_type) {
        types.complete_next();
      }
    }
  }

 private:
  enum : std::uint32_t { integer_type = 21, float_type = 22, constant = 43, matrix_type = 4456 };
  static constexpr std::size_t id_bound = 3;
  static constexpr std::size_t header = 5;

  explicit MatrixTypes(std::vector<std::uint32_t>& words) : words_(words) {}

  STREAMDSL_DETAIL_COLD void complete_next() {
    const std::uint32_t component = declare(static_cast<Type>(words_[at_ + 2]));
    const std::uint32_t number = declare(Type::u32);
    words_[at_ + 2] = component;
    for (std::size_t operand = 3; operand < 7; ++operand) {
      const std::uint32_t declaration[] = {4 << 16 | constant, number, words_[id_bound]++, words_[at_ + operand]};
      insert(declaration);
      words_[at_ + operand] = declaration[2];
    }
  }

  // A type is declared only once, and before its use, so one that comes later is moved.
  STREAMDSL_DETAIL_COLD std::uint32_t declare(Type type) {
    // The last word is an integer's sign, or the encoding of bfloat16.
    const std::uint32_t length = is_real(type) && type != Type::bf16 ? 3 : 4;
    std::uint32_t declaration[] = {length << 16 | (is_real(type) ? float_type : integer_type), 0, 8 * size_of(type),
                                   is_signed_integer(type) ? 1U : 0U};
    std::size_t found = header;
    while (found < words_.size() &&
           (words_[found] != declaration[0] ||
            std::memcmp(&words_[found + 2], declaration + 2, (length - 2) * sizeof length) != 0)) {
      found += words_[found] >> 16;
    }
    if (found < at_) {
      return words_[found + 1];
    }
    if (found < words_.size()) {
      declaration[1] = words_[found + 1];
      words_.erase(place(found), place(found + length));
    } else {
      declaration[1] = words_[id_bound]++;
    }
    insert(declaration);
    return declaration[1];
  }

  [[nodiscard]] std::vector<std::uint32_t>::iterator place(std::size_t number) const {
    return words_.begin() + static_cast<std::ptrdiff_t>(number);
  }

  STREAMDSL_DETAIL_COLD void insert(const std::uint32_t* instruction) {
    const std::size_t length = instruction[0] >> 16;
    words_.insert(place(at_), instruction, instruction + length);
    at_ += length;
  }

  std::vector<std::uint32_t>& words_;
  std::size_t at_ = header;
};

}  // namespace streamdsl::detail::glsl
