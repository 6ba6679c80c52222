// Tries a user's operator on a sample of a fold's own elements, and refuses it if it is not associative there.
#pragma once

#include "streamdsl/backend/primitive.hpp"

namespace streamdsl::detail {

// What a trial needs to know of a fold.
struct FoldOnTrial {
  const char* name;
  const Launch& source;
  OperatorInfo op;
  Axes extents;   // Of the elements that take part.
  Axes blocks{};  // How many fold apart along each axis. With rank 0, all the elements make one.
  // A scatter's, as uint32, and how many places they may name.
  const Launch* indices = nullptr;
  std::int64_t places = 0;
  // Of a fold by segments, as uint32: whether each element is in the segment of the one before it.
  const Launch* joins = nullptr;
};

// A template, unlike other entries, since its classes have virtual functions: g++ would compile those in every file.
template <class = void>
void run_on_trial(Backend& backend, const Primitive& primitive, const FoldOnTrial& fold);

// If the operator is refused, a primitive with an Answer throws. Any other damages what it writes.
template <bool NeedsTrial>
void run_fold(Backend& backend, const Primitive& primitive, const FoldOnTrial& fold) {
  if constexpr (NeedsTrial) {
    run_on_trial(backend, primitive, fold);
  } else {
    backend.run(primitive);
  }
}

// Tries the operator on elements that are on the host.
void require_associative(const char* name, const OperatorInfo& op, const void* elements, std::int64_t count);

}  // namespace streamdsl::detail

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/trial/judge.hpp"
#endif
