// Splits text and converts numbers, with nothing that depends on the locale.
#include "gmres/word_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace examples {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}

bool is_line_end(char letter) {
  return letter == '\n' || letter == '\r';
}

// Removes and returns what comes before the first letter that passes the test.
std::string_view take_until(std::string_view& text, auto test) {
  const std::string_view taken(text.begin(), std::ranges::find_if(text, test));
  text.remove_prefix(taken.size());
  return taken;
}

void skip(std::string_view& text, std::string_view prefix) {
  text.remove_prefix(text.starts_with(prefix) ? prefix.size() : 0);
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string shown(word.substr(0, longest));
  const auto is_unprintable = [](char letter) { return letter < ' ' || letter > '~'; };
  std::ranges::replace_if(shown, is_unprintable, '?');
  const char* note = word.starts_with(shown) ? "" : " (each ? is a byte that is not printable ASCII)";
  return "'" + shown + (word.size() > longest ? "...'" : "'") + note;
}

// Fortran writes 1.5D+02, and drops the letter before an exponent of three digits: 0.15-100.
std::string with_c_exponent(std::string word) {
  std::ranges::replace(word, 'd', 'e');
  const std::size_t sign = word.find_last_of("+-");
  if (sign != std::string::npos && sign + 4 == word.size() && word.find('.') < sign && word[sign - 1] != 'e') {
    word.insert(sign, 1, 'e');
  }
  return word;
}

// from_chars gives one error for numbers that are too small and too large. A stream tells them apart.
bool is_tiny(const std::string& word) {
  std::istringstream input(word);
  input.imbue(std::locale::classic());
  double value = 0;
  input >> value;
  return std::abs(value) < 1;
}

}  // namespace

WordReader::WordReader(std::string_view text) : text_(text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  skip(text_, byte_order_mark);
}

bool WordReader::next_line() {
  while (!text_.empty()) {
    line_ = take_until(text_, is_line_end);
    skip(text_, "\r");
    skip(text_, "\n");
    ++line_number_;
    if (!std::ranges::all_of(line_, is_blank)) {
      return true;
    }
  }
  return false;
}

bool WordReader::next_data_line() {
  while (next_line()) {
    line_ = line_.substr(0, line_.find('%'));
    if (!std::ranges::all_of(line_, is_blank)) {
      return true;
    }
  }
  return false;
}

bool WordReader::next_word() {
  take_until(line_, [](char letter) { return !is_blank(letter); });
  word_ = take_until(line_, is_blank);
  return !word_.empty();
}

std::string WordReader::lower_case_word(std::string_view what) {
  if (!next_word()) {
    fail("the " + std::string(what) + " is missing");
  }
  std::string word(word_);
  for (char& letter : word) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return word;
}

double WordReader::number(std::string_view what) {
  const std::string word = with_c_exponent(lower_case_word(what));
  const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
  const char* last = word.data() + word.size();
  double value = 0;
  const auto [end, error] = std::from_chars(word.data() + (has_plus ? 1 : 0), last, value);
  if (end != last || error == std::errc::invalid_argument) {
    reject(what, word.find(',') == std::string::npos ? "is not a number" : "is not a number: it has a comma");
  }
  if (error == std::errc::result_out_of_range && is_tiny(word)) {
    return 0;
  }
  if (error != std::errc{} || !std::isfinite(value)) {
    reject(what, "is not a finite number within a double's range");
  }
  return value;
}

// Programs that hold indices in doubles write them as 1.0e+00.
std::int64_t WordReader::whole_number(std::string_view what, std::int64_t lowest, std::int64_t highest) {
  const double value = number(what);
  if (value != std::floor(value) || value < static_cast<double>(lowest) || value > static_cast<double>(highest)) {
    reject(what, "is not a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest));
  }
  return static_cast<std::int64_t>(value);
}

void WordReader::end_line() {
  if (next_word() && !word_.starts_with('%')) {
    fail("unexpected " + quote(word_) + " at the end of the line");
  }
}

void WordReader::fail(const std::string& cause) const {
  throw std::runtime_error("line " + std::to_string(line_number_) + ": " + cause);
}

void WordReader::reject(std::string_view what, const std::string& complaint) const {
  fail("the " + std::string(what) + " " + quote(word_) + " " + complaint);
}

}  // namespace examples
