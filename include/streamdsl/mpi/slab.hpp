// One rank's part of a split stream, whatever its element type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/mpi/communicator.hpp"
#include "streamdsl/mpi/rows.hpp"

namespace streamdsl::detail::mpi {

inline Rows own_rows(const Communicator& communicator, const Axes& shape) {
  return Partition{shape[0], communicator.size()}.rows_of(communicator.rank());
}

// Indices stay those of the whole stream, so that iota, and the streams that every rank holds whole, line up.
inline Portion own_portion(const Communicator& communicator, const Axes& shape) {
  const Rows rows = own_rows(communicator, shape);
  Portion portion = whole_portion(shape);
  portion.begin[0] = rows.first;
  portion.end[0] = rows.end;
  return portion;
}

// A position in a row. Its other coordinates are those of `rest`.
template <int N>
Index<N> corner(std::int64_t row, const Axes& rest) {
  return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
    return Index<N>((Axis == 0 ? row : rest[Axis])...);
  }
  (std::make_integer_sequence<int, N>{});
}

[[noreturn]] STREAMDSL_DETAIL_COLD inline void refuse_placeholder(const char* call) {
  fail(ErrorCode::invalid_argument,
       {call, ": this mpi::Stream has no communicator, as it was default-constructed or moved from; assign one to it"});
}

// What all ranks know alike of a split stream, besides its shape.
struct Layout {
  std::shared_ptr<const Communicator> communicator;  // Null in a placeholder, which has no storage either.
  std::uint64_t devices = 0;                         // A hash of every rank's device.
  std::int64_t halo = 0;
};

struct Slab {
  Layout layout;
  Rows rows;
  // Has the whole stream's shape, and addresses that hold only for this rank's rows and halos.
  Window whole;

  // The contents are unspecified.
  STREAMDSL_DETAIL_COLD static Slab allocate(const Layout& layout, Backend& backend, std::int64_t element_size,
                                             const Axes& shape) {
    const Rows rows = own_rows(*layout.communicator, shape);
    if (layout.halo < 0 || layout.halo > (max_extent - rows.count()) / 2) {
      fail(ErrorCode::invalid_argument, {"mpi::Stream: a halo of ", layout.halo, " around ", rows.count(),
                                         " rows is not valid; keep it at least 0, and the total below 2^31"});
    }
    Axes stored = shape;
    stored[0] = rows.count() + 2 * layout.halo;
    check_size(stored);
    Slab slab{layout, rows, allocate_window(backend, element_size, stored)};
    slab.whole.buffer->is_split = true;
    slab.whole.region.extents = shape;
    slab.whole.region.address -= slab.bytes_before(rows.first - layout.halo);
    return slab;
  }

  [[nodiscard]] const Axes& shape() const { return whole.region.extents; }
  [[nodiscard]] Backend& backend() const { return *whole.backend(); }
  [[nodiscard]] Partition partition() const { return {shape()[0], layout.communicator->size()}; }

  [[nodiscard]] const Communicator& checked_communicator(const char* call) const {
    if (!layout.communicator) {
      refuse_placeholder(call);
    }
    return *layout.communicator;
  }

  // It wraps around for a negative row, as the address that it is added to may have.
  [[nodiscard]] std::uint64_t bytes_before(std::int64_t row) const {
    return static_cast<std::uint64_t>(row) * static_cast<std::uint64_t>(whole.region.strides[0]) *
           static_cast<std::uint64_t>(whole.region.element_size);
  }

  [[nodiscard]] std::int64_t bytes_in(const Rows& some) const {
    return static_cast<std::int64_t>(bytes_before(some.count()));
  }

  // Rows that this rank holds.
  [[nodiscard]] Window window(const Rows& some) const {
    Window part = whole;
    part.region.address += bytes_before(some.first);
    part.region.extents[0] = some.count();
    return part;
  }

  [[nodiscard]] Window local() const { return window(rows); }
  [[nodiscard]] Window with_halo() const { return window({rows.first - layout.halo, rows.end + layout.halo}); }

  void upload(const Rows& some, const void* from) const {
    if (const Window to = window(some); to.bytes() != 0) {
      backend().upload(*to.buffer, to.byte_offset(), from, to.bytes());
    }
  }

  void zero_halos() const {
    const std::vector<std::byte> zeros(static_cast<std::size_t>(bytes_in({0, layout.halo})));
    upload({rows.first - layout.halo, rows.first}, zeros.data());
    upload({rows.end, rows.end + layout.halo}, zeros.data());
  }

  void download(const Rows& some, void* to) const {
    if (const Window from = window(some); from.bytes() != 0) {
      backend().download(*from.buffer, from.byte_offset(), to, from.bytes());
    }
  }
};

}  // namespace streamdsl::detail::mpi
