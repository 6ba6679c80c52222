// A function that takes a stream from one source file to another.
#pragma once

#include <streamdsl/streamdsl.hpp>

void scale(streamdsl::Stream<float>& x, float factor);
