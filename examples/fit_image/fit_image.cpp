// The network is the SIREN of Sitzmann and others. A tape differentiates its products.
#include "fit_image/fit_image.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <streamdsl/autodiff.hpp>

#include "common/adam.hpp"
#include "common/random.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

using Matrix = sd::Stream<float, 2>;

// Every sine's argument is scaled by this, so that one rate of learning suits all the layers.
constexpr float frequency = 30;

Matrix random_matrix(int rows, int columns, float bound, int seed) {
  const auto count = static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns);
  return {sd::Shape{rows, columns}, random_floats(count, static_cast<unsigned>(seed), -bound, bound)};
}

struct Layer {
  Layer(int inputs, int units, float bound, int seed)
      : weights(random_matrix(inputs, units, bound, 2 * seed)), biases(random_matrix(1, units, bound, 2 * seed + 1)) {}

  Matrix weights;
  Matrix biases;
  Adam weights_adam{weights.shape()};
  Adam biases_adam{biases.shape()};
};

std::vector<Layer> make_network(const Training& training, int channels) {
  const float bound = std::sqrt(6 / static_cast<float>(training.width)) / frequency;
  std::vector<Layer> network;
  network.emplace_back(2, training.width, 0.5f, 0);
  for (int layer = 1; layer <= training.layers; ++layer) {
    network.emplace_back(training.width, layer < training.layers ? training.width : channels, bound, layer);
  }
  return network;
}

// Takes a row of two coordinates for each pixel, and gives a row of its channels.
Matrix predict(const std::vector<Layer>& network, Matrix values) {
  for (const Layer& layer : network) {
    Matrix next(sd::Shape{values.extent(0), layer.weights.extent(1)}, sd::uninitialized);
    if (&layer == &network.back()) {
      const auto shift = [](auto product, auto bias) { return product + bias + 0.5f; };
      sd::matmul(next, values, layer.weights, shift, layer.biases);
    } else {
      const auto activate = [](auto product, auto bias) { return sd::sin(frequency * (product + bias)); };
      sd::matmul(next, values, layer.weights, activate, layer.biases);
    }
    values = std::move(next);
  }
  return values;
}

constexpr auto locate = sd::kernel(
    [](sd::In<int> pixel, sd::Uniform<int> rows, sd::Uniform<int> columns, sd::Out<float> y, sd::Out<float> x) {
      auto longer = sd::cast<float>(sd::max(rows, columns));
      y = sd::cast<float>(2 * (pixel / columns) + 1 - rows) / longer;
      x = sd::cast<float>(2 * (pixel % columns) + 1 - columns) / longer;
    });

// The picture's longer side runs from -1 to 1.
Matrix places_of(const sd::Stream<int>& pixels, const Image& picture) {
  Matrix places(sd::Shape{pixels.size(), 2}, sd::uninitialized);
  locate(pixels, picture.rows, picture.columns, places.slice(1, 0), places.slice(1, 1));
  return places;
}

// A row for each pixel.
Matrix colours_of(const Image& picture) {
  Matrix colours(sd::Shape{picture.rows * picture.columns, picture.colours.size()}, sd::uninitialized);
  for (int channel = 0; const Plane& plane : picture.colours) {
    colours.slice(1, channel++).assign(sd::Stream<float>(plane));
  }
  return colours;
}

// A piece at a time, since each pixel takes a row of every layer.
Image draw(const std::vector<Layer>& network, const Image& picture) {
  constexpr int piece = 1 << 14;
  const int count = picture.rows * picture.columns;
  Image drawn{picture.rows, picture.columns, std::vector<Plane>(picture.colours.size()), picture.alpha};
  for (int first = 0; first < count; first += piece) {
    const sd::Stream<int> pixels = first + sd::iota<int>(std::min(piece, count - first));
    const std::vector<float> colours = predict(network, places_of(pixels, picture)).to_vector();
    for (std::size_t i = 0; i < colours.size(); ++i) {
      drawn.colours[i % drawn.colours.size()].push_back(std::clamp(colours[i], 0.f, 1.f));
    }
  }
  return drawn;
}

}  // namespace

Image fit_image(const Image& picture, const Training& training,
                const std::function<void(int step, float loss)>& report) {
  const Matrix colours = colours_of(picture);
  std::vector<Layer> network = make_network(training, static_cast<int>(picture.colours.size()));
  sd::Tape tape;
  for (Layer& layer : network) {
    tape.watch(layer.weights, layer.biases);
  }
  Matrix errors;
  for (int step = 1; step <= training.steps; ++step) {
    const sd::Stream<int> pixels =
        sd::random::integer<int>(step, sd::iota<int>(training.batch), 0, picture.rows * picture.columns);
    tape.record([&] { errors = predict(network, places_of(pixels, picture)) - sd::take(colours, pixels, 0); });
    tape.backward(errors * errors);

    // The rate falls to nothing, which evens out the noise of the batches.
    const float left = 1 - static_cast<float>(step - 1) / static_cast<float>(training.steps);
    const float rate = 0.1f * left / static_cast<float>(std::max(training.width, 64));
    for (Layer& layer : network) {
      layer.weights_adam.step(layer.weights, tape.gradient(layer.weights), rate);
      layer.biases_adam.step(layer.biases, tape.gradient(layer.biases), rate);
    }
    if (step == 1 || step == training.steps || step % std::max(1, training.steps / 10) == 0) {
      report(step, sd::sum(errors * errors) / static_cast<float>(errors.size()));
    }
  }
  return draw(network, picture);
}

double mean_square_error(const Image& first, const Image& second) {
  double total = 0;
  for (std::size_t channel = 0; channel < first.colours.size(); ++channel) {
    for (std::size_t i = 0; i < first.colours[channel].size(); ++i) {
      total += std::pow(first.colours[channel][i] - second.colours[channel][i], 2);
    }
  }
  return total / first.rows / first.columns / static_cast<double>(first.colours.size());
}

}  // namespace examples
