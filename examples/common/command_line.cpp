// Takes arguments out of a list as the program asks for them, so that what is left is a mistake.
#include "common/command_line.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace examples {
namespace {

template <class Number>
Number parse(const std::string& name, const std::string& text, const char* kind, Number lowest, Number highest) {
  std::istringstream input(text);
  Number value = 0;
  if (!(input >> value) || !input.eof() || value < lowest || value > highest) {
    std::ostringstream message;
    message << name << " takes " << kind << " from " << lowest << " to " << highest << ", not '" << text << "'";
    throw std::runtime_error(message.str());
  }
  return value;
}

}  // namespace

CommandLine::CommandLine(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {}

std::optional<std::string> CommandLine::take_first(const std::string& name) {
  const auto found = std::find_if(arguments_.begin(), arguments_.end(), [&](const std::string& argument) {
    return argument == name || argument.starts_with(name + "=");
  });
  if (found == arguments_.end()) {
    return std::nullopt;
  }
  const bool joined = *found != name;
  if (!joined && found + 1 == arguments_.end()) {
    throw std::runtime_error(name + " needs a value");
  }
  std::string value = joined ? found->substr(name.size() + 1) : found[1];
  arguments_.erase(found, found + (joined ? 1 : 2));
  return value;
}

std::optional<std::string> CommandLine::option(const std::string& name) {
  std::optional<std::string> value = take_first(name);
  if (take_first(name)) {
    throw std::runtime_error(name + " is given twice");
  }
  return value;
}

std::vector<std::string> CommandLine::repeated_option(const std::string& name) {
  std::vector<std::string> values;
  while (const std::optional<std::string> value = take_first(name)) {
    values.push_back(*value);
  }
  return values;
}

double CommandLine::number(const std::string& name, double fallback, double lowest, double highest) {
  const std::optional<std::string> text = option(name);
  return text ? parse(name, *text, "a number", lowest, highest) : fallback;
}

int CommandLine::integer(const std::string& name, int fallback, int lowest, int highest) {
  const std::optional<std::string> text = option(name);
  return text ? parse(name, *text, "a whole number", lowest, highest) : fallback;
}

bool CommandLine::flag(const std::string& name) {
  const std::size_t count = std::erase(arguments_, name);
  if (count > 1) {
    throw std::runtime_error(name + " is given twice");
  }
  return count == 1;
}

std::optional<std::string> CommandLine::operand() {
  if (arguments_.empty() || arguments_.front().starts_with('-')) {
    return std::nullopt;
  }
  std::string value = std::move(arguments_.front());
  arguments_.erase(arguments_.begin());
  return value;
}

void CommandLine::finish() const {
  if (!arguments_.empty()) {
    throw std::runtime_error("unexpected argument '" + arguments_.front() + "'; see --help");
  }
}

bool asks_for_help(int argc, char** argv) {
  return std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word == "--help" || word == "-h"; });
}

void print_error(const char* program_path, std::string_view message) {
  std::cerr << std::filesystem::path(program_path).filename().string() << ": " << message << '\n';
}

int run(int argc, char** argv, std::string_view usage, void (*program)(CommandLine&)) {
  if (asks_for_help(argc, argv)) {
    std::cout << usage;
    return EXIT_SUCCESS;
  }
  try {
    CommandLine command_line(std::vector<std::string>(argv + 1, argv + argc));
    program(command_line);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    print_error(argv[0], error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace examples
