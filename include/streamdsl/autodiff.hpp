// streamdsl, with its products and transforms, and derivatives of functions, kernels and whole programs.
#pragma once

#include "streamdsl/fft.hpp"
#include "streamdsl/linalg.hpp"
// Those come first, since these pairs do not nest.
#include "streamdsl/core/hide_macros.hpp"
// Between these two, the program's macros are out of the way.
#include "streamdsl/autodiff/dual.hpp"
#include "streamdsl/autodiff/grad.hpp"
#include "streamdsl/autodiff/rules.hpp"
#include "streamdsl/autodiff/tape/tape.hpp"
// The program has its macros again.
#include "streamdsl/core/restore_macros.hpp"
