// The image filters against plain two-dimensional loops in double.
#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "image_filter/filters.hpp"
#include "support/catch.hpp"

namespace {

using examples::Image;
using examples::Plane;

Image random_image(int rows, int columns, std::size_t colour_count, bool has_alpha) {
  std::mt19937 engine(1);
  const auto random_plane = [&] {
    Plane plane(static_cast<std::size_t>(rows * columns));
    std::generate(plane.begin(), plane.end(), [&] { return static_cast<float>(engine() % 256) / 255; });
    return plane;
  };
  Image image{rows, columns, std::vector<Plane>(colour_count), std::nullopt};
  std::generate(image.colours.begin(), image.colours.end(), random_plane);
  if (has_alpha) {
    image.alpha = random_plane();
  }
  return image;
}

std::size_t nearest_pixel(const Image& image, int row, int column) {
  return static_cast<std::size_t>(std::clamp(row, 0, image.rows - 1) * image.columns +
                                  std::clamp(column, 0, image.columns - 1));
}

double opacity(const Image& image, std::size_t pixel) {
  return image.alpha ? (*image.alpha)[pixel] : 1;
}

// The mean of a plane around one pixel, weighted by a Gaussian and, for a colour, by opacity.
double blurred_at(const Image& image, const Plane& plane, bool is_colour, double sigma, int row, int column) {
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  double total = 0;
  double total_weight = 0;
  for (int down = -radius; down <= radius; ++down) {
    for (int across = -radius; across <= radius; ++across) {
      const std::size_t pixel = nearest_pixel(image, row + down, column + across);
      const double gaussian = std::exp(-(down * down + across * across) / (2 * sigma * sigma));
      const double weight = gaussian * (is_colour ? opacity(image, pixel) : 1);
      total += weight * plane[pixel];
      total_weight += weight;
    }
  }
  return total / total_weight;
}

double brightness(const Image& image, std::size_t pixel) {
  const auto& colours = image.colours;
  const double grey = colours.size() == 1
                          ? colours[0][pixel]
                          : 0.299 * colours[0][pixel] + 0.587 * colours[1][pixel] + 0.114 * colours[2][pixel];
  return grey * opacity(image, pixel);
}

double gradient_at(const Image& image, int row, int column) {
  double dx = 0;
  double dy = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int across = -1; across <= 1; ++across) {
      const double value = brightness(image, nearest_pixel(image, row + down, column + across));
      dx += across * (2 - std::abs(down)) * value;
      dy += down * (2 - std::abs(across)) * value;
    }
  }
  return std::hypot(dx, dy);
}

Plane tabulate(const Image& image, auto value_at) {
  Plane plane;
  for (int pixel = 0; pixel < image.rows * image.columns; ++pixel) {
    plane.push_back(static_cast<float>(value_at(pixel / image.columns, pixel % image.columns)));
  }
  return plane;
}

auto close_to(const Plane& expected) {
  return Catch::Matchers::Approx(expected).margin(1e-5f);
}

}  // namespace

TEST_CASE("image_filter equals plain loops on every kind of picture", "[examples]") {
  const auto size = GENERATE(std::pair{1, 1}, std::pair{1, 9}, std::pair{7, 2}, std::pair{33, 70});
  const auto colour_count = GENERATE(1u, 3u);
  const bool has_alpha = GENERATE(false, true);
  CAPTURE(size.first, size.second, colour_count, has_alpha);
  const Image image = random_image(size.first, size.second, colour_count, has_alpha);

  SECTION("blur") {
    const float sigma = GENERATE(0.6f, 2.f);
    const auto reference = [&](const Plane& plane, bool is_colour) {
      return tabulate(image,
                      [&](int row, int column) { return blurred_at(image, plane, is_colour, sigma, row, column); });
    };
    const Image blurred = examples::blur(image, sigma);
    REQUIRE(blurred.colours.size() == colour_count);
    REQUIRE(blurred.alpha.has_value() == has_alpha);
    for (std::size_t colour = 0; colour < colour_count; ++colour) {
      CHECK_THAT(blurred.colours[colour], close_to(reference(image.colours[colour], true)));
    }
    if (has_alpha) {
      CHECK_THAT(*blurred.alpha, close_to(reference(*image.alpha, false)));
    }
  }

  SECTION("edges") {
    const Plane gradient = tabulate(image, [&](int row, int column) { return gradient_at(image, row, column); });
    const float white = std::max(0.05f, *std::max_element(gradient.begin(), gradient.end()));
    const Plane expected =
        tabulate(image, [&](int row, int column) { return gradient_at(image, row, column) / white; });
    const Image edges = examples::find_edges(image);
    REQUIRE(edges.colours.size() == 1);
    CHECK_THAT(edges.colours[0], close_to(expected));
  }
}

TEST_CASE("a blur of sigma 0 changes nothing", "[examples]") {
  const Image image = random_image(5, 6, 3, false);
  CHECK(examples::blur(image, 0).colours == image.colours);
}

TEST_CASE("a blur of a wholly transparent picture is black, and not NaN", "[examples]") {
  const Image image{2, 2, {Plane(4, 1.f)}, Plane(4, 0.f)};
  CHECK(examples::blur(image, 1).colours[0] == Plane(4, 0.f));
}
