// Checks one claim, named by the arguments, about the default device in this process's environment.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <streamdsl/streamdsl.hpp>
#include <string_view>
#include <vector>

namespace sd = streamdsl;

namespace {

bool computes_on(std::string_view id) {
  sd::Stream<float> x(std::vector{1.f, 2.f, 3.f});
  x += 1.f;
  std::printf("The default device is %s\n", std::string(x.device().id()).c_str());
  return x.device().id() == id && x.device() == sd::default_device() && x.to_vector() == std::vector{2.f, 3.f, 4.f};
}

bool mentions_every_device(std::string_view message) {
  const auto devices = sd::devices();
  return std::all_of(devices.begin(), devices.end(),
                     [&](const sd::Device& device) { return message.find(device.id()) != std::string_view::npos; });
}

bool is_refused(std::string_view value) {
  try {
    std::printf("The default device is %s\n", std::string(sd::default_device().id()).c_str());
    return false;
  } catch (const sd::Error& error) {
    std::puts(error.what());
    const std::string_view message = error.what();
    return error.code() == sd::ErrorCode::no_device && message.find("STREAMDSL_DEVICE") != std::string_view::npos &&
           message.find(value) != std::string_view::npos && mentions_every_device(message);
  }
}

bool is_the_best_hardware() {
  const auto is_gpu = [](const sd::Device& device) { return !device.is_cpu() && !device.is_software(); };
  const auto devices = sd::devices();
  if (std::any_of(devices.begin(), devices.end(), is_gpu)) {
    return is_gpu(sd::default_device());
  }
  return computes_on("cpu");
}

// Whether a division by zero ends in an error that has this text, or in none if the text is empty.
bool dividing_by_zero_throws(std::string_view text) {
  try {
    const sd::Stream<int> zero{0};
    return sd::eval(1 / zero).to_vector() == std::vector{0} && text.empty();
  } catch (const sd::Error& error) {
    std::puts(error.what());
    return !text.empty() && std::string_view(error.what()).find(text) != std::string_view::npos;
  }
}

bool holds(std::string_view claim, std::string_view value) {
  if (claim == "is") {
    return computes_on(value);
  }
  if (claim == "refused") {
    return is_refused(value);
  }
  if (claim == "division") {
    return dividing_by_zero_throws(value);
  }
  if (claim == "alone") {
    return sd::devices().size() == 1 && computes_on("cpu");
  }
  return claim == "hardware" && is_the_best_hardware();
}

}  // namespace

int main(int argc, char** argv) {
  return argc > 1 && holds(argv[1], argc > 2 ? argv[2] : "") ? EXIT_SUCCESS : EXIT_FAILURE;
}
