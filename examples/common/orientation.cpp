// Finds the orientation tag: in the first directory of the TIFF data, in the JPEG's Exif segment.
#include "common/orientation.hpp"

#include <array>
#include <cstddef>

namespace examples {
namespace {

using namespace std::string_view_literals;

// Bytes past the end read as zero, which no caller takes for a marker or a tag.
std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t size, bool big_endian = true) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < size && offset + size <= bytes.size(); ++i) {
    number = number << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? i : size - 1 - i)]);
  }
  return number;
}

std::string_view exif_data(std::string_view file) {
  constexpr std::string_view signature = "Exif\0\0"sv;
  const auto is_metadata = [](std::size_t marker) { return marker >= 0xffe0; };
  for (std::size_t at = 2; is_metadata(number_at(file, at, 2)); at += 2 + number_at(file, at + 2, 2)) {
    const std::string_view segment = file.substr(at + 2, number_at(file, at + 2, 2));
    if (segment.size() > 2 && segment.substr(2).starts_with(signature)) {
      return segment.substr(2 + signature.size());
    }
  }
  return {};
}

std::size_t orientation_code(std::string_view tiff) {
  constexpr std::size_t orientation_tag = 0x112;
  constexpr std::size_t entry_size = 12;
  const bool big_endian = tiff.starts_with("MM");
  const std::size_t directory = number_at(tiff, 4, 4, big_endian);
  for (std::size_t i = 0; i < number_at(tiff, directory, 2, big_endian); ++i) {
    const std::size_t entry = directory + 2 + i * entry_size;
    if (number_at(tiff, entry, 2, big_endian) == orientation_tag) {
      return number_at(tiff, entry + 8, 2, big_endian);
    }
  }
  return 0;
}

}  // namespace

Orientation jpeg_orientation(std::string_view file) {
  constexpr std::array<Orientation, 9> by_code{{
      {},
      {},
      {.reverse_columns = true},
      {.reverse_rows = true, .reverse_columns = true},
      {.reverse_rows = true},
      {.transpose = true},
      {.reverse_rows = true, .transpose = true},
      {.reverse_rows = true, .reverse_columns = true, .transpose = true},
      {.reverse_columns = true, .transpose = true},
  }};
  const std::size_t code = file.starts_with("\xff\xd8") ? orientation_code(exif_data(file)) : 0;
  return code < by_code.size() ? by_code[code] : Orientation{};
}

}  // namespace examples
