// Ways to capture a kernel again, which show up host state that changes inside a device loop or branch.
//
// Such a body runs once on the host, however often it runs on the device. So the rest of the program must come out the
// same when the body is left out, and when it runs twice.
#pragma once

namespace streamdsl::detail::ir {

// The default is the real capture.
struct Rehearsal {
  bool doubled = false;
  int depth_limit = 1 << 30;  // Deeper bodies are left out.
  int sibling_bit = -1;       // So are the outermost bodies whose numbers have this bit clear.

  // Depth 1 is an outermost body. `outermost` numbers the one that this body is, or is within.
  [[nodiscard]] constexpr bool skips(int depth, int outermost) const {
    return depth > depth_limit || (depth > 0 && sibling_bit >= 0 && (outermost >> sibling_bit & 1) == 0);
  }

  [[nodiscard]] constexpr bool can_tell(int deepest, int outermost_count) const {
    return doubled ? deepest > 0 : sibling_bit >= 0 ? outermost_count > 1 << sibling_bit : depth_limit < deepest;
  }
};

// Each costs a capture. Of two outermost bodies, one of the sibling bits leaves out the first and keeps the second.
inline constexpr Rehearsal rehearsals[] = {{.depth_limit = 0}, {.depth_limit = 1}, {.depth_limit = 2},
                                           {.sibling_bit = 0}, {.sibling_bit = 1}, {.sibling_bit = 2},
                                           {.sibling_bit = 3}, {.doubled = true}};
inline constexpr int rehearsal_count = sizeof rehearsals / sizeof(Rehearsal);

}  // namespace streamdsl::detail::ir
