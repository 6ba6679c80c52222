// Reads the vertices and faces of a Wavefront OBJ file.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>

#include "common/file.hpp"
#include "raytracer/mesh.hpp"

namespace examples {
namespace {

using Words = std::vector<std::string>;
using Vertices = std::vector<streamdsl::double3>;

// A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

// Drops a comment. A backslash carries a vertex or a face on to the next line; elsewhere it may end a Windows path.
Words take_statement(std::string_view& text, int& line_number) {
  Words words;
  while (true) {
    const std::string_view line = take_line(text);
    ++line_number;
    std::istringstream input(std::string(line.substr(0, line.find('#'))));
    words.insert(words.end(), std::istream_iterator<std::string>(input), {});
    if (words.empty() || words.front().size() > 1 || !words.back().ends_with('\\')) {
      return words;
    }
    words.back().pop_back();
    std::erase(words, "");
  }
}

double parse_coordinate(const std::string& word) {
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  if (*end != 0 || !std::isfinite(value)) {
    const std::string hint = word.find(',') == std::string::npos ? "" : "; write numbers as 1.5, with spaces between";
    throw std::runtime_error("'" + word + "' is not a finite number" + hint);
  }
  return value;
}

// A weight or a colour may follow the coordinates.
streamdsl::double3 parse_vertex(const Words& words) {
  if (words.size() < 4) {
    throw std::runtime_error("a vertex needs three coordinates");
  }
  return {parse_coordinate(words[1]), parse_coordinate(words[2]), parse_coordinate(words[3])};
}

// A corner is V, V/T, V//N or V/T/N. V counts from 1, or back from the latest vertex if it is negative.
streamdsl::double3 parse_corner(const std::string& word, const Vertices& vertices) {
  char* end = nullptr;
  const long long number = std::strtoll(word.c_str(), &end, 10);
  if (number == 0 || (*end != 0 && *end != '/')) {
    throw std::runtime_error("'" + word + "' is not a vertex number; they count from 1");
  }
  const long long index = number > 0 ? number - 1 : std::ssize(vertices) + number;
  if (index < 0 || index >= std::ssize(vertices)) {
    throw std::runtime_error("there is no vertex " + std::to_string(number) + " among the " +
                             std::to_string(vertices.size()) + " so far");
  }
  return vertices[static_cast<std::size_t>(index)];
}

Mesh parse_face(const Words& words, const Vertices& vertices) {
  if (words.size() < 4) {
    throw std::runtime_error("a face needs at least three corners");
  }
  Vertices polygon;
  for (std::size_t corner = 1; corner < words.size(); ++corner) {
    polygon.push_back(parse_corner(words[corner], vertices));
  }
  return triangulate(polygon);
}

// Such as "v0 0 1" or "f1 2 3".
bool lacks_space(const std::string& word) {
  return word.find_first_of("vVfF") == 0 && word.find_first_of("0123456789") == 1;
}

// Exporters add statements of their own, so any other plain word is passed over.
void obey(const Words& words, Vertices& vertices, Mesh& mesh) {
  const std::string& keyword = words.front();
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (keyword == "v" || keyword == "V") {
    vertices.push_back(parse_vertex(words));
  } else if (keyword == "f" || keyword == "F") {
    std::ranges::copy(parse_face(words, vertices), std::back_inserter(mesh));
  } else if (keyword == "surf") {
    throw std::runtime_error("free-form surfaces are not supported; export the model as polygons");
  } else if (!std::ranges::all_of(keyword, is_plain) || lacks_space(keyword)) {
    throw std::runtime_error("it does not start with an OBJ keyword, such as v or f, and a space");
  }
}

}  // namespace

Mesh read_obj(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  if (bytes.find('\0') != std::string::npos) {
    fail_to("read", path, "it is binary or UTF-16, and an OBJ file is ASCII or UTF-8 text");
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string_view text = bytes;
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);

  Vertices vertices;
  Mesh mesh;
  int line_number = 0;
  try {
    while (!text.empty()) {
      if (const Words words = take_statement(text, line_number); !words.empty()) {
        obey(words, vertices, mesh);
      }
    }
  } catch (const std::runtime_error& error) {
    fail_to("read", path, "line " + std::to_string(line_number) + ": " + error.what());
  }
  if (mesh.empty()) {
    fail_to("read", path, "it has no OBJ faces, which are lines such as 'f 1 2 3'");
  }
  return mesh;
}

}  // namespace examples
