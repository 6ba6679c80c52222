// The whole of streamdsl.
#pragma once

#include "streamdsl/core/compiler.hpp"
#include "streamdsl/core/hide_macros.hpp"
// Between these two, the program's macros are out of the way.
#include "streamdsl/algorithm/extremes/extremes.hpp"
#include "streamdsl/algorithm/filter/filter.hpp"
#include "streamdsl/algorithm/histogram/histogram.hpp"
#include "streamdsl/algorithm/push/push.hpp"
#include "streamdsl/algorithm/reduce/reduce.hpp"
#include "streamdsl/algorithm/reduce_into/reduce_into.hpp"
#include "streamdsl/algorithm/scan/scan.hpp"
#include "streamdsl/algorithm/scatter/scatter.hpp"
#include "streamdsl/algorithm/sort/sort.hpp"
#include "streamdsl/backend/device.hpp"
#include "streamdsl/backend/same_build.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/core/shape.hpp"
#include "streamdsl/core/struct.hpp"
#include "streamdsl/core/vec.hpp"
#include "streamdsl/core/version.hpp"
#include "streamdsl/expr/inspect.hpp"
#include "streamdsl/expr/kernel.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/expr/sequence.hpp"
#include "streamdsl/graph/graph.hpp"
#include "streamdsl/lang/algebra.hpp"
#include "streamdsl/lang/atomic.hpp"
#include "streamdsl/lang/constant.hpp"
#include "streamdsl/lang/maths.hpp"
#include "streamdsl/lang/random.hpp"
#include "streamdsl/stream/stream.hpp"
#include "streamdsl/stream/wrap.hpp"
#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/runtime/registry.hpp"
#if defined(STREAMDSL_NO_VULKAN)
#include "streamdsl/runtime/no_vulkan.hpp"
#else
// Nothing else includes Vulkan or glslang.
#include "streamdsl/algorithm/filter/gpu.hpp"
#include "streamdsl/algorithm/histogram/gpu.hpp"
#include "streamdsl/algorithm/reduce/gpu.hpp"
#include "streamdsl/algorithm/reduce_into/gpu.hpp"
#include "streamdsl/algorithm/scan/gpu.hpp"
#include "streamdsl/algorithm/scatter/gpu.hpp"
#include "streamdsl/algorithm/sort/gpu.hpp"
#include "streamdsl/algorithm/trial/gpu.hpp"
#include "streamdsl/graph/gpu_recording.hpp"
#include "streamdsl/runtime/vulkan/entries.hpp"
#endif
#endif
// The program has its macros again.
#include "streamdsl/core/restore_macros.hpp"
