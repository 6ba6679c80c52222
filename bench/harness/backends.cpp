// Compiles the backends once for all the workloads.
#define STREAMDSL_DEFINE_BACKENDS
#include <streamdsl/streamdsl.hpp>
