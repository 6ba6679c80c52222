// Whole files in and out. C's streams are used because they report the cause of a failure.
#include "common/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace examples {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace

void fail_to(std::string_view action, const std::filesystem::path& path, std::string_view cause) {
  throw std::runtime_error("cannot " + std::string(action) + " '" + path.string() + "': " + std::string(cause));
}

std::string read_file(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) {
    fail_to("read", path, std::strerror(errno));
  }
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), size);
  }
  if (std::ferror(file.get()) != 0) {
    fail_to("read", path, std::strerror(errno));
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  File file(std::fopen(path.c_str(), "wb"));
  // A full disk may show only when the file is closed.
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    fail_to("write", path, std::strerror(errno));
  }
}

bool same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code ignored;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return std::filesystem::equivalent(first, second, ignored) ||
         (!resolved(first).empty() && resolved(first) == resolved(second));
}

}  // namespace examples
