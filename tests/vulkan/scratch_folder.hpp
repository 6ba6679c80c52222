// A temporary folder, which is deleted with its files.
#pragma once

#include <dirent.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "support/catch.hpp"

namespace vulkan_test {

struct ScratchFolder {
  std::string path = "/tmp/streamdsl-test-XXXXXX";

  ScratchFolder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    DIR* const listing = opendir(path.c_str());
    while (const dirent* const item = readdir(listing)) {
      unlinkat(dirfd(listing), item->d_name, 0);
    }
    closedir(listing);
    rmdir(path.c_str());
  }
};

}  // namespace vulkan_test
