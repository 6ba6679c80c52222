// Writes how a shader loads, stores and orders keys of one type.
#pragma once

#include <limits>

#include "streamdsl/algorithm/common/gpu_splice.hpp"
#include "streamdsl/algorithm/sort/order.hpp"
#include "streamdsl/runtime/glsl/embedded/sort.hpp"

namespace streamdsl::detail::vulkan {

// Writes Key, which holds a key's bits, with key_at, LOAD_KEY, STORE_KEY, rank_of and LAST_KEY.
STREAMDSL_DETAIL_COLD inline void write_sort_keys(glsl::Module& module, Type type, SortOrder order) {
  const std::uint32_t size = size_of(type);
  const Field bits{is_narrow_float(type) ? type : unsigned_type(size), 0};
  const ir::Resource key{ir::Role::scatter, size, 1, &bits, {}};
  const std::uint64_t infinity =
      !is_real(type) ? 0 : visit<is_real>(type, []<class T>() { return to_bits(std::numeric_limits<T>::infinity()); });
  glsl::declare_reference(module, key, "KeyAt", "");
  module.write({"#define Key ", module.held(bits.type), "\n#define LOAD_KEY(at) ",
                glsl::load_field(module, key, "at", 0), "\n#define STORE_KEY(at, key) ",
                glsl::store_field(module, key, "at", 0, "key"), "\n#define KEY_BYTES ", size,
                "\nconst Key INFINITY_BITS = ", glsl::literal_text(bits.type, infinity), ";\n"});
  module.flag("IS_BOOL", type == Type::boolean);
  module.flag("IS_FLOAT", is_real(type));
  module.flag("IS_SIGNED", is_signed_integer(type));
  module.flag("DESCENDING", order == SortOrder::descending);
  module.include(glsl::embedded::sort, "ranks");
}

}  // namespace streamdsl::detail::vulkan
