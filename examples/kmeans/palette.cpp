// k-means in array expressions.
#include "kmeans/palette.hpp"

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace sd = streamdsl;

namespace examples {
namespace {

using Positions = sd::Stream<std::int64_t>;

Positions nearest_in(const Colours& palette, const Colours& pixels) {
  auto gaps = pixels.unsqueezed(1) - palette;  // Every pixel against every colour, and never stored.
  return sd::argmin_along(sd::dot(gaps, gaps), 1).flat();
}

}  // namespace

// Each new colour is drawn with odds that grow as the square of its distance from the nearest one so far.
Colours first_palette(const Colours& pixels, const Weights& weights, int count) {
  std::mt19937_64 engine(1);
  std::vector<sd::int3> palette{pixels.read(sd::argmax(weights))};
  Weights odds = weights * (3 * 255 * 255);
  Positions running(pixels.size());
  while (std::ssize(palette) < count) {
    auto gaps = pixels - palette.back();
    odds = sd::min(odds, weights * sd::dot(gaps, gaps));
    sd::inclusive_scan(running, odds, 0, std::plus<>{});
    const auto total = static_cast<std::uint64_t>(running.read(running.size() - 1));
    if (total == 0) {
      break;
    }
    const auto drawn = static_cast<std::int64_t>(engine() % total);
    palette.push_back(pixels.read(sd::count(running <= drawn)));
  }
  return Colours(palette);
}

Colours refine_palette(Colours palette, const Colours& pixels, const Weights& weights, int steps) {
  for (int step = 0; step < steps; ++step) {
    const Positions nearest = nearest_in(palette, pixels);
    sd::Stream<sd::long3> sums(palette.size());
    sd::Stream<std::int64_t> masses(palette.size());
    sd::scatter(sums, nearest, weights * pixels, std::plus<>{});
    sd::scatter(masses, nearest, weights, std::plus<>{});
    auto means = sd::cast<sd::int3>((sums + masses / 2) / sd::max(masses, 1));
    Colours moved = sd::select(masses > 0, means, palette);
    if (sd::count(sd::any(moved != palette)) == 0) {
      break;
    }
    swap(palette, moved);
  }
  return palette;
}

Colours paint_with(const Colours& palette, const Colours& pixels) {
  return sd::gather(palette, nearest_in(palette, pixels));
}

}  // namespace examples
