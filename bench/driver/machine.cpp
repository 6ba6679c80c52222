// Asks the system about itself.
#include "driver/machine.hpp"

#include <omp.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>

#include "build_flags.hpp"
#include "report/format.hpp"

namespace bench {
namespace {

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %R UTC", std::gmtime(&now));
  return text.data();
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t separator = line.find(": ");
    if (line.starts_with("model name") && separator != std::string::npos) {
      return line.substr(separator + 2);
    }
  }
  return "An unnamed processor";
}

std::string hardware_and_system() {
  utsname system{};
  uname(&system);
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return processor_name() + ", " + std::to_string(omp_get_num_procs()) + " logical cores, " +
         with_decimals(memory / 0x1p30, 0) + " GiB, " + system.sysname + " " + system.release + " " + system.machine;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> describe_machine(std::span<const Place> places) {
  std::vector<std::pair<std::string, std::string>> facts{{"Started", time_now()}, {"Machine", hardware_and_system()}};
  for (const Place& place : places) {
    facts.emplace_back("Device " + place.id, place.name);
  }
  facts.emplace_back("Build", host_build);
  facts.emplace_back("CUDA build", *cuda_build != '\0' ? cuda_build : "none, so a GPU has no CUDA peers");
  return facts;
}

}  // namespace bench
