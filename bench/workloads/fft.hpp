// Forward Fourier transforms, out of place. A size counts the points of the input.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/cases.hpp"

namespace bench {

/// Of the input. Real points give half a spectrum.
enum class Points { complex_float, complex_double, real_float };

struct FourierCase {
  const char* name;
  Points points;
  std::size_t rank;
  std::size_t length;  ///< Of each in a batch, or 0 for a single transform with equal sides.
  Sweep sweep;
  PerKind<double> target{.gpu = 0.5};  ///< Over cuFFT.
};

inline constexpr Sweep fft_sweep{.full = {.gpu = 1 << 25, .cpu = 1 << 22, .software = 1 << 16}, .first = 1 << 14};
inline constexpr Sweep fft_batch_sizes = without_sweep(fft_sweep.full);
// FFTW takes too long to measure a plan for more than 2^20.
inline constexpr Sweep fft_long_sizes = without_sweep({.gpu = 1 << 24, .cpu = 1 << 20, .software = 1 << 14});
inline constexpr Sweep fft_square_sizes = without_sweep({.gpu = 1 << 24, .cpu = 1 << 22, .software = 1 << 14});
inline constexpr Sweep fft_cube_sizes = without_sweep({.gpu = 1 << 24, .cpu = 1 << 21, .software = 1 << 15});

inline constexpr FourierCase fourier_cases[] = {
    {"fft_64", Points::complex_float, 1, 64, fft_batch_sizes},
    {"fft_1000", Points::complex_float, 1, 1000, fft_batch_sizes},
    {"fft_1024", Points::complex_float, 1, 1024, fft_sweep},
    {"fft_1031", Points::complex_float, 1, 1031, fft_batch_sizes},
    {"fft_4096", Points::complex_float, 1, 4096, fft_batch_sizes},
    {"fft_long", Points::complex_float, 1, 0, fft_long_sizes},
    {"fft_2d", Points::complex_float, 2, 0, fft_square_sizes},
    {"fft_2d_real", Points::real_float, 2, 0, fft_square_sizes},
    {"fft_3d", Points::complex_float, 3, 0, fft_cube_sizes},
    {"fft_3d_double", Points::complex_double, 3, 0, fft_cube_sizes},
};

struct Fourier {
  /// A batch is rounded up to a multiple of this.
  static constexpr std::size_t batch_step = 16;

  Fourier(const Trial& trial, const FourierCase& chosen);

  /// As cuFFT and FFTW take them.
  [[nodiscard]] std::vector<int> sides() const { return std::vector<int>(rank, static_cast<int>(side)); }
  [[nodiscard]] std::size_t last_result_side() const { return points == Points::real_float ? side / 2 + 1 : side; }

  [[nodiscard]] Work work() const {
    return bytes(input.size() + result_bytes).with_transfers(input.size(), result_bytes);
  }
  void check(Trial& trial, std::span<const std::byte> spectra) const;

  Points points;
  std::size_t rank;
  std::size_t side;
  std::size_t batch = 1;
  std::span<const std::byte> input;
  std::size_t result_bytes = 0;
};

}  // namespace bench
