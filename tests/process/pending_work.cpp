// A global stream and a global graph, which still have work to do when the process exits.
#include "pending_work.hpp"

#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

namespace {

constexpr int element_count = 1 << 18;

sd::Stream<float> global_stream(element_count);
sd::Graph global_graph;

constexpr auto say_goodbye = sd::kernel([](sd::Instance it, sd::Gather<float> x) { it.print("Goodbye, {}", x(0)); });

}  // namespace

bool leave_work_pending() {
  global_stream += 1.f;
  const bool correct = sd::sum(global_stream) == float{element_count};

  // The first call of a kernel, so that the driver may still be compiling it at exit.
  for (int launch = 0; launch < 50; ++launch) {
    global_stream = sd::sqrt(global_stream + 1.f);
  }
  global_graph = sd::record(global_stream.device(), [] { global_stream += 1.f; });
  global_graph.run();
  say_goodbye.over(sd::Shape{1})(global_stream);
  global_stream.device().flush();

  // And some work that is recorded but never submitted.
  global_graph.run();
  global_stream += 1.f;
  return correct;
}
