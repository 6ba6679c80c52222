// The runtime's part of matmul.
#pragma once

#include "streamdsl/linalg/checks.hpp"
#include "streamdsl/linalg/cpu.hpp"
#include "streamdsl/linalg/cpu_sparse.hpp"
#if !defined(STREAMDSL_NO_VULKAN)
#include "streamdsl/linalg/gpu.hpp"
#include "streamdsl/linalg/gpu_sparse.hpp"
#endif
