// Native code for indexed loads, stores and atomics.
#pragma once

#include "streamdsl/native/atomic.hpp"
#include "streamdsl/native/edges.hpp"
#include "streamdsl/native/frame.hpp"
#include "streamdsl/native/interior.hpp"
#include "streamdsl/native/pixels.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Every lane's place is valid, since indices clamp. `inside` tells the lanes that needed no clamping.
struct Places {
  std::byte* base;
  Offsets offsets;
  Mask inside;
};

STREAMDSL_DETAIL_INLINE void advance(Places& places, std::int32_t index, std::int32_t extent, std::int64_t step) {
  places.base += clamp_index(index, extent) * step;
  places.inside &= splat(is_inside(index, extent));
}

STREAMDSL_DETAIL_INLINE void advance(Places& places, Mask indices, std::int32_t extent, std::int64_t step) {
  const Mask clamped = compute<Op::max, std::int32_t>(compute<Op::min, std::int32_t>(indices, splat(extent - 1)));
  const auto wide = widen<std::int64_t>(__builtin_bit_cast(Native<std::uint32_t>, clamped));
  places.offsets = {places.offsets.low + wide.low * step, places.offsets.high + wide.high * step};
  places.inside &= (indices >= 0) & (indices < extent);
}

// The load, store or atomic that is instruction `id`.
template <class P, Id id>
class Access {
  static constexpr const ir::Instruction& instruction = P::program.code[id];
  static constexpr const ir::Resource& resource = P::program.resources[instruction.resource];
  static constexpr const ir::Instruction& location = P::program.code[instruction.operands[0]];
  static constexpr Variation variation = P::variation(instruction.operands[0]);
  static constexpr int last = resource.extents.rank - 1;
  static constexpr bool is_private = resource.role == Role::private_array;
  static constexpr bool is_scatter = resource.role == Role::scatter;
  static constexpr std::int64_t element_step = is_private ? P::analysis.private_offset(resource, resource.field_count)
                                               : resource.role == Role::table ? 8 * resource.field_count
                                                                              : resource.element_size;
  static constexpr Id unfolded = P::analysis.unfolded_index(P::program, instruction.operands[0]);
  static constexpr bool has_chosen_edges =
      unfolded != ir::no_id && P::program.code[location.operands[last]].op == Op::select;
  static constexpr Outside outside = unfolded == ir::no_id ? (is_scatter ? Outside::zero : Outside::clamp)
                                     : P::program.code[location.operands[last]].op == Op::wrap ? Outside::wrap
                                                                                               : Outside::mirror;
  static constexpr int spacing = P::analysis.behaviours[instruction.operands[0]].spacing;
  static constexpr int gap = spacing < 0 ? -spacing : spacing;
  using T = Stored<instruction.type>;

 public:
  STREAMDSL_DETAIL_INLINE static auto load(Frame<P>& frame) {
    if constexpr (P::note(id).is_steady) {
      if (frame.in_interior) {
        const std::byte* const first = base(frame) + Steady<P, id>::offset(frame);
        prefetch_if_leading(first, 0);
        return gap > 1 ? load_pack<T, most(gap, 1) * element_step>(first) : load_run(first);
      }
    }
    if constexpr (is_private && variation == Variation::uniform) {
      return load_pack<Lane<T>, sizeof(Lane<T>)>(locate<last + 1>(frame).base);
    } else if constexpr (is_private) {
      const Places places = locate_private(frame);
      return gather<Lane<T>>(places.base, places.offsets);
    } else if constexpr (P::alone && last == 0 && !is_array(resource.role)) {
      return load_alone(frame);
    } else if constexpr (variation == Variation::uniform) {
      const Places places = locate<last + 1>(frame);
      return !is_scatter || places.inside[0] != 0 ? cpu::load<T>(places.base) : T{};
    } else if constexpr (variation == Variation::linear || (unfolded != ir::no_id && !has_chosen_edges)) {
      const Places row = locate<last>(frame);
      const std::int32_t first = scalar_of<(unfolded != ir::no_id ? unfolded : location.operands[last])>(frame);
      prefetch_if_leading(row.base, first);
      const Pack<T> values = fits_row(frame, first)
                                 ? load_run(row.base + first * element_step)
                                 : load_at_edge<T, outside>(row.base, first, extent<last>(frame), step<last>(frame));
      return is_scatter ? select<T>(row.inside, values, Pack<T>{}) : values;
    } else {
      if constexpr (has_chosen_edges) {
        if (const std::int32_t first = scalar_of<unfolded>(frame); fits_row(frame, first)) {
          const std::byte* const row = locate<last>(frame).base;
          prefetch_if_leading(row, first);
          return load_run(row + first * element_step);
        }
      }
      if constexpr (P::nearly_linear(instruction.operands[0])) {
        if (const std::int32_t first = first_of_run(frame); fits_row(frame, first) && lanes_agree<last>(frame)) {
          const Places row = locate<last, true>(frame);
          prefetch_if_leading(row.base, first);
          const Pack<T> values = load_run(row.base + first * element_step);
          return is_scatter ? select<T>(row.inside, values, Pack<T>{}) : values;
        }
      }
      if constexpr (gap > 1) {
        if (const Mask indices = pack_of<location.operands[last]>(frame); is_spaced_run(frame, indices)) {
          const Places row = locate<last>(frame);
          prefetch_if_leading(row.base, indices[0]);
          const Pack<T> values = load_pack<T, gap * element_step>(row.base + indices[0] * element_step);
          return is_scatter ? select<T>(row.inside, values, Pack<T>{}) : values;
        }
      }
      const Places places = locate<last + 1>(frame);
      const Pack<T> values = gather<T>(places.base, places.offsets);
      return is_scatter ? select<T>(places.inside, values, Pack<T>{}) : values;
    }
  }

  STREAMDSL_DETAIL_INLINE static void store(Frame<P>& frame) {
    const Pack<T> values = pack_of<instruction.operands[1]>(frame);
    if constexpr (P::note(id).is_steady) {
      if (frame.in_interior && all(frame.running)) {
        store_pack<T, Steady<P, id>::step>(base(frame) + Steady<P, id>::offset(frame), values);
        return;
      }
    }
    if constexpr (is_private && variation == Variation::uniform) {
      store_pack<Lane<T>, sizeof(Lane<T>)>(locate<last + 1>(frame).base,
                                           P::divergent(id) ? select<T>(frame.running, values, load(frame)) : values);
    } else if constexpr (is_private) {
      const Places places = locate_private(frame);
      scatter<Lane<T>>(places.base, places.offsets, values, frame.running);
    } else {
      if constexpr (P::nearly_linear(instruction.operands[0])) {
        const Places row = locate<last>(frame);
        const std::int32_t first = first_of_run(frame);
        if (fits_row(frame, first) && all(writers(frame, row))) {
          store_pack<T, element_step>(row.base + first * element_step, values);
          return;
        }
      }
      if constexpr (gap > 1) {
        const Places row = locate<last>(frame);
        const Mask indices = pack_of<location.operands[last]>(frame);
        if (is_spaced_run(frame, indices) && all(writers(frame, row))) {
          store_pack<T, gap * element_step>(row.base + indices[0] * element_step, values);
          return;
        }
      }
      const Places places = locate<last + 1>(frame);
      scatter<T>(places.base, places.offsets, values, writers(frame, places));
    }
  }

  STREAMDSL_DETAIL_INLINE static Pack<T> atomic(Frame<P>& frame) {
    constexpr auto kind = static_cast<ir::Atomic>(instruction.flags);
    const Pack<T> values = pack_of<instruction.operands[1]>(frame);
    const Pack<T> expected = pack_of<instruction.operands[kind == ir::Atomic::compare_exchange ? 2 : 1]>(frame);
    const Places places = is_private ? locate_private(frame) : locate<last + 1>(frame);
    return update_lanes<kind, is_scatter, T>(places.base, places.offsets, values, expected, writers(frame, places));
  }

  // For a linear location in a stream: whether `count` neighbours lie side by side in its row, and where.
  STREAMDSL_DETAIL_INLINE static bool find_run(Frame<P>& frame, std::int64_t count, const std::byte*& place) {
    const auto first = static_cast<std::uint32_t>(scalar_of<location.operands[last]>(frame));
    const bool fits = __builtin_expect_with_probability(first <= source(frame).dense - count, 1, 0.99);
    if (fits) {
      place = locate<last>(frame).base + first * element_step;
      prefetch_if_leading(place, 0);
    }
    return fits;
  }

 private:
  // For one instance, from a stream of one axis.
  STREAMDSL_DETAIL_INLINE static T load_alone(Frame<P>& frame) {
    // One branch stands for the clamp and the stride.
    const auto index = static_cast<std::uint32_t>(scalar_of<location.operands[0]>(frame));
    if (__builtin_expect_with_probability(index < source(frame).dense, 1, 0.99)) {
      if constexpr (P::program.code[location.operands[0]].op == Op::count_begin) {
        prefetch_beyond(base(frame) + index * element_step);
      }
      return cpu::load<T>(base(frame) + index * element_step);
    }
    // Unless it loses sight of the index, g++ keeps this address up to date in each trip of a loop.
    auto hidden = static_cast<std::int32_t>(index);
    __asm__("" : "+r"(hidden));
    const std::int32_t length = extent<0>(frame);
    return !is_scatter || is_inside(hidden, length)
               ? cpu::load<T>(base(frame) + clamp_index(hidden, length) * step<0>(frame))
               : T{};
  }

  // Other threads may be writing the other fields of a Scatter's elements.
  STREAMDSL_DETAIL_INLINE static Pack<T> load_run(const std::byte* first) {
    if constexpr (resource.role == Role::gather && is_pixel(resource)) {
      constexpr std::int64_t offset = resource.fields[instruction.part].offset;
      return load_pixel_field<T, element_step, offset>(first - offset);
    } else {
      return load_pack<T, element_step>(first);
    }
  }

  STREAMDSL_DETAIL_INLINE static void prefetch_if_leading([[maybe_unused]] const std::byte* row,
                                                          [[maybe_unused]] std::int64_t index) {
    if constexpr (P::note(id).leads) {
      prefetch_beyond<least(most(gap, 1) * element_step * lanes, tuning::most_prefetched_bytes)>(
          host_pointer<std::byte>(host_address(row) + static_cast<std::uint64_t>(index * element_step)));
    }
  }

  STREAMDSL_DETAIL_INLINE static std::byte* base(Frame<P>& frame) {
    constexpr std::int64_t start = P::analysis.array_offsets[instruction.resource];
    if constexpr (is_private) {
      constexpr std::int64_t field = P::analysis.private_offset(resource, instruction.part);
      return frame.privates + start + field;
    } else if constexpr (resource.role == Role::table) {
      return host_pointer<std::byte>(host_address(P::program.words + resource.first_word + instruction.part));
    } else {
      constexpr std::int64_t field = resource.fields[instruction.part].offset;
      return (is_array(resource.role) ? frame.shared + start : source(frame).data) + field;
    }
  }

  STREAMDSL_DETAIL_INLINE static const Source& source(Frame<P>& frame) {
    constexpr int number = is_array(resource.role) ? 0 : instruction.resource;
    return frame.sources[number];
  }

  template <int Axis>
  STREAMDSL_DETAIL_INLINE static std::int32_t extent(Frame<P>& frame) {
    if constexpr (is_array(resource.role)) {
      return std::integral_constant<std::int32_t, resource.extents[Axis]>::value;
    } else {
      return source(frame).extents[Axis];
    }
  }

  template <int Axis>
  STREAMDSL_DETAIL_INLINE static std::int64_t step(Frame<P>& frame) {
    if constexpr (!is_array(resource.role)) {
      return source(frame).steps[Axis];
    } else if constexpr (Axis == last) {
      return element_step;
    } else {
      return step<Axis + 1>(frame) * extent<Axis + 1>(frame);
    }
  }

  // The first lane's index on the last axis, if each next lane has one more. Otherwise -1, which fits no row.
  STREAMDSL_DETAIL_INLINE static std::int32_t first_of_run(Frame<P>& frame) {
    if constexpr (variation == Variation::linear) {
      return scalar_of<location.operands[last]>(frame);
    } else {
      const Mask indices = pack_of<location.operands[last]>(frame);
      return any(indices != count_from(indices[0])) ? -1 : indices[0];
    }
  }

  // Whether the lanes lie `gap` apart, within a row that has no gaps.
  STREAMDSL_DETAIL_INLINE static bool is_spaced_run(Frame<P>& frame, Mask indices) {
    const auto numbers = __builtin_bit_cast(Native<std::uint32_t>, indices);
    const std::int64_t length = is_array(resource.role) ? extent<last>(frame) : std::int64_t{source(frame).dense};
    const bool is_spaced = spacing > 0 || !any(numbers - numbers[0] != count_from(0U) * gap);
    return __builtin_expect_with_probability(is_spaced && numbers[0] + gap * std::int64_t{lanes - 1} < length, 1, 0.99);
  }

  // Whether all lanes have the same indices on the first `Count` axes.
  template <int Count>
  STREAMDSL_DETAIL_INLINE static bool lanes_agree([[maybe_unused]] Frame<P>& frame) {
    if constexpr (Count == 0) {
      return true;
    } else if constexpr (P::variation(location.operands[Count - 1]) == Variation::uniform) {
      return lanes_agree<Count - 1>(frame);
    } else {
      const Mask indices = pack_of<location.operands[Count - 1]>(frame);
      return !any(indices != indices[0]) && lanes_agree<Count - 1>(frame);
    }
  }

  // At the odds of a plain __builtin_expect, the loops at the edge would get the registers.
  STREAMDSL_DETAIL_INLINE static bool fits_row(Frame<P>& frame, std::int32_t first) {
    const std::uint32_t starts = is_array(resource.role) ? starts_in_row(extent<last>(frame)) : source(frame).starts;
    return __builtin_expect_with_probability(static_cast<std::uint32_t>(first) < starts, 1, 0.99);
  }

  // Applies the indices of the first `Count` axes. An index proved in range may still be out of it in idle lanes.
  template <int Count, bool LanesAgree = false>
  STREAMDSL_DETAIL_INLINE static Places locate(Frame<P>& frame) {
    if constexpr (Count == 0) {
      return {base(frame), Offsets(), splat(true)};
    } else {
      constexpr int axis = Count - 1;
      constexpr Id index = location.operands[axis];
      Places places = locate<axis, LanesAgree>(frame);
      if constexpr (P::variation(index) != Variation::uniform && LanesAgree) {
        advance(places, std::int32_t{pack_of<index>(frame)[0]}, extent<axis>(frame), step<axis>(frame));
      } else if constexpr (P::variation(index) != Variation::uniform) {
        advance(places, pack_of<index>(frame), extent<axis>(frame), step<axis>(frame));
      } else if constexpr ((location.flags >> axis & 1) != 0) {
        places.base += scalar_of<index>(frame) * step<axis>(frame);
      } else if (P::alone && __builtin_expect(is_inside(scalar_of<index>(frame), extent<axis>(frame)), 1)) {
        places.base += scalar_of<index>(frame) * step<axis>(frame);  // A branch keeps the clamp off the critical path.
      } else {
        advance(places, scalar_of<index>(frame), extent<axis>(frame), step<axis>(frame));
      }
      return places;
    }
  }

  // Each lane has its own place within the pack that its indices choose.
  STREAMDSL_DETAIL_INLINE static Places locate_private(Frame<P>& frame) {
    Places places = locate<last + 1>(frame);
    advance(places, count_from(0), lanes, sizeof(Lane<T>));
    return places;
  }

  STREAMDSL_DETAIL_INLINE static Mask writers(Frame<P>& frame, const Places& places) {
    return is_scatter ? frame.running & places.inside : frame.running;
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
