// A network of sine layers that maps a pixel's place to its colour. It runs on the default device.
#pragma once

#include <functional>

#include "common/image.hpp"

namespace examples {

struct Training {
  int width;   ///< The units in each hidden layer.
  int layers;  ///< The hidden ones.
  int batch;   ///< The pixels that each step draws at random.
  int steps;
};

/// Trains a network on the picture's colours, and returns what it then draws, with the picture's alpha. About ten of
/// the steps report their number, from 1, and their loss: the mean square of the batch's errors.
Image fit_image(const Image& picture, const Training& training,
                const std::function<void(int step, float loss)>& report);

/// Of the colours of two pictures with one size and one number of channels.
double mean_square_error(const Image& first, const Image& second);

}  // namespace examples
