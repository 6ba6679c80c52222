// Times PyTorch's CUDA kernels, where CUB has none. They run in a Python process that lasts as long as this one.
#pragma once

#include <string>

#include "harness/place.hpp"
#include "harness/trial.hpp"

namespace bench {

/// Python source, with `torch` imported and the GPU as its default device.
struct TorchCall {
  std::string setup;  ///< Statements that make the operands.
  std::string call;   ///< The statement to time.
  std::string check;  ///< An expression that is true if the results are right.
};

/// Whether the place is the GPU that PyTorch runs on. False everywhere if `python3` has no PyTorch, or that no GPU.
bool on_pytorch_device(const Place& place);

/// Measures and checks the call, in batches like any other.
void measure_pytorch(Trial& trial, Work work, const TorchCall& source);

}  // namespace bench
