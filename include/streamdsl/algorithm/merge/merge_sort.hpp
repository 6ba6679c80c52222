// Stable sorts by a comparator.
#pragma once

#include "streamdsl/algorithm/merge/comparator.hpp"
#include "streamdsl/algorithm/merge/loops.hpp"
#include "streamdsl/algorithm/sort/sort.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// Both are dense, and there are at least two keys. Values have 0, 4 or 8 bytes.
void merge_sort(Runtime& runtime, const OperatorInfo& less, const Written& keys, const Written& values);
}  // namespace vulkan

inline namespace STREAMDSL_DETAIL_ISA {

// `Item` is void when there are no values. Whatever is not a plain word follows a sorted list of positions.
template <Storable Key, class Item, class Less>
void merge_sort(const char* name, const Window& keys, const Window& values, const Less& less) {
  using Bound = BoundComparator<Key, Less>;
  const Bound bound(name, less);
  if (keys.region.size() < 2) {
    return;
  }
  const DenseOutput<Key> dense_keys(keys);
  dense_keys.load();
  const auto sort_with = [&]<std::size_t Bytes>(const Window& words) {
    keys.backend()->run({name, cpu::merge_sort<Key, Bytes, Bound::code>,
                         STREAMDSL_DETAIL_GPU_METHOD(vulkan::merge_sort), bound.info(),
                         Written(dense_keys.window(), Use::updates), Written(words, Use::updates)});
  };
  if constexpr (std::is_void_v<Item>) {
    sort_with.template operator()<0>({});
  } else if constexpr (sizeof(Item) == 4 || sizeof(Item) == 8) {
    const DenseOutput<Unsigned<sizeof(Item)>> dense_values(values);
    dense_values.load();
    sort_with.template operator()<sizeof(Item)>(dense_values.window());
    dense_values.finish();
  } else {
    const View<const Item> old_values(values);
    const Stream<std::int32_t> order = iota(old_values.size(), old_values.device());
    sort_with.template operator()<4>(window_of(order));
    copy_window<Item>(values, window_of(eval(gather(old_values, order))));
  }
  dense_keys.finish();
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Sorts so that no element is `less` than one before it. Equal elements keep their order. `less` is a lambda over two
/// elements, and may capture values. If it is no strict order, the keys end in some order, and none is lost.
/// Example: `sd::sort(x, [](auto a, auto b) { return sd::abs(a) < sd::abs(b); })` turns {-3, 1, -2} into {1, -2, -3}.
template <class Keys, class Less>
requires(Lazy<Keys> && !detail::NaturalOrderOf<Less, Keys>) void sort(Keys&& keys, const Less& less) {
  detail::require_lasting<Keys>();
  if constexpr (detail::check_flat_output<Keys>()) {
    detail::merge_sort<ElementOf<Keys>, void>("sort", window_of(keys), {}, less);
  }
}

/// Likewise, and each value moves with its key.
template <class Keys, class Values, class Less>
requires(!detail::NaturalOrderOf<Less, Keys>) void sort_by_key(Keys&& keys, Values&& values, const Less& less) {
  if constexpr (detail::owns_storage<Values>) {
    detail::require_lasting<Keys>();
  }
  if constexpr (detail::check_flat_output<Keys>() && detail::check_flat_output<Values>()) {
    detail::check_pairs(window_of(keys), window_of(values));
    detail::merge_sort<ElementOf<Keys>, ElementOf<Values>>("sort_by_key", window_of(keys), window_of(values), less);
  }
}

/// The positions of the elements of `x`, in the order that `sort` would give them.
template <Lazy X, class Less>
requires(!detail::NaturalOrderOf<Less, X>) [[nodiscard]] Stream<std::int64_t> argsort(const X& x, const Less& less) {
  static_assert(detail::OperandCheck<X>::passes);
  if constexpr (detail::check_flat<X>()) {
    const Stream<ElementOf<X>> keys = x;
    const Stream<std::int32_t> order = iota(keys.size(), keys.device());
    detail::merge_sort<ElementOf<X>, std::int32_t>("argsort", window_of(keys), window_of(order), less);
    return cast<std::int64_t>(order);
  } else {
    return {};
  }
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/merge/cpu.hpp"
#endif
