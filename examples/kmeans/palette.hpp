// Finds the few colours that stand best for many, by k-means.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// Red, green and blue, each from 0 to 255. Sums of integers are exact, so every device finds the same palette.
using Colours = streamdsl::Stream<streamdsl::int3>;

/// How much each pixel counts, from 0 to 255.
using Weights = streamdsl::Stream<int>;

/// Picks `count` of the pixels' colours by k-means++, or all that have weight if those are fewer, and at least one.
Colours first_palette(const Colours& pixels, const Weights& weights, int count);

/// Moves each colour to the mean of the pixels nearest to it, at most `steps` times. One that has no pixels stays.
Colours refine_palette(Colours palette, const Colours& pixels, const Weights& weights, int steps);

/// Each pixel's nearest colour in the palette, or the first of the nearest.
Colours paint_with(const Colours& palette, const Colours& pixels);

}  // namespace examples
