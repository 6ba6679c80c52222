// How a round of top_k cuts each row into parts, of which it keeps the best entries.
#pragma once

#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

struct RowParts {
  static constexpr std::int64_t shortest_row = 128;  // Up to here, it is quicker to sort the whole row.
  static constexpr std::int64_t shortest_part = 1 << 15;
  static constexpr std::int64_t most_kept = 1 << 15;  // Beyond this, a row has too few parts to fill a device.

  std::int64_t row_length;
  std::int64_t kept;  // Of each part, unless the last has fewer.
  std::int64_t length = most(shortest_part, 8 * kept);

  [[nodiscard]] bool is_worth_a_round() const { return row_length > most(shortest_row, 2 * kept) && kept <= most_kept; }
  [[nodiscard]] std::int64_t count() const { return divide_up(row_length, length); }
  [[nodiscard]] std::int64_t kept_in_row() const {
    return row_length / length * kept + least(kept, row_length % length);
  }
};

}  // namespace streamdsl::detail
