// Reductions and scans over all ranks. Each rank folds its own rows, and then all fold those totals in rank order.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <type_traits>

#include "streamdsl/algorithm/reduce.hpp"
#include "streamdsl/algorithm/scan.hpp"
#include "streamdsl/cpu/reader.hpp"
#include "streamdsl/mpi/agreement.hpp"
#include "streamdsl/mpi/operands.hpp"

namespace streamdsl::detail {
namespace mpi {

// Folds the totals of the ranks below `end` onto `running`. Every rank does so with the operator's native code,
// whatever its device, and so all get the same bits.
template <Storable T>
std::optional<T> fold_totals(std::optional<T> running, const Agreement& totals, int end, const OperatorInfo& op) {
  constexpr std::int64_t room = cpu::room_for(1, sizeof(T));
  const cpu::Scratch scratch(2 * room);
  std::byte* const left = scratch.data();
  std::byte* const right = left + room;
  std::memset(left, 0, 2 * room);
  for (int rank = 0; rank < end; ++rank) {
    if (const void* total = totals.value_from(rank)) {
      if (running) {
        cpu::copy_bytes(left, &*running, sizeof(T));
        cpu::copy_bytes(right, total, sizeof(T));
        cpu::run_packed(op.kernel->run_native, op, 1, left, left, right);
        total = left;
      }
      cpu::copy_bytes(&running.emplace(), total, sizeof(T));
    }
  }
  return running;
}

inline namespace STREAMDSL_DETAIL_ISA {

// One rank's side of a reduction or a scan. What may fail on this rank alone happens under `share_total`.
template <Storable T, Lazy X, class Operator>
class Fold {
 public:
  Fold(const char* name, const X& x, const Slab* out)
      : name_(name),
        x_(x),
        out_(out),
        communicator_(survey_of(name, to_node(x), out != nullptr ? out->layout : Layout()).layout.communicator),
        agreement_(*communicator_, name) {}

  template <class Identity>
  T reduce(const Identity& identity, const Operator& op) {
    std::optional<T> total = share_total(identity, op, true);
    if (communicator_->size() > 1) {
      total = fold_totals<T>(std::nullopt, agreement_, communicator_->size(), bound_->info());
    }
    return total.value_or(bound_->identity());
  }

  // A scan folds its identity in once, in front, so the totals of the earlier ranks can take its place.
  template <class Identity>
  void scan(const Identity& identity, const Operator& op, bool inclusive) {
    const int rank = communicator_->rank();
    share_total(identity, op, rank + 1 < communicator_->size());
    if (source_->size() == 0) {
      return;
    }
    if (rank != 0) {
      const T carried = *fold_totals<T>(bound_->identity(), agreement_, rank, bound_->info());
      bound_.emplace(name_, carried, op);
    }
    run_scan(out_->local(), source_->launch(), *bound_, inclusive, in_place_);
  }

 private:
  // Returns this rank's own, if it has elements.
  template <class Identity>
  std::optional<T> share_total(const Identity& identity, const Operator& op, bool is_wanted) {
    std::optional<T> total;
    agreement_.attempt([&] {
      refuse_while_recording(name_);
      bound_.emplace(name_, identity, op);
      bind_source();
      if (is_wanted && source_->size() != 0) {
        reduce_on(source_->backend(), source_->launch(), bound_->info(), &total.emplace());
      }
    });
    agreement_.reach_sharing(total ? &*total : nullptr, sizeof(T));
    return total;
  }

  void bind_source() {
    if (out_ != nullptr && !out_->layout.communicator) {
      refuse_placeholder(name_);
    }
    check_leaves(name_, to_node(x_), *communicator_);
    source_.emplace(name_, x_, out_ != nullptr ? &out_->backend() : nullptr, [&](const Axes& shape) {
      if (out_ != nullptr) {
        check_same_length(name_, out_->shape(), shape);
      }
      check_same_rows(name_, to_node(x_), shape);
      agreement_.insist_on(shape, sizeof(T));
      return own_portion(*communicator_, shape);
    });
    if (out_ != nullptr && source_->size() != 0) {
      in_place_ = check_apart(name_, out_->local().region, source_->launch(), InPlace::allowed);
    }
  }

  const char* name_;
  const X& x_;
  const Slab* out_;  // Null in a reduction.
  std::shared_ptr<const Communicator> communicator_;
  Agreement agreement_;
  std::optional<BoundOperator<T, Operator>> bound_;
  std::optional<BoundSource<X, T>> source_;
  bool in_place_ = false;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace mpi

template <class X>
struct Collective {
  static Axes shape(const char* name, const X& x) {
    const mpi::Survey survey = mpi::survey_of(name, to_node(x));
    Axes agreed;
    mpi::Agreement agreement(*survey.layout.communicator, name);
    agreement.attempt([&] {
      mpi::check_leaves(name, to_node(x), *survey.layout.communicator);
      agreed = shape_of(name, x);
    });
    agreement.insist_on(agreed, sizeof(ElementOf<X>));
    agreement.reach();
    return agreed;
  }

  template <Storable T, class Identity, class Operator>
  static T reduce(const char* name, const X& x, const Identity& identity, const Operator& op) {
    return mpi::Fold<T, X, Operator>(name, x, nullptr).reduce(identity, op);
  }

  template <class Output, class Identity, class Operator>
  static void scan(const char* name, Output& out, const X& x, const Identity& identity, const Operator& op,
                   bool inclusive) {
    constexpr bool writable = requires {
      slab_of(out);
    };
    static_assert(writable, "streamdsl: an algorithm writes to a stream or a view, and not a const one");
    require_flat_source<Output>();
    require_flat_source<X>();
    if constexpr (writable) {
      mpi::Fold<ElementOf<Output>, X, Operator>(name, x, &slab_of(out)).scan(identity, op, inclusive);
    }
  }
};

}  // namespace streamdsl::detail
