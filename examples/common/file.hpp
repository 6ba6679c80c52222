// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace examples {

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether the paths lead to one file, through links too. The file need not exist.
bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws "cannot <action> '<path>': <cause>".
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, std::string_view cause);

}  // namespace examples
