// Checks for the programs that are too small to be worth compiling Catch2.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

inline std::atomic<bool> has_failed{false};

inline void expect(bool holds, const std::string& claim) {
  if (!holds) {
    std::fprintf(stderr, "It is not true that %s\n", claim.c_str());
    has_failed = true;
  }
}

inline int exit_status() {
  return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
