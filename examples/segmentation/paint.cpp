// Fills and outlines regions, on the host.
#include "segmentation/paint.hpp"

#include <algorithm>

namespace examples {
namespace {

void fill_with_means(Plane& plane, const std::vector<int>& regions) {
  const auto region_of = [&](std::size_t pixel) { return static_cast<std::size_t>(regions[pixel]); };
  std::vector<double> totals(static_cast<std::size_t>(std::ranges::max(regions)) + 1);
  std::vector<double> areas(totals.size());
  for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
    totals[region_of(pixel)] += plane[pixel];
    areas[region_of(pixel)] += 1;
  }
  for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
    plane[pixel] = static_cast<float>(totals[region_of(pixel)] / areas[region_of(pixel)]);
  }
}

// Lines are thicker in a large picture, so that they show when it is scaled to fit a screen.
void outline(Plane& plane, const std::vector<int>& regions, std::size_t rows, std::size_t columns) {
  const std::size_t thickness = 1 + std::max(rows, columns) / 1500;
  for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
    const bool ends_across = pixel % columns + thickness < columns && regions[pixel + thickness] != regions[pixel];
    const bool ends_down = pixel / columns + thickness < rows && regions[pixel + thickness * columns] != regions[pixel];
    if (ends_across || ends_down) {
      plane[pixel] *= 0.25f;
    }
  }
}

}  // namespace

Image paint_regions(Image image, const std::vector<int>& regions) {
  for (Plane& plane : image.colours) {
    fill_with_means(plane, regions);
    outline(plane, regions, static_cast<std::size_t>(image.rows), static_cast<std::size_t>(image.columns));
  }
  return image;
}

}  // namespace examples
