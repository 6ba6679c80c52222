// The kernels that make up one derivative. A compile-time derivative and a tape's are put together alike.
#pragma once

#include "streamdsl/autodiff/passes/pull_stencil.hpp"
#include "streamdsl/autodiff/passes/skip_guards.hpp"
#include "streamdsl/autodiff/passes/turn_loop.hpp"
#include "streamdsl/backend/launch.hpp"

namespace streamdsl::detail::derivative {

inline constexpr int most_parts = 1 + 2 * most_stencils;

// Part 0 is what is left of the whole. The others take over its sums: a turned loop, or a pull and its edges for each
// stencil. They run first, since it replaces the derivatives of an InOut.
struct Parts {
  Id turned_loop = no_id;
  bool has_abreast = false;  // Part 2 does the work of the turned loop, several trips at a time.
  Stencils stencils;

  constexpr Parts() = default;

  // Of a derivative in reverse mode.
  constexpr Parts(const Program& whole, int rank) {
    if (const LoopTurner turner(whole, rank); turner.loop != no_id) {
      turned_loop = turner.loop;
      has_abreast = turner.is_short();
    } else {
      stencils = StencilPuller(whole, rank).stencils;
    }
  }

  [[nodiscard]] constexpr int count() const {
    return turned_loop == no_id ? 1 + 2 * stencils.count : has_abreast ? 3 : 2;
  }
  [[nodiscard]] constexpr bool is_for_gpus(int part) const { return has_abreast && part == 2; }
  [[nodiscard]] constexpr int trips_abreast(int part) const { return is_for_gpus(part) ? LoopTurner::most_abreast : 1; }
  [[nodiscard]] constexpr int rank_of(int part, int rank) const { return part != 0 && turned_loop != no_id ? 2 : rank; }

  constexpr void write(int part, const Program& whole, int rank, Builder& target) const {
    Builder guarded;
    if (turned_loop != no_id) {
      const LoopTurner turner(whole, rank);
      part == 0 ? turner.write_rest(guarded) : turner.write_turned(trips_abreast(part), guarded);
    } else {
      const StencilPuller puller(whole, rank);
      const int twin = stencils.at[(part - 1) / 2].twin;
      part == 0       ? puller.write_rest(guarded)
      : part % 2 == 1 ? puller.write_pull(twin, guarded)
                      : puller.write_edges(twin, guarded);
    }
    const GuardSkipper skipper(guarded, target);
  }
};

struct DerivedKernels {
  const Program* whole = nullptr;
  Parts parts;
  const KernelInfo* kernels[most_parts] = {};
};

}  // namespace streamdsl::detail::derivative
