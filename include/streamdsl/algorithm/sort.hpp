// Stable sorts in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "streamdsl/algorithm/operator.hpp"
#include "streamdsl/algorithm/output.hpp"
#include "streamdsl/cpu/perform.hpp"
#include "streamdsl/cpu/sort.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/expr/sequence.hpp"
#include "streamdsl/vulkan/sort.hpp"

namespace streamdsl {
namespace detail {

template <std::size_t Number>
struct FieldOf {
  template <class T>
  constexpr auto operator()(const Value<T>& element) const {
    return value_of<cpu::Stored<fields_of<T>[Number].type>>(read(element).at[Number]);
  }
};

inline namespace STREAMDSL_DETAIL_ISA {

// Both windows are dense, and only the lowest `key_bytes` of the keys differ. Values move as plain words.
template <Scalar Key, std::size_t ValueBytes>
void radix_sort(const Window& keys, const Window& values, int key_bytes) {
  Backend& backend = *keys.backend();
  const std::int64_t count = keys.region.size();
  if (backend.kind() == BackendKind::cpu) {
    const std::uint64_t first_key = keys.region.address;
    const std::uint64_t first_value = values.region.address;
    cpu::perform(backend, "sort", {first_key, first_value},
                 [=, &backend] { cpu::sort<Key, ValueBytes>(backend, first_key, first_value, count); });
    return;
  }
  const Dependent<BoundOperator<std::uint32_t, std::plus<>>, Key> add("sort", 0, {});
  const OperatorInfo info = add.info();
  const vulkan::RadixSorter sorter(static_cast<vulkan::Runtime&>(backend), info, type_of<Key>, ValueBytes, count);
  const Window spare_keys = allocate_window(backend, sizeof(Key), keys.region.extents);
  const Window spare_values = allocate_window(backend, ValueBytes, keys.region.extents);
  const vulkan::Pairs sides[] = {{keys.region.address, values.region.address},
                                 {spare_keys.region.address, spare_values.region.address}};
  for (int byte = 0; byte < key_bytes; ++byte) {
    sorter.sort_by_byte(byte, sides[byte % 2], sides[1 - byte % 2]);
  }
  if (key_bytes % 2 != 0) {
    copy_window<Unsigned<sizeof(Key)>>(keys, spare_keys);
    if constexpr (ValueBytes != 0) {
      copy_window<Unsigned<ValueBytes>>(values, spare_values);
    }
  }
}

template <Scalar Key, std::size_t ValueBytes>
void sort_directly(const Window& keys, const Window& values, int key_bytes) {
  const DenseOutput<Unsigned<sizeof(Key)>> dense_keys(keys);
  dense_keys.load();
  if constexpr (ValueBytes == 0) {
    radix_sort<Key, 0>(dense_keys.window(), {}, key_bytes);
  } else {
    const DenseOutput<Unsigned<ValueBytes>> dense_values(values);
    dense_values.load();
    radix_sort<Key, ValueBytes>(dense_keys.window(), dense_values.window(), key_bytes);
    dense_values.finish();
  }
  dense_keys.finish();
}

// Stable sorts by each field, from the last to the first, leave the keys' positions in lexicographic order.
template <Storable Key, std::size_t Fields = field_count<Key>>
void order_by_fields(const View<const Key>& keys, Stream<std::int32_t>& order) {
  if constexpr (Fields != 0) {
    {
      const auto field = eval(streamdsl::map(FieldOf<Fields - 1>{}, gather(keys, order)));
      using Field = ElementOf<decltype(field)>;
      radix_sort<Field, 4>(window_of(field), window_of(order), sizeof(Field));
    }
    order_by_fields<Key, Fields - 1>(keys, order);
  }
}

// `Item` is void when there are no values. Whatever is not a plain word follows a sorted list of positions.
template <Storable Key, class Item>
void sort_pairs(const Window& keys, const Window& values, int key_bytes = sizeof(Key)) {
  constexpr std::size_t value_bytes =
      std::is_void_v<Item> ? 0 : sizeof(std::conditional_t<std::is_void_v<Item>, Key, Item>);
  if (keys.region.size() < 2) {
    return;
  }
  if constexpr (Scalar<Key> && (value_bytes == 0 || value_bytes == 4 || value_bytes == 8)) {
    sort_directly<Key, value_bytes>(keys, values, key_bytes);
  } else {
    const View<const Key> old_keys(keys);
    Stream<std::int32_t> order = iota(old_keys.size(), old_keys.device());
    Stream<Key> new_keys;
    if constexpr (Scalar<Key>) {
      new_keys = old_keys;
      radix_sort<Key, 4>(window_of(new_keys), window_of(order), key_bytes);
    } else {
      order_by_fields(old_keys, order);
      new_keys = gather(old_keys, order);
    }
    if constexpr (!std::is_void_v<Item>) {
      copy_window<Item>(values, window_of(eval(gather(View<const Item>(values), order))));
    }
    copy_window<Key>(keys, window_of(new_keys));
  }
}

}  // namespace STREAMDSL_DETAIL_ISA

STREAMDSL_DETAIL_COLD inline void check_pairs(const Window& keys, const Window& values) {
  CallOf<0> call("sort_by_key");
  call.use_device(keys.backend());
  call.argument = 2;
  call.use_device(values.backend());
  if (keys.region.extents != values.region.extents) {
    fail(ErrorCode::shape_mismatch,
         {"sort_by_key: the keys have the shape ", to_text(keys.region.extents), ", but the values have ",
          to_text(values.region.extents), "; give both the same length"});
  }
  if (overlap(keys.region, values.region)) {
    fail(ErrorCode::overlap,
         {"sort_by_key: the keys overlap the values, and both are written; copy one with sd::eval"});
  }
}

}  // namespace detail

/// Sorts in ascending order, with NaN last. Equal elements, such as 0 and -0, keep their order. Vectors and structs
/// compare field by field.
template <class Keys>
void sort(Keys&& keys) {
  if constexpr (detail::check_flat_output<Keys>()) {
    detail::sort_pairs<detail::ElementOf<Keys>, void>(window_of(keys), {});
  }
}

/// Likewise, and each value moves with its key.
template <class Keys, class Values>
void sort_by_key(Keys&& keys, Values&& values) {
  if constexpr (detail::check_flat_output<Keys>() && detail::check_flat_output<Values>()) {
    detail::check_pairs(window_of(keys), window_of(values));
    detail::sort_pairs<detail::ElementOf<Keys>, detail::ElementOf<Values>>(window_of(keys), window_of(values));
  }
}

}  // namespace streamdsl
