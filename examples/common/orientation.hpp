// The Exif orientation of a JPEG, which stb ignores. Without it, a phone's portrait photos come out sideways.
#pragma once

#include <string_view>

namespace examples {

/// What turns the stored pixels upright, in this order.
struct Orientation {
  bool reverse_rows = false;
  bool reverse_columns = false;
  bool transpose = false;
};

/// A file of another kind, or with missing or damaged Exif data, counts as upright.
Orientation jpeg_orientation(std::string_view file);

}  // namespace examples
