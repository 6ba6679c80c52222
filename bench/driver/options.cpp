// Reads the command line.
#include "driver/options.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

constexpr const char* help = R"(Usage: scripts/run bench [OPTION...]

Runs each workload and its peers at a sweep of sizes on every device, and checks each result.

  --sizes=sweep      every size (the default)
  --sizes=full       only each device's full size, where the targets apply
  --sizes=small      only a few small sizes, barely timed, to check the results
  --slow             add the slow workloads, growth_* and triad_crowded
  --software         add software Vulkan drivers, as naming one in STREAMDSL_DEVICE does
  --report=FILE      write the HTML report there (default: streamdsl-bench.html)
  --no-report        write no report
  --plots=DIRECTORY  also save each plot there, as an SVG file
  -h, --help         show this

Benchmarks are named WORKLOAD/DEVICE/CONTENDER/SIZE. For example:

  --benchmark_filter=^triad/          one workload, on every device
  --benchmark_filter=/vulkan          every workload, on the GPU alone
  --benchmark_filter=/1048576/        one size
  --benchmark_repetitions=5           five times each, with medians in the table
  --benchmark_format=json             JSON on standard output, and the table on standard error

Each benchmark takes its own samples, so --benchmark_min_time has no effect. Google Benchmark's options:

)";

[[noreturn]] void refuse(const std::string& problem) {
  throw std::invalid_argument(problem + "; see --help");
}

void print_help() {
  std::cout << help << std::flush;
  benchmark::PrintDefaultHelp();
}

std::optional<std::string> value_of(std::string_view argument, const std::string& option) {
  if (argument == option || argument == option + "=") {
    refuse(option + " needs a value, as in " + option + "=VALUE");
  }
  return argument.starts_with(option + "=") ? std::optional(std::string(argument.substr(option.size() + 1)))
                                            : std::nullopt;
}

SizeChoice size_choice_named(const std::string& name) {
  if (name != "sweep" && name != "full" && name != "small") {
    refuse("--sizes is sweep, full or small, and not '" + name + "'");
  }
  if (name == "sweep") {
    return SizeChoice::sweep;
  }
  return name == "full" ? SizeChoice::full : SizeChoice::small;
}

void read_own_option(std::string_view argument, Options& options) {
  if (argument == "--slow") {
    options.with_slow = true;
  } else if (argument == "--software") {
    options.with_software = true;
  } else if (argument == "--no-report") {
    options.report.clear();
  } else if (const auto report = value_of(argument, "--report")) {
    options.report = *report;
  } else if (const auto plots = value_of(argument, "--plots")) {
    options.plots = *plots;
  } else if (const auto sizes = value_of(argument, "--sizes")) {
    options.sizes = size_choice_named(*sizes);
  } else {
    refuse("there is no option '" + std::string(argument) + "'");
  }
}

// Google Benchmark keeps these to itself. It takes each from the command line, or else from the environment.
std::optional<std::string> google_flag(std::span<char*> arguments, const std::string& name) {
  std::string variable = "BENCHMARK_" + name;
  std::transform(variable.begin(), variable.end(), variable.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  const char* const inherited = std::getenv(variable.c_str());
  std::optional<std::string> value = inherited != nullptr ? std::optional<std::string>(inherited) : std::nullopt;
  const std::string flag = "--benchmark_" + name;
  for (const std::string_view argument : arguments) {
    if (argument == flag || argument.starts_with(flag + "=")) {
      value = argument.substr(std::min(argument.size(), flag.size() + 1));
    }
  }
  return value;
}

bool is_on(const std::optional<std::string>& flag) {
  return flag && flag != "false" && flag != "no" && flag != "off" && flag != "0";
}

Options read_google_options(std::span<char*> arguments) {
  const auto format = google_flag(arguments, "format");
  const auto is_googles = [](std::string_view argument) { return argument.starts_with("--benchmark_"); };
  return {.only_lists = is_on(google_flag(arguments, "list_tests")),
          .shows_rows = format || std::any_of(arguments.begin(), arguments.end(), is_googles),
          .format = format.value_or("console"),
          .writes_csv = format == "csv" || google_flag(arguments, "out_format") == "csv"};
}

// Google Benchmark calls this for a flag with a bad value, and would then exit as if all were well.
void refuse_google_option() {
  refuse("one of Google Benchmark's options has a value that it does not take");
}

}  // namespace

Options read_options(int argc, char** argv) {
  if (std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word == "-h" || word == "--help"; })) {
    print_help();
    std::exit(EXIT_SUCCESS);
  }
  Options options = read_google_options({argv + 1, argv + argc});
  benchmark::SetDefaultTimeUnit(benchmark::kMicrosecond);
  benchmark::Initialize(&argc, argv, refuse_google_option);
  std::for_each(argv + 1, argv + argc, [&](std::string_view argument) { read_own_option(argument, options); });
  return options;
}

}  // namespace bench
