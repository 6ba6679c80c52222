// The tag that spares memory its zeros.
#pragma once

namespace streamdsl {

/// Asks for a stream or a shared array that is not zeroed, because each element is written before it is read.
inline constexpr struct Uninitialized { } uninitialized; }  // namespace streamdsl
