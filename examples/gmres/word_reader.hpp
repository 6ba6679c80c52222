// Reads text as lines of words and numbers, and reports mistakes by line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace examples {

/// Each `what` names the word that is wanted, such as "row index", for the message of a failure.
class WordReader {
 public:
  explicit WordReader(std::string_view text);

  /// Moves to the next line that is not blank, if there is one.
  bool next_line();
  /// The same, but without comments, which run from a % to the end of the line.
  bool next_data_line();

  std::string lower_case_word(std::string_view what);
  double number(std::string_view what);
  std::int64_t whole_number(std::string_view what, std::int64_t lowest, std::int64_t highest);
  /// Fails if the line has more than a comment left.
  void end_line();

  /// Throws a std::runtime_error: "line <number>: <cause>".
  [[noreturn]] void fail(const std::string& cause) const;
  /// Fails with "the <what> '<latest word>' <complaint>".
  [[noreturn]] void reject(std::string_view what, const std::string& complaint) const;

 private:
  bool next_word();

  std::string_view text_;
  std::string_view line_;
  std::string_view word_;
  std::int64_t line_number_ = 0;
};

}  // namespace examples
