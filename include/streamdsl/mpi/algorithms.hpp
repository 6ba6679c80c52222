// Reductions and scans over all ranks. Each rank folds its own rows, and then all fold those totals in rank order.
#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "streamdsl/algorithm/along/node.hpp"
#include "streamdsl/algorithm/reduce/reduce.hpp"
#include "streamdsl/algorithm/scan/scan.hpp"
#include "streamdsl/mpi/agreement.hpp"
#include "streamdsl/mpi/operands.hpp"

namespace streamdsl::detail {
namespace mpi {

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

  template <class Init>
  bool reduce(T& result, const Init& init, const Operator& op) {
    share_total(init, op, true);
    return fold_totals(result, communicator_->size());
  }

  // A scan folds its initial value in once, in front, so the totals of the earlier ranks can take its place.
  template <Storable Result, class Init>
  void scan(const Init& init, const Operator& op, bool inclusive) {
    const int rank = communicator_->rank();
    const bool is_alone = communicator_->size() == 1;
    share_total(init, op, rank + 1 < communicator_->size() || (needs_trial && !is_alone));
    if (source_->size() == 0) {
      return;
    }
    if (is_alone) {
      run_scan<Result, Bound::code, needs_trial>(name_, out_->local(), source_->launch(), bound_->info(), inclusive,
                                                 in_place_);
      return;
    }
    if (rank != 0) {
      T carried{};
      fold_totals(carried, rank);
      bound_.emplace(name_, carried, op);
    }
    run_scan<Result, Bound::code, false>(name_, out_->local(), source_->launch(), bound_->info(), inclusive, in_place_);
  }

  // The ranks only agree that the call is sound.
  template <Storable Result, class Init>
  void scan_own_rows(const Init& init, const Operator& op, bool inclusive, int axis) {
    agreement_.attempt([&] {
      refuse_while_recording(name_);
      if (axis == 0) {
        fail(ErrorCode::invalid_argument, {name_,
                                           ": axis 0 of an mpi::Stream is split over the ranks; scan along another "
                                           "axis, or use local() for this rank's rows"});
      }
      bound_.emplace(name_, init, op);
      bind_source();
    });
    agreement_.reach();
    scan_along<Result>(name_, out_->local(), *source_, *bound_, inclusive, axis);
  }

 private:
  using Bound = BoundOperator<T, Operator>;
  static constexpr bool needs_trial = Bound::needs_trial;

  template <class Init>
  void share_total(const Init& init, const Operator& op, bool is_wanted) {
    agreement_.attempt([&] {
      refuse_while_recording(name_);
      bound_.emplace(name_, init, op);
      bind_source();
      if (is_wanted && source_->size() != 0) {
        // An operator on structs may need its operands to be neighbours, as the initial value is only on the first
        // rows.
        OperatorInfo info = bound_->info();
        info.init = Scalar<T> || source_->launch().begin[0] == 0 ? info.init : nullptr;
        reduce_on<needs_trial>(name_, source_->backend(), source_->launch(), info,
                               cpu::ReduceMethod<X, T, Operator>::run, &own_total_.emplace());
      }
    });
    agreement_.reach_sharing(own_total_ ? &*own_total_ : nullptr, sizeof(T));
    // A rank's own trial cannot see how the ranks' totals merge. All hold the same ones, and so all throw or none.
    if constexpr (needs_trial) {
      const std::vector<std::byte> totals = totals_before(communicator_->size());
      require_associative(name_, bound_->info(), totals.data(), static_cast<std::int64_t>(totals.size() / sizeof(T)));
    }
  }

  // Any initial value, and then the totals of those ranks below `end` that have elements, side by side.
  [[nodiscard]] std::vector<std::byte> totals_before(int end) const {
    std::vector<std::byte> totals;
    const auto add = [&](const void* value) {
      if (value != nullptr) {
        totals.resize(totals.size() + sizeof(T));
        std::memcpy(&totals[totals.size() - sizeof(T)], value, sizeof(T));
      }
    };
    add(bound_->info().init);
    for (int rank = 0; rank < end; ++rank) {
      add(rank != communicator_->rank() ? agreement_.value_from(rank) : own_total_ ? &*own_total_ : nullptr);
    }
    return totals;
  }

  // Every rank folds with the operator's native code, whatever its device, and so all get the same bits. Returns false
  // if there is nothing to fold.
  bool fold_totals(T& result, int end) const {
    const std::vector<std::byte> totals = totals_before(end);
    if (totals.empty()) {
      return false;
    }
    std::memcpy(static_cast<void*>(&result), totals.data(), sizeof(T));
    for (std::size_t offset = sizeof(T); offset < totals.size(); offset += sizeof(T)) {
      cpu::combine_one(bound_->info(), &result, &result, &totals[offset]);
    }
    return true;
  }

  void bind_source() {
    if (out_ != nullptr && !out_->layout.communicator) {
      refuse_placeholder(name_);
    }
    check_leaves(name_, to_node(x_), *communicator_);
    source_.emplace(name_, x_, out_ != nullptr ? &out_->backend() : nullptr, [&](Axes& begin, Axes& shape) {
      if (out_ != nullptr) {
        check_same_length(name_, out_->shape(), shape);
      }
      check_same_rows(name_, to_node(x_), shape);
      agreement_.insist_on(shape, sizeof(T));
      narrow_to_own_rows(*communicator_, begin, shape);
    });
    if (out_ != nullptr && source_->size() != 0) {
      in_place_ = source_->check_overlaps(out_->local().region, InPlace::allowed);
    }
  }

  const char* name_;
  const X& x_;
  const Slab* out_;  // Null in a reduction.
  std::shared_ptr<const Communicator> communicator_;
  Agreement agreement_;
  std::optional<Bound> bound_;
  std::optional<BoundSource<X, T>> source_;
  std::optional<T> own_total_;
  bool in_place_ = false;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace mpi

template <Split X>
struct OperandCheck<X> {
  static_assert(!Split<X>, "streamdsl: this call works within one process; pass the mpi::Stream's local()");
  static constexpr bool passes = true;  // One message is enough.
};

template <Split X>
struct Reduction<X> {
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

  template <Storable T, Lazy Elements, class Init, class Operator>
  static bool fold(T& result, const char* name, const Elements& elements, const Init& init, const Operator& op) {
    return mpi::Fold<T, Elements, Operator>(name, elements, nullptr).reduce(result, init, op);
  }
};

// Each rank reduces its own rows. X may be a bare node.
template <class X>
requires Split<X> || SplitNode<X>
struct RowsAlong<X> {
  static constexpr bool are_those_of_root = true;

  static void check_axis(const char* name, int axis) {
    if (axis == 0) {
      fail(ErrorCode::invalid_argument, {name,
                                         ": axis 0 of an mpi::Stream is split over the ranks; reduce along another "
                                         "axis, or use local() for this rank's rows, or sd::sum for all elements"});
    }
  }
};

template <Split Output>
struct ScanInto<Output> {
  using T = ElementOf<Output>;
  static constexpr bool writable = requires(Output & out) { slab_of(out); };
  static_assert(writable, "streamdsl: an algorithm writes to a stream or a view, and not a const one");

  template <Lazy X, class Init, class Operator>
  static void run(const char* name, Output& out, const X& x, const Init& init, const Operator& op, bool inclusive) {
    check_flat<Output>();
    check_flat<X>();
    if constexpr (writable) {
      mpi::Fold<Widened<T>, X, Operator>(name, x, &slab_of(out)).template scan<T>(init, op, inclusive);
    }
  }

  template <Lazy X, class Init, class Operator>
  static void run_along(const char* name, Output& out, const X& x, const Init& init, const Operator& op, bool inclusive,
                        int axis) {
    if constexpr (writable) {
      mpi::Fold<Widened<T>, X, Operator>(name, x, &slab_of(out)).template scan_own_rows<T>(init, op, inclusive, axis);
    }
  }
};

}  // namespace streamdsl::detail
