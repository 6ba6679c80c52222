// A five-point stencil. A Gather clamps to the edge, so nothing flows out of the picture.
#include "segmentation/diffusion.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto diffusion_step =
    sd::kernel([](sd::Instance it, Pixels::Gather before, sd::Uniform<float> contrast, Pixels::Out after) {
      constexpr float time_step = 0.2f;  // The scheme is stable up to a quarter.
      auto here = before(it.index(0), it.index(1));
      auto flow_from = [&](int down, int across) {
        auto difference = before(it.index(0) + down, it.index(1) + across) - here;
        auto conductance = 1.f / (1.f + sd::dot(difference, difference) / (3.f * contrast * contrast));
        return conductance * difference;
      };
      after = here + time_step * (flow_from(-1, 0) + flow_from(1, 0) + flow_from(0, -1) + flow_from(0, 1));
    });

}  // namespace

Pixels opaque_pixels(const Image& image) {
  std::vector<sd::float3> colours(image.colours[0].size());
  for (std::size_t pixel = 0; pixel < colours.size(); ++pixel) {
    const float opacity = image.alpha ? (*image.alpha)[pixel] : 1;
    const auto channel = [&](std::size_t index) {
      return opacity * image.colours[index % image.colours.size()][pixel] + (1 - opacity) / 2;
    };
    colours[pixel] = {channel(0), channel(1), channel(2)};
  }
  return Pixels(sd::Shape{image.rows, image.columns}, colours);
}

Pixels diffuse(Pixels pixels, int steps, float contrast) {
  Pixels next(pixels.shape());
  for (int step = 0; step < steps; ++step) {
    diffusion_step(pixels, contrast, next);
    swap(pixels, next);
  }
  return pixels;
}

}  // namespace examples
