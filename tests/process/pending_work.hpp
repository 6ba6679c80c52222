// Work on a global stream, which the tests link into a program and into a shared library.
#pragma once

// Returns whether the stream computes correctly, and leaves more work on it unfinished.
[[gnu::visibility("default")]] bool leave_work_pending();
