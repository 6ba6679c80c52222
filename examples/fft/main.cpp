// Finds a wave in noise, in one dimension and in two.
#include <complex>
#include <cstdio>
#include <numbers>
#include <stdexcept>
#include <string>

#include <streamdsl/fft.hpp>

#include "common/command_line.hpp"
#include "common/stopwatch.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: fft [OPTION...]

Hides a plane wave in noise. Then finds its frequency with a 1-D transform of each row, and with a 2-D transform.

  --rows COUNT     default 256
  --columns COUNT  default 1024

Each is any length up to 2^24, and rows x columns is at most 2^26.
STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

using Complex = std::complex<float>;

constexpr auto draw_wave = sd::kernel([](sd::Instance it, sd::Uniform<sd::int2> cycles, sd::Out<Complex> point) {
  auto turns = [&](int axis, auto count) {
    return sd::cast<float>(sd::cast<std::int64_t>(it.index(axis)) * count % it.extent(axis)) / it.extent(axis);
  };
  auto angle = 2 * std::numbers::pi_v<float> * (turns(0, cycles.y) + turns(1, cycles.x));
  auto noise = sd::random::normal<float>(1, it.index(0) * it.extent(1) + it.index(1));
  point = sd::polar(1, angle) + noise;
});

std::int64_t strongest(const sd::View<const Complex>& spectrum) {
  return sd::argmax(sd::norm(spectrum));
}

void find_wave(CommandLine& command_line) {
  int rows = 256;
  int columns = 1024;
  command_line.option("--rows", rows, 1, 1 << 24);
  command_line.option("--columns", columns, 1, 1 << 24);
  command_line.parse();
  if (std::int64_t{rows} * columns > 1 << 26) {
    throw std::runtime_error("rows x columns must be at most 2^26, not " + std::to_string(rows) + " x " +
                             std::to_string(columns));
  }

  sd::Stream<Complex, 2> wave(sd::Shape{rows, columns});
  const sd::int2 cycles{columns / 3, rows / 5};
  draw_wave(cycles, wave);
  std::printf("%d x %d on %s, with %d cycles down and %d across\n", rows, columns, wave.device().name().c_str(),
              cycles.y, cycles.x);

  sd::Stream<Complex, 2> spectrum(wave.shape());
  double seconds = seconds_of(wave.device(), [&] { sd::fft(spectrum, wave); });
  std::printf("1-D: %.3f ms, found %d across\n", seconds * 1e3, static_cast<int>(strongest(spectrum.row(0))));

  seconds = seconds_of(wave.device(), [&] { sd::fft(spectrum, wave, {0, 1}); });
  const auto peak = static_cast<int>(strongest(spectrum.flat()));
  std::printf("2-D: %.3f ms, found %d down and %d across\n", seconds * 1e3, peak / columns, peak % columns);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::find_wave);
}
