// k-means against plain loops, and on the pictures that have too few colours or too little alpha.
#include <algorithm>
#include <cmath>

#include "kmeans/palette.hpp"
#include "kmeans/reduce_colours.hpp"
#include "support/streams.hpp"

namespace {

using examples::Colours;
using examples::Image;
using examples::Plane;
using examples::Weights;
using support::holds;
using HostColours = std::vector<sd::int3>;

HostColours random_colours(int count, unsigned seed) {
  const std::vector<int> levels = support::random_numbers(3 * count, 0, 255, seed);
  return support::tabulate(count, [&](int i) {
    return sd::int3{support::at(levels, 3 * i), support::at(levels, 3 * i + 1), support::at(levels, 3 * i + 2)};
  });
}

std::size_t nearest_on_host(const HostColours& palette, sd::int3 pixel) {
  const auto distance = [&](sd::int3 colour) {
    const int red = colour.x - pixel.x, green = colour.y - pixel.y, blue = colour.z - pixel.z;
    return red * red + green * green + blue * blue;
  };
  return static_cast<std::size_t>(std::ranges::min_element(palette, {}, distance) - palette.begin());
}

HostColours step_on_host(const HostColours& palette, const HostColours& pixels, const std::vector<int>& weights) {
  HostColours moved = palette;
  for (std::size_t cluster = 0; cluster < palette.size(); ++cluster) {
    double red = 0, green = 0, blue = 0, mass = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const int weight = nearest_on_host(palette, pixels[i]) == cluster ? weights[i] : 0;
      red += weight * pixels[i].x;
      green += weight * pixels[i].y;
      blue += weight * pixels[i].z;
      mass += weight;
    }
    const auto mean = [&](double sum) { return static_cast<int>(std::lround(sum / mass)); };
    if (mass > 0) {
      moved[cluster] = {mean(red), mean(green), mean(blue)};
    }
  }
  return moved;
}

Plane plane_of(std::initializer_list<float> levels) {
  Plane plane(levels);
  std::ranges::transform(plane, plane.begin(), [](float level) { return level / 255; });
  return plane;
}

}  // namespace

TEST_CASE("kmeans takes the steps that plain loops take", "[examples]") {
  const HostColours host = random_colours(1021, 1);
  const std::vector<int> host_weights = support::random_numbers(host.size(), 0, 255, 2);
  const Colours pixels(host);
  const Weights weights(host_weights);
  for (const int count : {1, 7}) {
    CAPTURE(count);
    const Colours first = examples::first_palette(pixels, weights, count);
    HostColours expected = first.to_vector();
    REQUIRE(std::ssize(expected) == count);
    for (int step = 0; step < 5; ++step) {
      expected = step_on_host(expected, host, host_weights);
    }
    const Colours palette = examples::refine_palette(first, pixels, weights, 5);
    CHECK(holds(palette, expected));
    CHECK(holds(examples::paint_with(palette, pixels), support::tabulate(host.size(), [&](int i) {
                  return expected[nearest_on_host(expected, support::at(host, i))];
                })));
  }
}

TEST_CASE("kmeans leaves an empty cluster's colour where it is", "[examples]") {
  const Colours pixels(HostColours{{0, 0, 0}, {10, 20, 30}});
  const Colours palette(HostColours{{250, 251, 252}, {1, 1, 1}});
  CHECK(holds(examples::refine_palette(palette, pixels, Weights{255, 255}, 9), {{250, 251, 252}, {5, 10, 15}}));
}

TEST_CASE("kmeans sums a large bright picture without overflow", "[examples]") {
  const Image white{200, 200, {Plane(40'000, 1)}, std::nullopt};
  CHECK(examples::reduce_colours(white, 1, 1).colours == white.colours);
}

TEST_CASE("kmeans keeps a picture that has few enough colours", "[examples]") {
  const Image picture{2, 2, {plane_of({0, 0, 1, 255}), plane_of({7, 7, 7, 0}), plane_of({9, 9, 9, 3})}, std::nullopt};
  CHECK(examples::count_colours(picture) == 3);
  for (const int count : {3, 4, 256}) {
    CHECK(examples::reduce_colours(picture, count, 9).colours == picture.colours);
  }
}

TEST_CASE("kmeans keeps grey and alpha, and weighs pixels by their alpha", "[examples]") {
  Image picture{1, 3, {plane_of({10, 50, 255})}, plane_of({255, 85, 0})};
  const Image reduced = examples::reduce_colours(picture, 1, 9);
  CHECK(reduced.colours == std::vector<Plane>{plane_of({20, 20, 20})});
  CHECK((reduced.alpha == picture.alpha));
  CHECK(examples::reduce_colours(picture, 3, 9).colours == std::vector<Plane>{plane_of({10, 50, 50})});

  picture.alpha = plane_of({0, 0, 0});
  CHECK(examples::reduce_colours(picture, 3, 9).colours == std::vector<Plane>{plane_of({10, 10, 10})});
}
