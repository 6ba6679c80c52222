// Checks a spectral fluid solver on a Taylor-Green vortex, and draws decaying turbulence. The solver is in
// spectral.cpp.
#include <cstdio>
#include <string>

#include "common/command_line.hpp"
#include "common/image.hpp"
#include "spectral/spectral.hpp"

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: spectral [OPTION...]

Compares the decay of a Taylor-Green vortex with the exact solution. Then lets random eddies merge in a periodic square
of side 2 pi, and draws their vorticity.

  --size POINTS    along each side, from 16 to 4096; default 256
  --viscosity NU   from 0 to 0.1; default 0.001
  --wavenumber K   the cycles across the square of the first eddies, from 1 to 100; default 8
  --time T         how long they move, at a speed of about 1, up to 100; default 4
  --seed NUMBER    picks the eddies, from 0 to 1000000; default 1
  --zoom PIXELS    the width of a point in the picture, up to 4; default 2
  --output FILE    where the picture goes; default spectral.png

FILE ends in .png, .jpg or .jpeg. STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

void simulate(CommandLine& command_line) {
  int size = 256, seed = 1, zoom = 2;
  float viscosity = 0.001f, wavenumber = 8;
  double time = 4;
  std::string output = "spectral.png";
  command_line.option("--size", size, 16, 4096);
  command_line.option("--viscosity", viscosity, 0, 0.1);
  command_line.option("--wavenumber", wavenumber, 1, 100);
  command_line.option("--time", time, 0, 100);
  command_line.option("--seed", seed, 0, 1'000'000);
  command_line.option("--zoom", zoom, 1, 4);
  command_line.option("--output", output);
  command_line.parse();
  check_image_name(output);

  std::printf("Error of the Taylor-Green vortex: %.2e\n", taylor_green_error(size, 1, 0.25));

  PeriodicFlow flow(random_eddies(size, wavenumber, seed), viscosity);
  const float energy = flow.energy();
  const float enstrophy = flow.enstrophy();
  std::printf("Steps: %d\n", flow.advance(time));
  std::printf("Share of the energy left: %.4f\n", flow.energy() / energy);
  std::printf("Share of the enstrophy left: %.4f\n", flow.enstrophy() / enstrophy);

  const Image image = to_image(colour_eddies(flow.vorticity(), zoom));
  write_image(output, image);
  std::printf("Wrote %s (%d x %d)\n", output.c_str(), image.columns, image.rows);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::simulate);
}
