// A global stream that still has work to do when the process exits.
#include "pending_work.hpp"

#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

namespace {

constexpr int element_count = 1 << 18;

sd::Stream<float> global_stream(element_count);

}  // namespace

bool leave_work_pending() {
  global_stream += 1.f;
  const bool correct = sd::sum(global_stream) == float{element_count};

  // The first call of a kernel, so that the driver may still be compiling it at exit.
  for (int launch = 0; launch < 50; ++launch) {
    global_stream = sd::sqrt(global_stream + 1.f);
  }
  global_stream.device().flush();

  // And some work that is recorded but never submitted.
  global_stream += 1.f;
  return correct;
}
