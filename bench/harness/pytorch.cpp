#include "harness/pytorch.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

// Each request and each answer ends in a zero byte. An answer is the variable `answer`, or an error after a "!".
constexpr const char* server = R"(
import os, sys
names, pending = {}, b""
while block := os.read(0, 1 << 16):
    *requests, pending = (pending + block).split(bytes(1))
    for request in requests:
        try:
            exec(request, names)
            answer = str(names.pop("answer", ""))
        except Exception as error:
            answer = "!" + repr(error)
        os.write(int(sys.argv[1]), answer.encode() + bytes(1))
)";

class Python {
 public:
  Python() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
      throw std::runtime_error("PyTorch: there is no pipe for Python's answers");
    }
    std::signal(SIGPIPE, SIG_IGN);
    const std::string command = std::string("python3 -c '") + server + "' " + std::to_string(ends[1]) + " 2>/dev/null";
    requests_.reset(popen(command.c_str(), "w"));
    close(ends[1]);
    answers_.reset(fdopen(ends[0], "r"));
  }

  std::string run(const std::string& source) const {
    std::fwrite(source.c_str(), 1, source.size() + 1, requests_.get());
    std::fflush(requests_.get());
    std::string answer;
    for (int letter = 0; (letter = std::fgetc(answers_.get())) != 0;) {
      if (letter == EOF) {
        throw std::runtime_error("PyTorch: Python has ended");
      }
      answer += static_cast<char>(letter);
    }
    if (answer.starts_with('!')) {
      throw std::runtime_error("PyTorch: " + answer.substr(1));
    }
    return answer;
  }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File requests_{nullptr, pclose};
  File answers_{nullptr, std::fclose};
};

const Python& python() {
  static const Python one;
  return one;
}

std::string device_name() {
  try {
    return python().run("import torch\ntorch.set_default_device('cuda')\nanswer = torch.cuda.get_device_name()");
  } catch (const std::runtime_error&) {
    return "";
  }
}

}  // namespace

bool on_pytorch_device(const Place& place) {
  if (place.kind != PlaceKind::gpu) {
    return false;
  }
  static const std::string name = device_name();
  return !name.empty() && place.name.find(name) != std::string::npos;
}

void measure_pytorch(Trial& trial, Work work, const TorchCall& source) {
  python().run("torch.manual_seed(1)\n" + source.setup);
  std::size_t launches = 0;
  const auto run_batch = [&] {
    const std::string count = std::to_string(std::exchange(launches, 0));
    python().run("for _ in range(" + count + "): " + source.call + "\ntorch.cuda.synchronize()");
  };
  const auto count_launch = [&] { ++launches; };
  trial.measure(work, count_launch, run_batch);
  trial.check(python().run("answer = bool(" + source.check + ")") == "True" ? 0 : 1);
  python().run("globals().clear()\nimport torch\ntorch.cuda.empty_cache()");
}

}  // namespace bench
