// Diffusion against plain loops in double, and region growing against Dijkstra's algorithm.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>
#include <tuple>
#include <utility>

#include "common/sample_picture.hpp"
#include "segmentation/diffusion.hpp"
#include "segmentation/paint.hpp"
#include "segmentation/regions.hpp"
#include "support/catch.hpp"

namespace {

using examples::Image;
using examples::Plane;
using examples::Seed;

// Small multiples of 1/256 make the costs of paths exact, and few levels make ties common.
Image random_image(int rows, int columns, unsigned levels) {
  std::mt19937 engine(1);
  Image image{rows, columns, std::vector(3, Plane(static_cast<std::size_t>(rows * columns))), std::nullopt};
  for (Plane& plane : image.colours) {
    std::generate(plane.begin(), plane.end(), [&] { return static_cast<float>(engine() % levels) / 256; });
  }
  return image;
}

std::vector<std::size_t> neighbours(const Image& image, std::size_t pixel) {
  const int row = static_cast<int>(pixel) / image.columns;
  const int column = static_cast<int>(pixel) % image.columns;
  std::vector<std::size_t> found;
  for (const auto& [y, x] : {std::pair{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}}) {
    if (y >= 0 && y < image.rows && x >= 0 && x < image.columns) {
      found.push_back(static_cast<std::size_t>(y * image.columns + x));
    }
  }
  return found;
}

std::array<double, 3> difference(const Image& image, std::size_t from, std::size_t to) {
  const auto in = [&](const Plane& plane) { return double{plane[to]} - plane[from]; };
  return {in(image.colours[0]), in(image.colours[1]), in(image.colours[2])};
}

Image diffused_once(const Image& image, double contrast) {
  Image result = image;
  for (std::size_t pixel = 0; pixel < image.colours[0].size(); ++pixel) {
    for (const std::size_t neighbour : neighbours(image, pixel)) {
      const auto change = difference(image, pixel, neighbour);
      const double steepness = std::hypot(change[0], change[1], change[2]) / std::sqrt(3) / contrast;
      for (std::size_t colour = 0; colour < 3; ++colour) {
        result.colours[colour][pixel] += static_cast<float>(0.2 * change[colour] / (1 + steepness * steepness));
      }
    }
  }
  return result;
}

std::vector<int> dijkstra(const Image& image, const std::vector<Seed>& seeds) {
  std::set<std::tuple<double, int, std::size_t>> frontier;
  for (const Seed& seed : seeds) {
    frontier.emplace(0, seed.region, seed.row * image.columns + seed.column);
  }
  std::vector<int> regions(image.colours[0].size(), -1);
  while (!frontier.empty()) {
    const auto [cost, region, pixel] = frontier.extract(frontier.begin()).value();
    if (regions[pixel] < 0) {
      regions[pixel] = region;
      for (const std::size_t neighbour : neighbours(image, pixel)) {
        const auto [red, green, blue] = difference(image, pixel, neighbour);
        frontier.emplace(cost + 0x1p-20 + red * red + green * green + blue * blue, region, neighbour);
      }
    }
  }
  return regions;
}

}  // namespace

TEST_CASE("segmentation's diffusion equals plain loops", "[examples]") {
  const auto size = GENERATE(std::pair{1, 1}, std::pair{1, 9}, std::pair{7, 2}, std::pair{33, 70});
  const int steps = GENERATE(0, 1, 4);
  CAPTURE(size.first, size.second, steps);
  Image expected = random_image(size.first, size.second, 64);
  const Image smooth = examples::to_image(examples::diffuse(examples::opaque_pixels(expected), steps, 0.1f));
  for (int step = 0; step < steps; ++step) {
    expected = diffused_once(expected, 0.1);
  }
  for (std::size_t colour = 0; colour < 3; ++colour) {
    CHECK_THAT(smooth.colours[colour], Catch::Matchers::Approx(expected.colours[colour]).margin(1e-5f));
  }
}

TEST_CASE("segmentation's regions equal those of Dijkstra's algorithm", "[examples]") {
  const auto [rows, columns] = GENERATE(std::pair{1, 9}, std::pair{7, 1}, std::pair{33, 70}, std::pair{65, 18});
  const unsigned levels = GENERATE(1u, 2u, 16u);
  const Image image = random_image(rows, columns, levels);
  CAPTURE(image.rows, image.columns, levels);
  const std::vector<Seed> seeds{
      {0, 0, 2}, {rows / 2, columns / 2, 0}, {rows - 1, columns - 1, 1}, {rows / 3, columns / 3, 2}};
  CHECK(examples::grow_regions(examples::opaque_pixels(image), seeds).to_vector() == dijkstra(image, seeds));
}

TEST_CASE("segmentation's grid finds the sample's ground and the seven parts of its discs", "[examples]") {
  const std::vector<Seed> seeds = examples::grid_of_seeds(examples::sample_picture(), 0.15f);
  CHECK(std::ranges::max(seeds, {}, &Seed::region).region == 7);
}

TEST_CASE("segmentation takes a seed's column first, and one region from each text", "[examples]") {
  std::vector<std::array<int, 3>> found;
  for (const Seed& seed : examples::parse_seeds({"8,1+0,2", " 3, 4 "}, 5, 9)) {
    found.push_back({seed.row, seed.column, seed.region});
  }
  CHECK(found == std::vector<std::array<int, 3>>{{1, 8, 0}, {2, 0, 0}, {4, 3, 1}});
}

TEST_CASE("segmentation sees a grey, translucent picture on a grey ground", "[examples]") {
  const Image image{1, 3, {Plane{1, 1, 0}}, Plane{1, 0.5f, 0}};
  CHECK(examples::to_image(examples::opaque_pixels(image)).colours == std::vector(3, Plane{1, 0.75f, 0.5f}));
}

TEST_CASE("segmentation paints mean colours and outlines", "[examples]") {
  const Image image{2, 3, {Plane{0, 1, 1, 0.25f, 0.75f, 1}}, std::nullopt};
  CHECK(examples::paint_regions(image, {0, 0, 1, 0, 0, 1}).colours[0] == Plane{0.5f, 0.125f, 1, 0.5f, 0.125f, 1});
}
