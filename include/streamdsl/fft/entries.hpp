// The runtime's part of the Fourier transforms.
#pragma once

#include "streamdsl/fft/checks.hpp"
#include "streamdsl/fft/cpu.hpp"
#if !defined(STREAMDSL_NO_VULKAN)
#include "streamdsl/fft/gpu.hpp"
#endif
