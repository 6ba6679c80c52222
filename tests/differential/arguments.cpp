// Draws a call's arguments, and compares two outcomes.
#include "differential/arguments.hpp"

#include <string>

#include "differential/arithmetic.hpp"
#include "differential/random.hpp"

namespace differential {
namespace {

constexpr int most_reported = 6;

// Some grids hold runs of one value, so that whole vectors agree on a varying condition.
Grid random_grid(Random& random, Type type, Extents extents) {
  Grid grid(extents, random.number(type));
  const int run_length = random.among({1, 1, 1, 24});
  Number current = random.number(type);
  for (Number& element : grid.elements) {
    current = random.one_in(run_length) ? random.number(type) : current;
    element = current;
  }
  return grid;
}

// A domain with groups starts at the origin, since the contract does not say where a box's groups begin.
void choose_domain(Random& random, const Layout& layout, Extents streams, Arguments& arguments) {
  arguments.end = {streams.rows, streams.columns};
  if (random.one_in(3)) {
    arguments.end = {random.between(1, streams.rows), random.between(1, streams.columns)};
    if (!layout.grouped) {
      arguments.begin = {random.below(arguments.end.row), random.below(arguments.end.column)};
    }
  }
}

std::string to_text(Position position) {
  return "(" + std::to_string(position.row) + ", " + std::to_string(position.column) + ")";
}

Position owner_of(const Tree& tree, Position slot) {
  const int place = (tree.slots_are_rows ? slot.column : slot.row) + scatter_margin;
  return tree.layout.rank == 1 ? Position{0, place} : Position{place / scatter_pitch, place % scatter_pitch};
}

std::string describe_instance(const Arguments& before, Position instance) {
  std::string text = "instance " + to_text(instance);
  if (instance.column < before.output.extents.columns) {
    text += " with inputs " + to_text(before.first_input[instance]) + ", " + to_text(before.second_input[instance]) +
            " and in_out " + to_text(before.in_out[instance]);
  }
  return text;
}

std::string describe_call(const Arguments& before) {
  return "domain " + to_text(before.begin) + " to " + to_text(before.end) + ", uniforms " + to_text(before.uniform) +
         " and " + to_text(before.small_uniform) + ", gather of shape " +
         to_text(Position{before.gather.extents.rows, before.gather.extents.columns}) + "\n";
}

}  // namespace

Arguments random_arguments(const Tree& tree, std::uint64_t seed) {
  Random random(seed << 32 | static_cast<std::uint64_t>(tree.seed));
  const Layout& layout = tree.layout;
  const Extents streams =
      layout.rank == 1 ? Extents{1, random.between(1, 400)} : Extents{random.between(1, 11), random.between(1, 70)};
  const Extents gather{layout.gather_rank == 1 ? 1 : random.below(7), random.one_in(10) ? 0 : random.between(1, 40)};
  Arguments arguments{{},
                      {},
                      random.number(layout.uniform),
                      whole(Type::i32, random.between(-2, 5)),
                      random_grid(random, layout.first_input, streams),
                      random_grid(random, layout.second_input, streams),
                      random_grid(random, layout.gather, gather),
                      random_grid(random, layout.scatter, scatter_extents(tree, streams)),
                      random_grid(random, layout.in_out, streams),
                      random_grid(random, layout.output, streams),
                      random_grid(random, Type::u64, streams)};
  choose_domain(random, layout, streams, arguments);
  return arguments;
}

std::string differences(const Tree& tree, const Arguments& before, const Arguments& expected, const Arguments& found) {
  std::string report;
  int count = 0;
  const auto compare = [&](const char* stream, Grid Arguments::*member) {
    const Extents extents = (expected.*member).extents;
    for (int flat = 0; flat < extents.size(); ++flat) {
      const Position position{flat / extents.columns, flat % extents.columns};
      const Number right = (expected.*member)[position];
      const Number given = (found.*member)[position];
      if (!same(right, given) && ++count <= most_reported) {
        const Position instance = member == &Arguments::scatter ? owner_of(tree, position) : position;
        report += stream + to_text(position) + " is " + to_text(given) + ", not " + to_text(right) + ", from " +
                  describe_instance(before, instance) + "\n";
      }
    }
  };
  compare("output", &Arguments::output);
  compare("in_out", &Arguments::in_out);
  compare("scatter", &Arguments::scatter);
  compare("digest", &Arguments::digest);
  return count == 0 ? "" : std::to_string(count) + " elements differ; " + describe_call(before) + report;
}

}  // namespace differential
