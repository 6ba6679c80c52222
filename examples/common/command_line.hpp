// The command line and the error reporting that the examples share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace examples {

/// A program's arguments. Take the options first, then the operands, then call finish().
class CommandLine {
 public:
  explicit CommandLine(std::vector<std::string> arguments);

  /// Takes `--name VALUE` or `--name=VALUE`. Throws if it is given twice.
  std::optional<std::string> option(const std::string& name);
  /// Takes every value of an option that may repeat.
  std::vector<std::string> repeated_option(const std::string& name);
  double number(const std::string& name, double fallback, double lowest, double highest);
  int integer(const std::string& name, int fallback, int lowest, int highest);
  /// Takes `--name` alone.
  bool flag(const std::string& name);
  std::optional<std::string> operand();

  /// Throws if any argument is left.
  void finish() const;

 private:
  std::optional<std::string> take_first(const std::string& name);

  std::vector<std::string> arguments_;
};

bool asks_for_help(int argc, char** argv);

/// One line on standard error, which begins with the program's name.
void print_error(const char* program_path, std::string_view message);

/// The whole of main: answers --help with `usage`, and turns an exception into one line and exit status 1.
int run(int argc, char** argv, std::string_view usage, void (*program)(CommandLine&));

}  // namespace examples
