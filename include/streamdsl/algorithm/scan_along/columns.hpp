// How both backends scan long columns: the totals of their pieces, a scan of those, and the pieces again.
#pragma once

#include "streamdsl/backend/primitive.hpp"

namespace streamdsl::detail {

// The product of the later axes' extents, and so the distance between neighbours on this one.
constexpr std::int64_t elements_after(const Axes& extents, int axis) {
  std::int64_t row = 1;
  while (++axis < extents.rank) {
    row *= extents[axis];
  }
  return row;
}

struct Columns {
  int axis;
  bool inclusive;
  const KernelInfo* copy;  // Reads the pieces' totals as a source.
};

// One pass over a source. With no `out`, it writes the pieces' totals. Otherwise they are the pieces' starts, if any.
struct ColumnPass {
  const Launch& source;
  Columns columns;
  std::int64_t piece_length;
  const Window& pieces;
  const Region* out;
};

// A Method has piece_length(extents, axis) and run(pass).
template <class Method>
STREAMDSL_DETAIL_COLD void scan_in_pieces(Backend& backend, const Method& method, const Launch& source,
                                          const Region& out, const Columns& columns) {
  const std::int64_t piece_length = method.piece_length(source.extents, columns.axis);
  Axes counts = source.extents;
  counts[columns.axis] = divide_up(counts[columns.axis], piece_length);
  Window pieces;
  if (counts[columns.axis] > 1) {
    pieces = allocate_window(backend, out.element_size, counts);
    method.run({source, columns, piece_length, pieces, nullptr});
    const Region arguments[] = {{}, pieces.region};
    const Launch totals{columns.copy, Axes::filled(counts.rank, 0), counts, arguments};
    scan_in_pieces(backend, method, totals, pieces.region, {columns.axis, false, columns.copy});
  }
  method.run({source, columns, piece_length, pieces, &out});
}

}  // namespace streamdsl::detail
