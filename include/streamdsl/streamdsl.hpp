// The whole of streamdsl.
#pragma once

#include "streamdsl/algorithm/reduce.hpp"
#include "streamdsl/core/error.hpp"
#include "streamdsl/core/shape.hpp"
#include "streamdsl/core/struct.hpp"
#include "streamdsl/core/vec.hpp"
#include "streamdsl/expr/inspect.hpp"
#include "streamdsl/expr/kernel.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/expr/sequence.hpp"
#include "streamdsl/lang/atomic.hpp"
#include "streamdsl/lang/constant.hpp"
#include "streamdsl/lang/maths.hpp"
#include "streamdsl/lang/random.hpp"
#include "streamdsl/stream/device.hpp"
#include "streamdsl/stream/stream.hpp"
