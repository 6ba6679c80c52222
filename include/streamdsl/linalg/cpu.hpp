// Cuts a dense product into boxes of results, each of which one thread computes and finishes.
//
// The order of a result's terms depends on the shapes, and not on the boxes. So the number of threads changes no bit.
#pragma once

#include <memory>

#include "streamdsl/linalg/cpu_blocks.hpp"
#include "streamdsl/linalg/cpu_finish.hpp"

namespace streamdsl::detail::cpu {

STREAMDSL_DETAIL_BEGIN_STRICT

template <class Real>
STREAMDSL_DETAIL_COLD void add_share(std::byte* sums, const std::byte* share, std::int64_t bytes) {
  for (std::int64_t item = 0; item < bytes / std::int64_t{sizeof(Real)}; ++item) {
    reinterpret_cast<Real*>(sums)[item] += reinterpret_cast<const Real*>(share)[item];
  }
}

STREAMDSL_DETAIL_END_STRICT

class DenseProduct {
 public:
  STREAMDSL_DETAIL_COLD DenseProduct(const Launch& finish, std::uint64_t a, std::uint64_t b, const Product& product,
                                     const DenseLoops& loops)
      : finisher_(finish, product.type.sum_bytes()),
        shape_(finish.extents),
        type_(product.type),
        depth_(product.depth),
        a_{host_pointer<std::byte>(a), product.a, product.b.resting_axis(shape_)},
        b_{host_pointer<std::byte>(b), product.b, product.a.resting_axis(shape_)} {
    if (a_.axis < 0) {
      std::swap(a_, b_);
    }
    is_tiled_ = b_.axis >= 0 && shape_[a_.axis] * shape_[b_.axis] >= tuning::least_tiled;
    loop_ = is_tiled_ ? loops.by_tiles : b_.axis < 0 ? loops.by_vector : loops.plainly;
    const std::int64_t splits =
        least(least(depth_ / tuning::split_depth, tuning::split_results / shape_.product()), tuning::most_splits);
    splits_ = floor_power_of_two(most(splits, 1));
    choose_boxes(loops.tile_columns);
  }

  STREAMDSL_DETAIL_COLD void run(Backend& backend) const {
    const std::int64_t boxes = grid_.product();
    const std::int64_t own_bytes = aligned(finisher_.scratch_bytes()) + block_scratch_bytes;
    const std::shared_ptr<Buffer> shares =
        splits_ == 1 ? nullptr : backend.allocate(static_cast<std::uint64_t>(boxes * splits_ * box_bytes_));
    const auto share = [&](std::int64_t task) {
      return host_pointer<std::byte>(shares->address()) + task * box_bytes_;
    };
    in_parallel({boxes * splits_, threads_ > 1, true, 1, own_bytes + box_bytes_},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (std::int64_t task = first; task < last; ++task) {
                    std::byte* const sums = splits_ == 1 ? scratch + own_bytes : share(task);
                    compute(task % boxes, task / boxes, sums, scratch + own_bytes - block_scratch_bytes);
                    if (splits_ == 1) {
                      finish(task, sums, scratch);
                    }
                  }
                });
    const auto add = type_.sum_part() == Type::f32   ? add_share<float>
                     : type_.sum_part() == Type::f64 ? add_share<double>
                                                     : add_share<std::uint32_t>;
    in_parallel({splits_ == 1 ? 0 : boxes, threads_ > 1, false, 1, finisher_.scratch_bytes()},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (std::int64_t box = first; box < last; ++box) {
                    for (std::int64_t split = 1; split < splits_; ++split) {
                      add(share(box), share(split * boxes + box), box_bytes_);
                    }
                    finish(box, share(box), scratch);
                  }
                });
  }

 private:
  struct Side {
    const std::byte* first;
    Walk walk;
    int axis;  // Of the output, along which only this factor moves; or -1.
  };

  // No box is so narrow that a loop would take it for a short one, and sum it in another way.
  static constexpr std::int64_t narrowest = 2 * tuning::widest_lanes;

  STREAMDSL_DETAIL_COLD void choose_boxes(std::int64_t tile_columns) {
    Axes longest = units_ = Axes::filled(shape_.rank, 1);
    if (is_tiled_) {
      units_[a_.axis] = tuning::tile_rows;
      units_[b_.axis] = tile_columns;
      longest[a_.axis] = tuning::block_rows;
      longest[b_.axis] = tuning::block_columns / type_.parts;
    } else if (b_.axis >= 0) {
      longest[a_.axis] = longest[b_.axis] = tuning::least_tiled;
    } else if (a_.axis >= 0) {
      units_[a_.axis] = narrowest;
      longest[a_.axis] = tuning::block_results;
    }
    std::int64_t room = tuning::block_results;
    for (const Side* side : {&a_, &b_}) {
      room /= side->axis < 0
                  ? 1
                  : least(longest[side->axis], round_up(shape_[side->axis], is_tiled_ ? units_[side->axis] : 1));
    }
    grid_ = shape_;
    for (int axis = shape_.rank - 1; axis >= 0; --axis) {
      if (axis != a_.axis && axis != b_.axis) {
        longest[axis] = most(1, least(room, shape_[axis]));
        room /= longest[axis];
      }
      grid_[axis] = divide_up(shape_[axis], longest[axis]);
    }
    threads_ = shape_.product() >= tuning::parallel_terms / depth_ ? thread_count() : 1;
    share_out();
    lay_out();
  }

  // Cuts the boxes' longest side, until the threads have even work.
  STREAMDSL_DETAIL_COLD void share_out() {
    const auto is_even = [&](std::int64_t tasks) { return 8 * round_up(tasks, threads_) <= 9 * tasks; };
    while (!is_even(grid_.product() * splits_)) {
      int cut = -1;
      for (int axis = 0; axis < shape_.rank; ++axis) {
        const bool can_cut = shape_[axis] / (grid_[axis] + 1) >= units_[axis];
        cut = can_cut && (cut < 0 || shape_[axis] / grid_[axis] > shape_[cut] / grid_[cut]) ? axis : cut;
      }
      if (cut < 0) {
        return;
      }
      ++grid_[cut];
    }
  }

  // A box's sums lie with b's axis fastest, and then a's.
  STREAMDSL_DETAIL_COLD void lay_out() {
    sums_ = {0, type_.sum_bytes(), shape_, {}};
    std::int64_t count = 1;
    const auto add = [&](int axis) {
      if (axis >= 0 && sums_.strides[axis] == 0) {
        sums_.strides[axis] = count;
        const std::int64_t longest = divide_up(divide_up(shape_[axis], units_[axis]), grid_[axis]) * units_[axis];
        count *= is_tiled_ ? longest : least(longest + units_[axis] - 1, shape_[axis]);
      }
    };
    add(b_.axis);
    add(a_.axis);
    for (int axis = shape_.rank - 1; axis >= 0; --axis) {
      add(axis);
    }
    box_bytes_ = aligned(count * type_.sum_bytes());
  }

  // Returns the box's corner.
  Axes find_box(std::int64_t number, Axes& extents) const {
    Axes corner = position_of(number, grid_);
    extents = corner;
    for (int axis = 0; axis < shape_.rank; ++axis) {
      const std::int64_t units = is_tiled_ ? divide_up(shape_[axis], units_[axis]) : shape_[axis] / units_[axis];
      const std::int64_t place = corner[axis];
      corner[axis] = units * place / grid_[axis] * units_[axis];
      extents[axis] =
          (place + 1 == grid_[axis] ? shape_[axis] : units * (place + 1) / grid_[axis] * units_[axis]) - corner[axis];
    }
    return corner;
  }

  void compute(std::int64_t box, std::int64_t split, std::byte* sums, std::byte* scratch) const {
    Axes matrices;
    const Axes corner = find_box(box, matrices);
    const std::int64_t first = depth_ * split / splits_;
    const auto lines_of = [&](const Side& side) {
      const std::int64_t count = side.axis < 0 ? 1 : std::exchange(matrices[side.axis], 1);
      return Lines{side.first + side.walk.offset_of(corner) + first * side.walk.inner,
                   side.axis < 0 ? 0 : side.walk.strides[side.axis], side.walk.inner, count};
    };
    const Block start{lines_of(a_),
                      lines_of(b_),
                      depth_ * (split + 1) / splits_ - first,
                      sums,
                      a_.axis < 0 ? 1 : sums_.strides[a_.axis],
                      scratch};
    const Walk through_sums{{sums_.strides[0], sums_.strides[1], sums_.strides[2], sums_.strides[3]}};
    Axes position = Axes::filled(shape_.rank, 0);
    for (std::int64_t left = matrices.product(); left > 0; --left) {
      Block block = start;
      block.a.first += a_.walk.offset_of(position);
      block.b.first += b_.walk.offset_of(position);
      block.sums += through_sums.offset_of(position) * sums_.element_size;
      loop_(block);
      for (int axis = shape_.rank - 1; axis >= 0 && ++position[axis] == matrices[axis]; --axis) {
        position[axis] = 0;
      }
    }
  }

  void finish(std::int64_t box, std::byte* sums, std::byte* scratch) const {
    Region region = sums_;
    region.address = host_address(sums);
    const Axes corner = find_box(box, region.extents);
    finisher_.run(corner, region, scratch);
  }

  Finisher finisher_;
  Axes shape_;
  FactorType type_;
  std::int64_t depth_;
  Side a_;
  Side b_;
  bool is_tiled_;
  DenseLoops::Loop loop_;
  std::int64_t splits_;
  std::int64_t threads_ = 1;
  Axes units_;  // Boxes start at multiples of these.
  Axes grid_;
  Region sums_;
  std::int64_t box_bytes_ = 0;
};

STREAMDSL_DETAIL_ENTRY void multiply(Backend& backend, const Launch& finish, const Written& a, const Written& b,
                                     const Product& product, const DenseLoops& loops) {
  DenseProduct(finish, a.region.address, b.region.address, product, loops).run(backend);
}

}  // namespace streamdsl::detail::cpu
