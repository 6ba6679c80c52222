// The parts of a device's memory that hold the results of a call which went wrong.
#pragma once

#include <span>

#include "streamdsl/backend/flow.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail {

template <class Link>
STREAMDSL_DETAIL_COLD void delete_chain(Link* first) {
  while (first != nullptr) {
    Link* const gone = first;
    first = gone->next;
    delete gone;
  }
}

struct Fault {
  std::uint64_t number;  // Its copies have the same one.
  ErrorCode code;
  std::string message;
};

class Damage {
 public:
  Damage() = default;
  Damage(const Damage&) = delete;
  Damage& operator=(const Damage&) = delete;
  ~Damage() { delete_chain(oldest_); }

  [[nodiscard]] bool empty() const { return oldest_ == nullptr; }

  // The oldest fault in what a call reads, if there is any.
  [[nodiscard]] STREAMDSL_DETAIL_COLD const Fault* find(std::span<const Touch> touches) const {
    for (const Patch* patch = oldest_; patch != nullptr; patch = patch->next) {
      for (const Touch& touch : touches) {
        if (touch.use != Use::replaces && overlap(patch->region, touch.region)) {
          return &patch->cause;
        }
      }
    }
    return nullptr;
  }

  [[nodiscard]] bool has(std::uint64_t number) const {
    const Patch* patch = oldest_;
    while (patch != nullptr && patch->cause.number != number) {
      patch = patch->next;
    }
    return patch != nullptr;
  }

  // Takes the next call. The cause is what its outputs now throw, if anything, and must not be one of the patches'.
  STREAMDSL_DETAIL_COLD void apply(std::span<const Touch> touches, const Fault* cause) {
    for (const Touch& touch : touches) {
      if (touch.use == Use::replaces) {
        mend(touch.region);
      }
      if (touch.use != Use::reads && cause != nullptr) {
        spoil(touch.region, *cause);
      }
    }
  }

 private:
  struct Patch {
    Region region;
    Fault cause;
    Patch* next;
  };

  STREAMDSL_DETAIL_COLD static bool covers(const Region& outer, const Region& inner) {
    return outer.is_same_as(inner) || (is_gapless(outer) && outer.begin_address() <= inner.begin_address() &&
                                       inner.end_address() <= outer.end_address());
  }

  STREAMDSL_DETAIL_COLD void spoil(const Region& region, const Fault& cause) {
    Patch** link = &oldest_;
    for (; *link != nullptr; link = &(*link)->next) {
      if (covers((*link)->region, region)) {
        return;
      }
    }
    *link = new Patch{region, cause, nullptr};
  }

  // What is left of a patch with gaps, or between the elements of a write with gaps, is no box. So that stays whole.
  STREAMDSL_DETAIL_COLD void mend(const Region& written) {
    for (Patch** link = &oldest_; *link != nullptr;) {
      Patch& patch = **link;
      if (covers(written, patch.region)) {
        delete std::exchange(*link, patch.next);
      } else if (is_gapless(written) && is_gapless(patch.region) && overlap(written, patch.region)) {
        const std::uint64_t begin = written.begin_address();
        split(patch, begin > patch.region.begin_address() ? begin : written.end_address());
      } else {
        link = &patch.next;
      }
    }
  }

  STREAMDSL_DETAIL_COLD static void split(Patch& patch, std::uint64_t at) {
    patch.next = new Patch{byte_range(at, patch.region.end_address() - at), patch.cause, patch.next};
    patch.region = byte_range(patch.region.begin_address(), at - patch.region.begin_address());
  }

  Patch* oldest_ = nullptr;
};

}  // namespace streamdsl::detail
