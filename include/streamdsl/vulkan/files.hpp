// Whole files and folders, for the cache and for dumps. <filesystem> and <fstream> would slow every user file's build.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <string>

#include "streamdsl/core/text.hpp"
#include "streamdsl/ir/hash.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline std::uint64_t hash_bytes(const char* bytes, std::size_t count) {
  std::uint64_t state = count;
  for (std::size_t done = 0; done < count; done += sizeof state) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + done, count - done < sizeof word ? count - done : sizeof word);
    state = ir::mix(state, word);
  }
  return state;
}

inline constexpr std::size_t name_digits = 16;

// "prefix-0123456789abcdef"
STREAMDSL_DETAIL_COLD inline std::string hashed_name(const char* prefix, std::uint64_t hash) {
  char digits[name_digits + 1];
  std::snprintf(digits, sizeof digits, "%016llx", static_cast<unsigned long long>(hash));
  return concat({prefix, "-", digits});
}

// So that it means the same after the program changes its directory. An empty path stays empty.
STREAMDSL_DETAIL_COLD inline std::string absolute_path(const char* path) {
  char directory[4096];
  const bool is_relative = *path != '\0' && *path != '/' && ::getcwd(directory, sizeof directory) != nullptr;
  return is_relative ? concat({directory, "/", path}) : concat({path});
}

// Makes its parents too. Returns whether files can be made in it, and otherwise sets errno.
STREAMDSL_DETAIL_COLD inline bool make_folder(const std::string& folder, mode_t mode) {
  std::string path = concat({folder, "/"});
  int error = 0;
  for (char* slash = std::strchr(path.data() + 1, '/'); slash != nullptr; slash = std::strchr(slash + 1, '/')) {
    *slash = '\0';
    if (::mkdir(path.c_str(), mode) != 0 && errno != EEXIST && error == 0) {
      error = errno;
    }
    *slash = '/';
  }
  const bool is_usable = ::access(path.c_str(), W_OK | X_OK) == 0;
  errno = error != 0 ? error : errno;
  return is_usable;
}

// Empty unless the whole of a plain file, no longer than the limit, could be read.
STREAMDSL_DETAIL_COLD inline std::string read_file(const std::string& path, std::int64_t limit) {
  std::string bytes;
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > limit) {
    return bytes;
  }
  bytes.resize(static_cast<std::size_t>(status.st_size));
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return {};
  }
  if (::read(descriptor, bytes.data(), bytes.size()) != status.st_size) {
    bytes.clear();
  }
  ::close(descriptor);
  return bytes;
}

inline constexpr const char* own_prefix = "streamdsl";
inline constexpr const char* partial_suffix = ".partial";

// Readers see the old file or the whole new one. Returns whether it worked, and otherwise sets errno.
STREAMDSL_DETAIL_COLD inline bool replace_file(const std::string& folder, const std::string& name, const void* bytes,
                                               std::size_t count) {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  // The address of a local variable tells threads apart.
  const std::uint64_t writer = ir::mix(static_cast<std::uint64_t>(::getpid()), reinterpret_cast<std::uintptr_t>(&now));
  const std::uint64_t unique = ir::mix(writer, static_cast<std::uint64_t>(now.tv_nsec));
  const std::string partial = concat({folder, "/", hashed_name(own_prefix, unique), partial_suffix});
  const std::string whole = concat({folder, "/", name});
  const int descriptor = ::open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    return false;
  }
  errno = ENOSPC;  // What a short write means.
  const bool written = ::write(descriptor, bytes, count) == static_cast<ssize_t>(count);
  if (::close(descriptor) == 0 && written && std::rename(partial.c_str(), whole.c_str()) == 0) {
    return true;
  }
  const int error = errno;
  ::unlink(partial.c_str());
  errno = error;
  return false;
}

}  // namespace streamdsl::detail::vulkan
