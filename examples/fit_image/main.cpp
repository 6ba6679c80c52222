// Teaches a small network to draw a picture. The network and its tape are in fit_image.cpp.
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include <streamdsl/streamdsl.hpp>

#include "common/command_line.hpp"
#include "common/file.hpp"
#include "common/sample_picture.hpp"
#include "fit_image/fit_image.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: fit_image [PICTURE] [OPTION...]

Trains a network to give the colour at each place of a PNG or JPEG, and writes what it has learned. With no PICTURE it
draws one.

  --width UNITS   in each hidden layer, from 1 to 1024; default 256 on a GPU, and 32 on a CPU
  --layers COUNT  the hidden layers, from 1 to 8; default 3 on a GPU, and 2 on a CPU
  --batch PIXELS  that a step learns from, from 1 to 262144; default 16384 on a GPU, and 256 on a CPU
  --steps COUNT   of gradient descent, from 1 to 1000000; default 2000 on a GPU, and 1000 on a CPU
  --output FILE   where the picture goes; default NAME_learned.png, in the current directory

FILE ends in .png, .jpg or .jpeg, but only a PNG keeps alpha. STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

struct Options {
  std::optional<std::filesystem::path> input;
  std::filesystem::path output;
  Training training{.width = 256, .layers = 3, .batch = 16384, .steps = 2000};
};

Options parse(CommandLine& command_line) {
  Options options;
  if (const sd::Device device = sd::default_device(); device.is_cpu() || device.is_software()) {
    options.training = {.width = 32, .layers = 2, .batch = 256, .steps = 1000};
  }
  std::optional<std::string> output;
  std::optional<std::string> input;
  command_line.option("--width", options.training.width, 1, 1024);
  command_line.option("--layers", options.training.layers, 1, 8);
  command_line.option("--batch", options.training.batch, 1, 1 << 18);
  command_line.option("--steps", options.training.steps, 1, 1'000'000);
  command_line.option("--output", output);
  command_line.operand(input);
  command_line.parse();

  options.input = input;
  options.output = output.value_or((options.input ? options.input->stem().string() : "sample") + "_learned.png");
  check_image_name(options.output);
  if (options.input && same_file(*options.input, options.output)) {
    fail_to("write", options.output, "it is the input; name another file");
  }
  return options;
}

void learn(CommandLine& command_line) {
  const Options options = parse(command_line);
  const Image picture = options.input ? read_image(*options.input) : sample_picture();
  const Image learned = fit_image(picture, options.training, [](int step, float loss) {
    std::printf("Loss in step %d: %.3e\n", step, loss);
    std::fflush(stdout);
  });
  std::printf("Loss over the whole picture: %.3e\n", mean_square_error(learned, picture));

  write_image(options.output, learned);
  std::printf("Wrote %s (%d x %d)\n", options.output.c_str(), learned.columns, learned.rows);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::learn);
}
