// The tape's rule for every stable sort, whatever its order and its segments.
//
// Equal keys keep their order. So if the keys are ranked by their bits before the sort and after it, the same rank
// names the same element, and that gives the permutation.
#pragma once

#include "streamdsl/algorithm/sort/sort.hpp"
#include "streamdsl/autodiff/tape/folds.hpp"

namespace streamdsl::detail::derivative {

// Sets each element of `to` from the one of `from` at its position in `indices`.
STREAMDSL_DETAIL_COLD inline void gather_into(Backend& backend, const Typed& to, const Typed& from,
                                              const Region& indices) {
  const KernelInfo& kernel = made_kernel(1, {to.element, from.element}, 0, [&](const Writer& code) {
    declare(code, to.element, Role::output);
    declare(code, from.element, Role::gather, 1);
    const Id location =
        code.locate(1, code.field_of(Op::element, declare(code, scalar_resource(Type::i32), Role::input), 0));
    for (int field = 0; field < to.element.field_count; ++field) {
      const Id value = code.load(location, field);
      code.write(code.field_of(Op::element, 0, field), value);
    }
  });
  launch_over(backend, kernel, {to.region, from.region, indices});
}

// The positions of the keys, in the order of their bits. Padding has no say.
STREAMDSL_DETAIL_COLD inline Window ranked_by_bits(Backend& backend, const Typed& keys) {
  const Device device(backend.shared_from_this());
  const Stream<std::int32_t> order = iota(keys.region.size(), device);
  const Stream<std::uint32_t> words(keys.region.size(), uninitialized, device);
  for (int number = 0; number < keys.element.field_count; ++number) {
    const Field& field = keys.element.fields[number];
    for (std::uint32_t offset = 0; offset < size_of(field.type); offset += 4) {
      const Field word{unsigned_type(std::min(size_of(field.type), 4U)), field.offset + offset};
      gather_into(backend, {window_of(words).region, scalar_resource(Type::u32)},
                  {keys.region, element_with(keys.region.element_size, {word})}, window_of(order).region);
      radix_sort<std::uint32_t, 4, SortOrder::ascending>(window_of(words), window_of(order),
                                                         static_cast<int>(size_of(word.type)));
    }
  }
  return window_of(order);
}

struct MatchRanks {
  constexpr void operator()(In<std::int32_t> before, In<std::int32_t> after, Scatter<std::int32_t> destinations) const {
    destinations(before) = after;
  }
};

// Returns what is left to do once the sort has run.
STREAMDSL_DETAIL_COLD inline std::function<void()> follow_sort(Recording& recording, const Primitive& primitive) {
  Backend& backend = recording.backend;
  const Region& region = primitive.first<Written>()->region;
  const OperatorInfo* const less = primitive.first<OperatorInfo>();
  const Typed keys{region, less != nullptr ? less->kernel->program->resources[1] : words_of(region)};
  const Window destinations = allocate_window(backend, sizeof(std::int32_t), region.extents);
  visit_touches(primitive, [&](const Region& moved, Use use) {
    if (use != Use::updates || !recording.memories.is_active(moved)) {
      return;
    }
    const Resource floats = recording.memories.floats_in(moved);
    recording.add_step([&backend, place = recording.memories.place_of(moved), floats, destinations] {
      if (place.has_derivatives()) {
        const Window sorted = place.take();
        const Window unsorted = allocate_window(backend, sorted.region.element_size, place.region.extents);
        const Resource words = words_of(sorted.region);
        gather_into(backend, {unsorted.region, words}, {sorted.region, words}, destinations.region);
        place.add(floats, unsorted, place.stored(floats));
      }
    });
    recording.memories.activate({moved, floats});
  });
  return [&backend, keys, destinations, before = ranked_by_bits(backend, keys)] {
    const Window after = ranked_by_bits(backend, keys);
    launch_over(backend, plain_kernel<MatchRanks>, {before.region, after.region, destinations.region});
  };
}

}  // namespace streamdsl::detail::derivative
