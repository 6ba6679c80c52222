// Catches what is written to standard output.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace support {

template <class Action>
std::string output_of(const Action& action) {
  struct Redirection {
    std::FILE* file = std::tmpfile();
    int saved = dup(STDOUT_FILENO);

    Redirection() {
      std::fflush(stdout);
      dup2(fileno(file), STDOUT_FILENO);
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;
    ~Redirection() {
      dup2(saved, STDOUT_FILENO);
      close(saved);
      std::fclose(file);
    }
  } redirection;
  action();
  std::fflush(stdout);
  std::rewind(redirection.file);
  std::string text;
  for (int letter = std::fgetc(redirection.file); letter != EOF; letter = std::fgetc(redirection.file)) {
    text += static_cast<char>(letter);
  }
  return text;
}

}  // namespace support
