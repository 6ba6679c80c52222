// Keeps compiled shaders between runs, one in each file. Whatever goes wrong with a file, the result is a miss.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include "streamdsl/vulkan/eviction.hpp"
#include "streamdsl/vulkan/files.hpp"
#include "streamdsl/vulkan/runtime_tuning.hpp"

namespace streamdsl::detail::vulkan {

// Empty when there is to be no cache.
STREAMDSL_DETAIL_COLD inline std::string cache_folder_from_environment() {
  if (const char* const chosen = std::getenv("STREAMDSL_CACHE_DIR")) {
    return absolute_path(chosen);
  }
  if (const char* const caches = std::getenv("XDG_CACHE_HOME"); caches != nullptr && *caches == '/') {
    return concat({caches, "/streamdsl"});
  }
#ifdef __APPLE__
  const char* const below_home = "/Library/Caches/streamdsl";
#else
  const char* const below_home = "/.cache/streamdsl";
#endif
  const char* const home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? concat({home, below_home}) : std::string();
}

struct CacheEntry {
  std::string spirv;  // Empty after a miss.
  std::string driver_data;
};

// A file holds a Header, the whole key, the SPIR-V and the driver's data. Safe to use from any thread.
class DiskCache {
 public:
  explicit DiskCache(const std::string& folder) : folder_(folder) {}

  [[nodiscard]] bool is_on() const { return !folder_.empty(); }

  STREAMDSL_DETAIL_COLD void load(const std::string& key, CacheEntry& entry) const {
    if (!is_on()) {
      return;
    }
    const std::string path = concat({folder_, "/", name_of(key)});
    const std::string file = read_file(path, runtime_tuning::cache_headroom);
    const std::size_t spirv_offset = sizeof(Header) + key.size();
    if (file.size() < spirv_offset) {
      return;
    }
    Header header{};
    std::memcpy(&header, file.data(), sizeof header);
    if (header.checksum != checksum_of(file) || header.key_bytes != key.size() ||
        header.spirv_bytes > file.size() - spirv_offset ||
        std::memcmp(file.data() + sizeof header, key.data(), key.size()) != 0) {
      return;
    }
    entry.spirv.append(file, spirv_offset, header.spirv_bytes);
    entry.driver_data.append(file, spirv_offset + header.spirv_bytes);
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);  // Eviction goes by this time.
  }

  STREAMDSL_DETAIL_COLD void store(const std::string& key, const CacheEntry& entry) {
    const Header header{0, key.size(), entry.spirv.size()};
    std::string file;
    file.append(reinterpret_cast<const char*>(&header), sizeof header);
    file.append(key).append(entry.spirv).append(entry.driver_data);
    const std::uint64_t checksum = checksum_of(file);
    std::memcpy(file.data(), &checksum, sizeof checksum);
    const auto bytes = static_cast<std::int64_t>(file.size());
    if (bytes <= runtime_tuning::cache_headroom && make_folder(folder_, 0700)) {
      make_room(bytes);
      replace_file(folder_, name_of(key), file.data(), file.size());
    }
  }

 private:
  struct Header {
    std::uint64_t checksum;  // Of all that follows it.
    std::uint64_t key_bytes;
    std::uint64_t spirv_bytes;
  };

  static std::uint64_t checksum_of(const std::string& file) {
    return hash_bytes(file.data() + sizeof(Header::checksum), file.size() - sizeof(Header::checksum));
  }

  STREAMDSL_DETAIL_COLD static std::string name_of(const std::string& key) {
    return concat({hashed_name(own_prefix, hash_bytes(key.data(), key.size())), entry_suffix});
  }

  // Listing the folder is slow, so each eviction makes room for many entries.
  void make_room(std::int64_t bytes) {
    if (__atomic_sub_fetch(&room_, bytes, __ATOMIC_RELAXED) < 0) {
      __atomic_store_n(&room_, runtime_tuning::cache_headroom - bytes, __ATOMIC_RELAXED);
      evict(folder_, runtime_tuning::cache_bytes - runtime_tuning::cache_headroom);
    }
  }

  std::string folder_;
  std::int64_t room_ = 0;
};

}  // namespace streamdsl::detail::vulkan
