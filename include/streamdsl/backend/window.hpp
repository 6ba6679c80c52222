// A region together with the buffer that it keeps alive.
#pragma once

#include <memory>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

struct Window {
  std::shared_ptr<Buffer> buffer;  // Null in an empty stream that has no device yet.
  Region region;

  [[nodiscard]] Backend* backend() const { return buffer ? buffer->backend().get() : nullptr; }
  [[nodiscard]] std::uint64_t byte_offset() const { return region.address - buffer->address(); }
  [[nodiscard]] std::uint64_t bytes() const { return static_cast<std::uint64_t>(region.size() * region.element_size); }

  // The application is about to learn where the elements are.
  void lend() const {
    if (backend()->is_observed()) {
      backend()->observer()->before_lending(region);
    }
    buffer->lend();
  }

  // These two need a region without gaps.
  void upload(const void* from) const {
    if (bytes() != 0) {
      backend()->upload(*buffer, byte_offset(), from, bytes());
    }
  }

  void download(void* to) const {
    if (bytes() != 0) {
      backend()->download(*buffer, byte_offset(), to, bytes());
    }
  }
};

[[noreturn]] STREAMDSL_DETAIL_COLD inline void refuse_missing_storage(const char* call) {
  fail(ErrorCode::invalid_argument,
       {call, ": a stream has no storage, as it was default-constructed or moved from; give it a shape first"});
}

// The contents are unspecified.
STREAMDSL_DETAIL_COLD inline Window allocate_window(Backend& backend, std::int64_t element_size, const Axes& extents) {
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(extents.product(), element_size, &bytes)) {
    fail(ErrorCode::out_of_memory,
         {"Stream: the shape ", to_text(extents), " needs 2^63 bytes or more; make it smaller"});
  }
  Window window{backend.allocate(static_cast<std::uint64_t>(bytes)), {}};
  window.region = Region::dense(window.buffer->address(), element_size, extents);
  return window;
}

}  // namespace streamdsl::detail
