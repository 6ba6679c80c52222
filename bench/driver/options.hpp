// The command line: our own options, and what we need to know of Google Benchmark's.
#pragma once

#include <filesystem>
#include <string>

#include "harness/sweep.hpp"

namespace bench {

struct Options {
  SizeChoice sizes = SizeChoice::sweep;
  bool with_slow = false;
  bool with_software = false;
  std::filesystem::path report = "streamdsl-bench.html";  ///< Empty for none.
  std::filesystem::path plots{};                          ///< Empty for none.

  bool only_lists = false;
  bool shows_rows = false;  ///< Whether Google Benchmark prints a row for each benchmark.
  std::string format = "console";
  bool writes_csv = false;
};

/// Also initialises Google Benchmark. Exits after --help, and throws on anything that it does not understand.
Options read_options(int argc, char** argv);

}  // namespace bench
