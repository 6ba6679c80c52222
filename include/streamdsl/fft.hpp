// streamdsl, and Fourier transforms.
#pragma once

#include "streamdsl/streamdsl.hpp"
// The umbrella comes first, since these pairs do not nest.
#include "streamdsl/core/hide_macros.hpp"
// Between these two, the program's macros are out of the way.
#include "streamdsl/fft/fft.hpp"
#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/fft/entries.hpp"
#endif
// The program has its macros again.
#include "streamdsl/core/restore_macros.hpp"
