// Reduces a picture's colours. The array expressions are in palette.cpp.
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include "common/command_line.hpp"
#include "common/file.hpp"
#include "common/sample_picture.hpp"
#include "kmeans/reduce_colours.hpp"

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: kmeans [PICTURE] [OPTION...]

Repaints a PNG or JPEG in a few colours, which it finds by k-means. With no PICTURE it draws one.

  --colours K    the most colours to use, from 1 to 256; default 8
  --steps N      the most steps of k-means, from 0 to 10000; default 50. It stops once no colour moves
  --output FILE  where the picture goes; default NAME_reduced.png, in the current directory

FILE ends in .png, .jpg or .jpeg, but only a PNG keeps the colours exact, and keeps alpha.
STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

struct Options {
  std::optional<std::filesystem::path> input;
  std::filesystem::path output;
  int colours = 8;
  int steps = 50;
};

Options parse(CommandLine& command_line) {
  Options options;
  std::optional<std::string> output;
  std::optional<std::string> input;
  command_line.option("--colours", options.colours, 1, 256);
  command_line.option("--steps", options.steps, 0, 10000);
  command_line.option("--output", output);
  command_line.operand(input);
  command_line.parse();

  options.input = input;
  options.output = output.value_or((options.input ? options.input->stem().string() : "sample") + "_reduced.png");
  check_image_name(options.output);
  if (options.input && same_file(*options.input, options.output)) {
    fail_to("write", options.output, "it is the input; name another file");
  }
  return options;
}

void repaint(CommandLine& command_line) {
  const Options options = parse(command_line);
  const Image reduced =
      reduce_colours(options.input ? read_image(*options.input) : sample_picture(), options.colours, options.steps);

  write_image(options.output, reduced);
  std::printf("Wrote %s (%d x %d, colours: %zu)\n", options.output.c_str(), reduced.columns, reduced.rows,
              count_colours(reduced));
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::repaint);
}
