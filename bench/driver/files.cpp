// Writes the report and the plots.
#include "driver/files.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "report/report.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::error_code cause, const std::string& what, const fs::path& path) {
  throw std::system_error(cause, "cannot write " + what + " to '" + path.string() + "'");
}

void write(const std::string& what, const fs::path& path, const std::string& text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  if (!(file << text << std::flush)) {
    refuse({errno, std::generic_category()}, what, path);
  }
}

void probe(const std::string& what, const fs::path& path) {
  std::error_code ignored;
  const bool existed = fs::exists(fs::symlink_status(path, ignored));
  write(what, path, "", std::ios::app);
  if (!existed) {
    fs::remove(path);
  }
}

}  // namespace

void check_destinations(const Options& options) {
  if (!options.plots.empty()) {
    std::error_code error;
    fs::create_directories(options.plots, error);
    if (error) {
      refuse(error, "the plots", options.plots);
    }
    probe("a plot", options.plots / "ratios-cpu.svg");
  }
  if (!options.report.empty()) {
    probe("the report", options.report);
  }
}

void write_files(const Options& options, const Results& results) {
  if (!options.plots.empty()) {
    for (const Plot& plot : plots_of(results)) {
      write("a plot", options.plots / plot.file_name, plot.svg, std::ios::trunc);
    }
    std::cerr << "Plots: " << fs::absolute(options.plots).string() << "\n";
  }
  if (!options.report.empty()) {
    write("the report", options.report, html_report(results), std::ios::trunc);
    std::cerr << "Report: " << fs::absolute(options.report).string() << "\n";
  }
}

}  // namespace bench
