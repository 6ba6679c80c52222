// Stable sorts in rising or falling order.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/sort/cpu.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/expr/sequence.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// Sorts in place, or returns false if the pairs are too many for one group. Values have 0, 4 or 8 bytes.
bool sort_in_group(Runtime& runtime, Type key, SortOrder order, int key_bytes, const Region& keys,
                   const Region& values);
// The pairs start in the first regions, and change sides for each byte.
void sort_in_passes(Runtime& runtime, Type key, SortOrder order, int key_bytes, const Region (&keys)[2],
                    const Region (&values)[2]);
}  // namespace vulkan

void check_pairs(const Window& keys, const Window& values);

template <std::size_t Number>
struct FieldOf {
  template <class T>
  constexpr auto operator()(const Value<T>& element) const {
    return value_of<Stored<fields_of<T>[Number].type>>(read(element).at[Number]);
  }
};

// The type in which keys are copied. The half types move as themselves, since a device may lack 16-bit integers.
template <Scalar Key>
using KeyBits = std::conditional_t<NarrowFloat<Key>, Key, Unsigned<sizeof(Key)>>;

inline namespace STREAMDSL_DETAIL_ISA {

// The part of the GPU's method that needs kernels, which only the files that sort should capture.
template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
void sort_on_gpu(vulkan::Runtime& runtime, const Written& keys, const Written& values, int key_bytes) {
  if (vulkan::sort_in_group(runtime, type_of<Key>, Order, key_bytes, keys.region, values.region)) {
    return;
  }
  Backend& backend = *keys.buffer->backend();
  const Window spare_keys = allocate_window(backend, sizeof(Key), keys.region.extents);
  const Window spare_values = allocate_window(backend, ValueBytes, keys.region.extents);
  vulkan::sort_in_passes(runtime, type_of<Key>, Order, key_bytes, {keys.region, spare_keys.region},
                         {values.region, spare_values.region});
  if (key_bytes % 2 != 0) {
    copy_window<KeyBits<Key>>(keys.window(), spare_keys);
    if constexpr (ValueBytes != 0) {
      copy_window<Unsigned<ValueBytes>>(values.window(), spare_values);
    }
  }
}

// Both windows are dense, and only the lowest `key_bytes` of the keys differ. Values move as plain words.
template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
void radix_sort(const Window& keys, const Window& values, int key_bytes) {
  keys.backend()->run({"sort", cpu::sort<Key, ValueBytes, Order>,
                       STREAMDSL_DETAIL_GPU_METHOD(sort_on_gpu<Key, ValueBytes, Order>), Written(keys, Use::updates),
                       Written(values, Use::updates), key_bytes});
}

template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
void sort_directly(const Window& keys, const Window& values, int key_bytes) {
  const DenseOutput<KeyBits<Key>> dense_keys(keys);
  dense_keys.load();
  if constexpr (ValueBytes == 0) {
    radix_sort<Key, 0, Order>(dense_keys.window(), {}, key_bytes);
  } else {
    const DenseOutput<Unsigned<ValueBytes>> dense_values(values);
    dense_values.load();
    radix_sort<Key, ValueBytes, Order>(dense_keys.window(), dense_values.window(), key_bytes);
    dense_values.finish();
  }
  dense_keys.finish();
}

// Stable sorts by each field, from the last to the first, leave the keys' positions in lexicographic order.
template <Storable Key, SortOrder Order, std::size_t Fields = field_count<Key>>
void order_by_fields(const View<const Key>& keys, Stream<std::int32_t>& order) {
  if constexpr (Fields != 0) {
    {
      const auto field = eval(streamdsl::map(FieldOf<Fields - 1>{}, gather(keys, order)));
      using Field = ElementOf<decltype(field)>;
      radix_sort<Field, 4, Order>(window_of(field), window_of(order), sizeof(Field));
    }
    order_by_fields<Key, Order, Fields - 1>(keys, order);
  }
}

// `Item` is void when there are no values. Whatever is not a plain word follows a sorted list of positions.
template <Storable Key, class Item, SortOrder Order = SortOrder::ascending>
void sort_pairs(const Window& keys, const Window& values, int key_bytes = sizeof(Key)) {
  constexpr std::size_t value_bytes =
      std::is_void_v<Item> ? 0 : sizeof(std::conditional_t<std::is_void_v<Item>, Key, Item>);
  if (keys.region.size() < 2) {
    return;
  }
  if constexpr (Scalar<Key> && (value_bytes == 0 || value_bytes == 4 || value_bytes == 8)) {
    sort_directly<Key, value_bytes, Order>(keys, values, key_bytes);
  } else {
    const View<const Key> old_keys(keys);
    Stream<std::int32_t> order = iota(old_keys.size(), old_keys.device());
    Stream<Key> new_keys;
    if constexpr (Scalar<Key>) {
      new_keys = old_keys;
      radix_sort<Key, 4, Order>(window_of(new_keys), window_of(order), key_bytes);
    } else {
      order_by_fields<Key, Order>(old_keys, order);
      new_keys = gather(old_keys, order);
    }
    if constexpr (!std::is_void_v<Item>) {
      copy_window<Item>(values, window_of(eval(gather(View<const Item>(values), order))));
    }
    copy_window<Key>(keys, window_of(new_keys));
  }
}

// The positions are sorted as 32-bit values, which every stream of rank 1 allows, and only then widened.
template <SortOrder Order, Storable Key>
Stream<std::int64_t> sorted_positions(Stream<Key> keys) {
  Stream<std::int32_t> order = iota(keys.size(), keys.device());
  if (keys.size() > 1) {
    if constexpr (Scalar<Key>) {
      radix_sort<Key, 4, Order>(window_of(keys), window_of(order), sizeof(Key));
    } else {
      order_by_fields<Key, Order>(View<const Key>(window_of(keys)), order);
    }
  }
  return cast<std::int64_t>(order);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Sorts in rising order, or with `std::greater<>{}` in falling order. In both, NaN is last, and equal elements such as
/// 0 and -0 keep their order. Vectors and structs compare field by field.
template <class Keys, detail::NaturalOrderOf<Keys> Less = std::less<>>
void sort(Keys&& keys, Less /*less*/ = {}) {
  detail::require_lasting<Keys>();
  if constexpr (detail::check_flat_output<Keys>()) {
    detail::sort_pairs<ElementOf<Keys>, void, detail::order_of<Less>>(window_of(keys), {});
  }
}

/// Likewise, and each value moves with its key: the keys {2, 1, 2} turn the values {7, 8, 9} into {8, 7, 9}.
template <class Keys, class Values, detail::NaturalOrderOf<Keys> Less = std::less<>>
void sort_by_key(Keys&& keys, Values&& values, Less /*less*/ = {}) {
  if constexpr (detail::owns_storage<Values>) {
    detail::require_lasting<Keys>();
  }
  if constexpr (detail::check_flat_output<Keys>() && detail::check_flat_output<Values>()) {
    detail::check_pairs(window_of(keys), window_of(values));
    detail::sort_pairs<ElementOf<Keys>, ElementOf<Values>, detail::order_of<Less>>(window_of(keys), window_of(values));
  }
}

/// A new stream of the positions that would sort `x` stably: {1, 0, 2} for {2, 1, 2}. `x` has rank 1, and stays as it
/// is.
template <Lazy X, detail::NaturalOrderOf<X> Less = std::less<>>
[[nodiscard]] Stream<std::int64_t> argsort(const X& x, Less /*less*/ = {}) {
  static_assert(detail::OperandCheck<X>::passes);
  if constexpr (detail::check_flat<X>()) {
    return detail::sorted_positions<detail::order_of<Less>>(eval(x));
  } else {
    return {};
  }
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
STREAMDSL_DETAIL_ENTRY void streamdsl::detail::check_pairs(const Window& keys, const Window& values) {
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
#endif
