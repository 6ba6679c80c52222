// Splices a product's type, and the kernel that finishes it, into a shader.
#pragma once

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/linalg/product.hpp"
#include "streamdsl/runtime/glsl/embedded/product.hpp"

namespace streamdsl::detail::glsl {

// Writes Sum, and the functions that load and multiply factors.
STREAMDSL_DETAIL_COLD inline void write_factors(Module& module, FactorType type) {
  const Text converted = is_narrow_float(type.part) ? half_conversion(module, "from", type.part, "words.x & 0xffffu")
                         : type.part == Type::i8    ? bits_at(Type::i8, "words.x", 0)
                                                    : "from_words(words)";
  module.write({"#define Part ", module.held(type.sum_part()), "\n#define SUM_BYTES ", type.sum_bytes(),
                "\n#define TO_SUM(words) ", converted, "\n"});
  module.constant("FACTOR_BYTES", type.bytes());
  module.include(embedded::product, "words", type.sum_part());
  module.include(embedded::product, type.parts == 1 ? "one_part" : "two_parts");
  if (type.parts == 1) {
    module.include(embedded::product, is_real(type.part) ? "real_product" : "integer_product");
  }
  module.include(embedded::product, "factors");
  module.has_loops = true;
}

// Writes finish(at, sum), which stores one result, and position_of.
STREAMDSL_DETAIL_COLD inline void write_finish(Module& module, const KernelInfo& kernel, FactorType type) {
  write_operands(module, *kernel.program, kernel.rank, product_parameter);
  Text given = "";
  for (const ir::Instruction& element : *kernel.program) {
    if (element.op == Op::element && element.resource == product_parameter) {
      extend(given, {"  operands.", element_name(*kernel.program, element), " = sum",
                     type.parts == 1     ? ""
                     : element.part == 0 ? ".x"
                                         : ".y",
                     ";\n"});
    }
  }
  module.write({"void finish(uvec4 at, Sum sum) {\n  Operands operands = load(at);\n", given,
                "  run(at, operands);\n  store(at, operands);\n}\n\n"});
}

}  // namespace streamdsl::detail::glsl

namespace streamdsl::detail::vulkan {

// Of a Variant.
inline std::uint64_t traits_of(FactorType type, std::initializer_list<std::int64_t> numbers) {
  std::uint64_t traits = ir::mix(static_cast<std::uint64_t>(type.part), word(type.parts));
  for (const std::int64_t number : numbers) {
    traits = ir::mix(traits, word(number));
  }
  return traits;
}

}  // namespace streamdsl::detail::vulkan
