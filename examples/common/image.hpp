// A picture in memory, and its PNG and JPEG files.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace examples {

/// One value a pixel, row by row, from 0 to 1.
using Plane = std::vector<float>;

struct Image {
  int rows = 0;
  int columns = 0;
  std::vector<Plane> colours;  ///< Grey alone, or red, green and blue.
  std::optional<Plane> alpha;
};

/// Reads a PNG or JPEG at its full depth, turned upright if a camera marked it as rotated.
Image read_image(const std::filesystem::path& path);

/// Writes 8 bits a channel, as the PNG or JPEG that the name's extension asks for. JPEG drops alpha.
void write_image(const std::filesystem::path& path, const Image& image);

/// Throws unless write_image knows the name's extension.
void check_image_name(const std::filesystem::path& path);

}  // namespace examples
