// Encodes PNG and JPEG files with stb.
#include <stb_image_write.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>

#include "common/file.hpp"
#include "common/image.hpp"

namespace examples {
namespace {

constexpr int jpeg_quality = 95;
constexpr int largest_jpeg_extent = 65535;

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

unsigned char to_byte(float value) {
  return static_cast<unsigned char>(std::lround(255 * std::clamp(value, 0.f, 1.f)));
}

std::vector<unsigned char> interleave(const Image& image) {
  std::vector<unsigned char> samples;
  for (std::size_t pixel = 0; pixel < image.colours.front().size(); ++pixel) {
    for (const Plane& colour : image.colours) {
      samples.push_back(to_byte(colour[pixel]));
    }
    if (image.alpha) {
      samples.push_back(to_byte((*image.alpha)[pixel]));
    }
  }
  return samples;
}

void append(void* bytes, void* data, int size) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
}

}  // namespace

void check_image_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    fail_to("write", path, "the name must end in .png, .jpg or .jpeg");
  }
}

// Encodes to memory first, because stb does not notice a write that fails.
void write_image(const std::filesystem::path& path, const Image& image) {
  check_image_name(path);
  const bool is_png = extension_of(path) == ".png";
  if (!is_png && std::max(image.rows, image.columns) > largest_jpeg_extent) {
    fail_to("write", path, "the picture is too large for a JPEG; name a .png");
  }
  const std::vector<unsigned char> samples = interleave(image);
  const int channels = static_cast<int>(image.colours.size()) + (image.alpha ? 1 : 0);
  std::string bytes;
  const int encoded =
      is_png
          ? stbi_write_png_to_func(append, &bytes, image.columns, image.rows, channels, samples.data(), 0)
          : stbi_write_jpg_to_func(append, &bytes, image.columns, image.rows, channels, samples.data(), jpeg_quality);
  if (encoded == 0) {
    fail_to("write", path, "there is too little memory to encode it");
  }
  write_file(path, bytes);
}

}  // namespace examples
