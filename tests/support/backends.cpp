// Compiles the backends once for the whole suite.
#define STREAMDSL_DEFINE_BACKENDS
#include <streamdsl/streamdsl.hpp>
