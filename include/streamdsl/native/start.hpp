// Sets a frame up from a call.
#pragma once

#include "streamdsl/core/struct.hpp"
#include "streamdsl/native/frame.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// What an empty stream reads as.
alignas(tuning::alignment) inline constexpr std::byte zeros[max_element_size] = {};

STREAMDSL_DETAIL_INLINE void copy_axes(std::int32_t (&to)[max_rank], const std::int32_t (&from)[max_rank]) {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = from[2];
  to[3] = from[3];
}

template <Role role, int Rank>
STREAMDSL_DETAIL_INLINE void bind(Source& source, const NativeCall& call, std::size_t number) {
  if constexpr (is_elementwise(role)) {
    source.data = call.elements[number];
  } else if constexpr (role == Role::uniform) {
    source.data = host_pointer<std::byte>(call.arguments[number].address);
  } else {
    const Region& region = call.arguments[number];
    // Not size(), which is cold: g++ would take all the code after it for cold too, and optimise it for size.
    const bool empty = region.extents.product() == 0;
    const std::int64_t size = empty ? 0 : region.element_size;
    const auto extent = [&](int axis) { return static_cast<std::int32_t>(region.extents[axis]); };
    const std::int32_t dense = !empty && region.strides[Rank - 1] == 1 ? extent(Rank - 1) : 0;
    source = {host_pointer<std::byte>(empty ? host_address(zeros) : region.address),
              {extent(0), extent(1), extent(2), extent(3)},
              {region.strides[0] * size, region.strides[1] * size, region.strides[2] * size, region.strides[3] * size},
              static_cast<std::uint32_t>(dense),
              starts_in_row(dense)};
  }
}

template <class P, std::size_t... Number>
STREAMDSL_DETAIL_INLINE void bind_all([[maybe_unused]] Frame<P>& frame, [[maybe_unused]] const NativeCall& call,
                                      std::index_sequence<Number...> /*parameters*/) {
  (bind<P::program.resources[Number].role, P::program.resources[Number].extents.rank>(frame.sources[Number], call,
                                                                                      Number),
   ...);
}

template <class P>
STREAMDSL_DETAIL_INLINE void start(Frame<P>& frame, const NativeCall& call) {
  bind_all(frame, call, std::make_index_sequence<static_cast<std::size_t>(P::program.parameter_count)>{});
  copy_axes(frame.index, call.index);
  copy_axes(frame.domain, call.domain);
  copy_axes(frame.group_id, call.group_id);
  frame.shared = frame.privates = call.scratch;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
