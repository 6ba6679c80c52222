// Runs a random kernel on the default device and in the evaluator, and compares the two.
#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include "differential/evaluate.hpp"
#include "differential/transfer.hpp"

namespace differential {

/// `launch` takes the domain's two corners, and then the kernel's arguments.
template <int LayoutNumber, class Launch>
Arguments run_on_device(Arguments arguments, const Launch& launch) {
  constexpr Layout layout = layout_of(LayoutNumber);
  const auto first_input = to_stream<layout.first_input, layout.rank>(arguments.first_input);
  const auto second_input = to_stream<layout.second_input, layout.rank>(arguments.second_input);
  const auto gather = to_stream<layout.gather, layout.gather_rank>(arguments.gather);
  auto scatter = to_stream<layout.scatter, 2>(arguments.scatter);
  auto in_out = to_stream<layout.in_out, layout.rank>(arguments.in_out);
  auto output = to_stream<layout.output, layout.rank>(arguments.output);
  auto digest = to_stream<Type::u64, layout.rank>(arguments.digest);
  launch(on_axes<sd::Index, layout.rank>(arguments.begin.row, arguments.begin.column),
         on_axes<sd::Index, layout.rank>(arguments.end.row, arguments.end.column), first_input, second_input,
         to_native<Native<layout.uniform>>(arguments.uniform), to_native<std::int32_t>(arguments.small_uniform), gather,
         scatter, in_out, output, digest);
  download(scatter, arguments.scatter);
  download(in_out, arguments.in_out);
  download(output, arguments.output);
  download(digest, arguments.digest);
  return arguments;
}

/// One kernel, with its types erased.
struct Trial {
  const Tree& tree;
  Arguments (*run)(const Arguments&);
  std::string (*glsl)();

  /// Describes the first set of inputs on which the device and the evaluator disagree, or is empty.
  [[nodiscard]] std::string first_failure(int input_sets) const {
    for (int input_set = 0; input_set < input_sets; ++input_set) {
      const std::string report = failure_on(random_arguments(tree, static_cast<std::uint64_t>(input_set)));
      if (!report.empty()) {
        return glsl() + "\nseed " + std::to_string(tree.seed) + ", input set " + std::to_string(input_set) + ": " +
               report;
      }
    }
    return "";
  }

  [[nodiscard]] std::string failure_on(const Arguments& before) const {
    try {
      return differences(tree, before, evaluate(tree, before), run(before));
    } catch (const std::exception& error) {
      return error.what() + std::string("\n");
    }
  }
};

}  // namespace differential
