// The CPU device's memory is the host's own, so each can lend it to the other.
#pragma once

#include <memory>

#include "streamdsl/backend/device.hpp"
#include "streamdsl/backend/verdict.hpp"

namespace streamdsl::detail {

// Several may cover the same bytes. Overlaps and graphs go by addresses, so they see that.
class BorrowedBuffer final : public Buffer {
 public:
  BorrowedBuffer(const std::shared_ptr<Backend>& cpu, std::uint64_t address, std::uint64_t bytes)
      : Buffer(cpu, cpu->buffers, address, bytes) {}
  ~BorrowedBuffer() override { forget(*backend(), address(), bytes()); }
};

STREAMDSL_DETAIL_COLD inline Window borrow_from_host(const void* data, std::int64_t element_size, const Axes& extents) {
  // An empty range may have no address, and that would mean no storage.
  if (extents.product() == 0) {
    return allocate_window(*open_cpu(), element_size, extents);
  }
  Window window{nullptr, Region::dense(host_address(data), element_size, extents)};
  window.buffer = std::make_shared<BorrowedBuffer>(open_cpu(), window.region.address, window.bytes());
  window.buffer->lend();
  window.buffer->is_borrowed = true;
  return window;
}

STREAMDSL_DETAIL_COLD inline void* lend_to_host(const Window& window) {
  if (!window.buffer) {
    return nullptr;
  }
  if (window.backend() != open_cpu().get()) {
    fail(ErrorCode::device_mismatch, {"data: the elements are on ", window.backend()->id,
                                      ", where the host cannot reach them; use to_vector(), or to(sd::Device::cpu())"});
  }
  if (!window.region.is_contiguous()) {
    fail(ErrorCode::invalid_argument,
         {"data: this view of shape ", to_text(window.region.extents),
          " has gaps between its elements, or reorders them; copy it first with sd::eval(view)"});
  }
  require_intact(*window.backend(), window.region.address, window.bytes());
  window.lend();
  return host_pointer<void>(window.region.address);
}

}  // namespace streamdsl::detail
