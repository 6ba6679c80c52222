// Compiles the backends once for all the examples.
#define STREAMDSL_DEFINE_BACKENDS
#include <streamdsl/streamdsl.hpp>
