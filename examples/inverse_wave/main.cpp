// Recovers a hidden map of wave speeds from recordings. The solver and its tape are in inverse_wave.cpp.
#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string>

#include "common/command_line.hpp"
#include "common/image.hpp"
#include "inverse_wave/inverse_wave.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: inverse_wave [OPTION...]

Sends waves through a hidden map of speeds, and records them at a ring of receivers. Then recovers the map from the
recordings alone, and draws the true map beside the recovered one.

  --size POINTS   along each side, from 16 to 1024; default 128 on a GPU, and 32 on a CPU
  --shots COUNT   the places where waves start, from 1 to 64; default 8 on a GPU, and 3 on a CPU
  --steps COUNT   the time steps of a recording, from 3 times the size to 20000; default 500 on a GPU, and 100 on
                  a CPU, or 3 times the size if that is more
  --rounds COUNT  of gradient descent, from 1 to 10000; default 100 on a GPU, and 30 on a CPU
  --output FILE   where the picture goes; default inverse_wave.png

FILE ends in .png, .jpg or .jpeg. STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

struct Options {
  Survey survey;
  int rounds;
  std::string output = "inverse_wave.png";
};

Options parse(CommandLine& command_line) {
  const sd::Device device = sd::default_device();
  Options options = device.is_cpu() || device.is_software()
                        ? Options{.survey = {.size = 32, .shots = 3, .steps = 100}, .rounds = 30}
                        : Options{.survey = {.size = 128, .shots = 8, .steps = 500}, .rounds = 100};
  std::optional<int> steps;
  command_line.option("--size", options.survey.size, 16, 1024);
  command_line.option("--shots", options.survey.shots, 1, 64);
  command_line.option("--steps", steps, 1, 20000);
  command_line.option("--rounds", options.rounds, 1, 10000);
  command_line.option("--output", options.output);
  command_line.parse();
  check_image_name(options.output);

  const int least = Survey::least_steps_per_point * options.survey.size;
  options.survey.steps = steps.value_or(std::max(options.survey.steps, least));
  if (options.survey.steps < least) {
    throw std::runtime_error("--steps must be at least " + std::to_string(least) +
                             " at this --size, or the waves are unstable");
  }
  return options;
}

void invert(CommandLine& command_line) {
  const Options options = parse(command_line);
  const Survey& survey = options.survey;
  const SpeedMap truth = hidden_speeds(survey.size);
  const Recordings heard = record_waves(survey, truth);

  const SpeedMap found = recover_speeds(survey, heard, options.rounds, [&](int round, float loss) {
    if (round == 1 || round == options.rounds || round % std::max(1, options.rounds / 10) == 0) {
      std::printf("Loss in round %d: %.3e\n", round, loss);
      std::fflush(stdout);
    }
  });
  SpeedMap even(truth.shape());
  even.fill(1);
  std::printf("Error of the first map: %.4f\n", distance_between(even, truth));
  std::printf("Error of the last map: %.4f\n", distance_between(found, truth));

  const Image image = to_image(colour_speeds(truth, found));
  write_image(options.output, image);
  std::printf("Wrote %s (%d x %d)\n", options.output.c_str(), image.columns, image.rows);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::invert);
}
