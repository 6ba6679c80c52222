// The tape's rules for reductions, scans and scatters.
#pragma once

#include "streamdsl/autodiff/tape/recording.hpp"
#include "streamdsl/expr/kernel.hpp"

namespace streamdsl::detail::derivative {

// A kernel of the tape's own. It has no native code, which would cost every file that includes this one.
template <class Body, int Rank = 1>
inline constexpr KernelInfo plain_kernel{
    &ir::program_of<DirectTracer<Body>>, Rank, ir::profile_of(ir::program_of<DirectTracer<Body>>), nullptr, 1, 0};

inline Launch launch_of(const KernelInfo& kernel, const Axes& extents, const Region* arguments) {
  return {&kernel, Axes::filled(extents.rank, 0), extents, arguments};
}

inline Region flattened(const Region& dense) {
  return Region::dense(dense.address, dense.element_size, {1, {dense.size()}});
}

// Whether the operator gives each float as `holds(value, is_left, is_right)` wants it.
template <class Holds>
bool combines_floats_by(const OperatorInfo& op, const Holds& holds) {
  const Program& program = *op.kernel->program;
  return std::all_of(program.begin(), program.end(), [&](const Instruction& write) {
    const auto is_of = [&](int parameter, Id id) {
      return program.code[id].op == Op::element && program.code[id].resource == parameter &&
             program.code[id].part == program.code[write.operands[0]].part;
    };
    return write.op != Op::write || !is_real(write.type) ||
           holds(program.code[write.operands[1]], write.operands[1], is_of);
  });
}

STREAMDSL_DETAIL_COLD inline bool is_sum(const OperatorInfo& op) {
  return combines_floats_by(op, [](const Instruction& value, Id /*id*/, const auto& is_of) {
    const Id* const terms = value.operands;
    return value.op == Op::add &&
           ((is_of(1, terms[0]) && is_of(2, terms[1])) || (is_of(2, terms[0]) && is_of(1, terms[1])));
  });
}

STREAMDSL_DETAIL_COLD inline bool keeps_last(const OperatorInfo& op) {
  return combines_floats_by(op, [](const Instruction& /*value*/, Id id, const auto& is_of) { return is_of(2, id); });
}

// The source's elements in new memory. Without `runs`, the recording only takes them to be there.
STREAMDSL_DETAIL_COLD inline Window store_source(Recording& recording, const Launch& source, bool runs) {
  Window stored = recording.scratch(source.kernel->program->resources[0].element_size, source.extents);
  KeptLaunch launch(source);
  launch.argument(0) = stored.region;
  runs ? recording.perform(launch) : recording.follow(launch);
  return stored;
}

// Folds with launches of the operator, on neighbours in pairs, and so in the order of the elements. The recording
// follows those, which serves any operator.
class PairwiseFold {
 public:
  STREAMDSL_DETAIL_COLD PairwiseFold(Recording& recording, const Launch& source, const OperatorInfo& op,
                                     const Region& totals)
      : recording_(recording),
        op_(op),
        element_(op.kernel->program->resources[0]),
        values_(store_source(recording, source, true)) {
    const bool is_one = totals.size() == 1;
    const Axes extents = is_one ? Axes{1, {source.extents.product()}} : source.extents;
    std::int64_t inner = 1;
    for (int axis = extents.rank - 1; axis >= 0; --axis) {
      const std::int64_t blocks = is_one ? 1 : totals.extents[axis];
      for (std::int64_t length = extents[axis] / blocks; length > 1; length -= length / 2) {
        halve({3, {values_.region.size() / length / inner, length, inner}});
      }
      inner *= blocks;
    }
    if (op.init != nullptr) {
      start_with_initial_value();
    }
    recording.overwrite(totals);
    recording.follow_move(totals, Region::dense(values_.region.address, totals.element_size, totals.extents), element_);
  }

 private:
  STREAMDSL_DETAIL_COLD void halve(const Axes& shape) {
    const Region all = Region::dense(values_.region.address, element_.element_size, shape);
    const Axes pairs{3, {shape[0], shape[1] / 2, shape[2]}};
    const Window next = recording_.scratch(element_.element_size, {3, {shape[0], shape[1] - pairs[1], shape[2]}});
    Region sides[] = {all.box({3, {}}, pairs), all.box({3, {0, 1, 0}}, pairs)};
    sides[0].strides[1] = sides[1].strides[1] = 2 * all.strides[1];
    combine(next.region.box({3, {}}, pairs), sides[0], sides[1]);
    if (const Axes one{3, {shape[0], 1, shape[2]}}; shape[1] % 2 != 0) {
      const Region last[] = {next.region.box({3, {0, pairs[1], 0}}, one), all.box({3, {0, shape[1] - 1, 0}}, one)};
      recording_.perform(launch_of(copier(3, element_, element_), one, last));
    }
    values_ = next;
  }

  STREAMDSL_DETAIL_COLD void start_with_initial_value() {
    const Region totals = flattened(values_.region);
    const Window initial = allocate_window(recording_.backend, element_.element_size, {1, {1}});
    initial.upload(op_.init);
    const Window next = recording_.scratch(element_.element_size, totals.extents);
    combine(next.region, stretched(initial.region, totals.extents), totals);
    values_ = next;
  }

  STREAMDSL_DETAIL_COLD void combine(const Region& result, const Region& left, const Region& right) const {
    const KernelInfo kernel{op_.kernel->program, result.extents.rank, op_.kernel->profile, nullptr, 1, 0};
    std::vector<Region> arguments{result, left, right};
    arguments.insert(arguments.end(), op_.arguments + 3, op_.arguments + kernel.program->parameter_count);
    recording_.perform(launch_of(kernel, result.extents, arguments.data()));
  }

  Recording& recording_;
  const OperatorInfo& op_;
  Resource element_;
  Window values_;
};

// `make` turns the derivatives of what a primitive writes into those of its source's elements.
template <class Make>
void follow_source(Recording& recording, const Launch& source, const Region& out, const Make& make) {
  recording.add_step([step = recording.step_of(source, *recording.derivation_of(source)),
                      place = recording.memories.place_of(out), make] {
    if (place.has_derivatives()) {
      const Window given = make(place.take());
      step->run(place.memory->backend, &given.region);
    }
  });
  recording.memories.activate({out, source.kernel->program->resources[0]});
}

STREAMDSL_DETAIL_COLD inline void follow_reduction(Recording& recording, const Primitive& primitive) {
  const Launch& source = *primitive.first<Launch>();
  const OperatorInfo& op = *primitive.first<OperatorInfo>();
  const Region& totals = primitive.first<Written>()->region;
  bool broadcasts = true;
  for (int axis = 0; axis < totals.extents.rank && totals.size() != 1; ++axis) {
    broadcasts = broadcasts && (totals.extents[axis] == 1 || totals.extents[axis] == source.extents[axis]);
  }
  if (!is_sum(op) || !broadcasts) {
    const PairwiseFold fold(recording, source, op, totals);
    return;
  }
  follow_source(recording, source, totals, [extents = source.extents](const Window& given) {
    return Window{given.buffer, stretched(given.region, extents)};
  });
}

inline Region reversed(Region region) {
  for (int axis = 0; axis < region.extents.rank; ++axis) {
    region.address +=
        static_cast<std::uint64_t>((region.extents[axis] - 1) * region.strides[axis] * region.element_size);
    region.strides[axis] = -region.strides[axis];
  }
  return region;
}

// The derivative of a running sum is the same scan, from the other end.
STREAMDSL_DETAIL_COLD inline void follow_scan(Recording& recording, const Primitive& primitive) {
  if (!is_sum(*primitive.first<OperatorInfo>())) {
    Recording::refuse("this scan",
                      "only one with std::plus has a derivative; for a running product, scan the logarithms");
  }
  const auto scan = std::make_shared<KeptPrimitive>(primitive);
  follow_source(recording, *primitive.first<Launch>(), primitive.first<Written>()->region, [scan](const Window& given) {
    const Resource& element = scan->own<OperatorInfo>().kernel->program->resources[0];
    const Axes& extents = given.region.extents;
    const Window sums = allocate_window(*given.backend(), element.element_size, extents);
    const Region arguments[] = {{}, reversed(given.region)};
    scan->own<Launch>() = launch_of(copier(extents.rank, element, element), extents, arguments);
    auto& op = scan->own<OperatorInfo>();
    op.init = std::memset(host_pointer<void>(op.arguments[0].address), 0, element.element_size);
    scan->own<Written>() = sums;
    given.backend()->run(*scan);
    return Window{sums.buffer, reversed(sums.region)};
  });
}

struct MarkLastWriters {
  constexpr void operator()(Instance it, In<std::uint32_t> index, Scatter<std::int32_t> last) const {
    streamdsl::atomic_max(last(index), it.index(0) + 1);
  }
};

struct DropEarlierWriters {
  constexpr void operator()(Instance it, InOut<std::uint32_t> index, Gather<std::int32_t> last) const {
    index = streamdsl::select(last(index) == it.index(0) + 1, index, ~0U);
  }
};

// It is taken for a kernel that adds or stores each value at its index.
STREAMDSL_DETAIL_COLD inline void follow_scatter(Recording& recording, const Primitive& primitive) {
  const OperatorInfo& op = *primitive.first<OperatorInfo>();
  const bool adds = is_sum(op);
  if (!adds && !keeps_last(op)) {
    Recording::refuse("this scatter", "only one with std::plus, or with no operator, has a derivative");
  }
  const Region& out = primitive.first<Written>()->region;
  const Window indices = store_source(recording, *primitive.arguments[0].as<Launch>(), true);
  const Window values = store_source(recording, *primitive.arguments[1].as<Launch>(), false);
  const Region flat = flattened(indices.region);
  if (!adds) {
    const Window last = recording.scratch(sizeof(std::int32_t), out.extents);
    const Region both[] = {flat, last.region};
    recording.perform(launch_of(copier(1, scalar_resource(Type::i32), {}), out.extents, &last.region));
    recording.perform(launch_of(plain_kernel<MarkLastWriters>, flat.extents, both));
    recording.perform(launch_of(plain_kernel<DropEarlierWriters>, flat.extents, both));
  }
  const Resource& element = op.kernel->program->resources[0];
  const KernelInfo& kernel = made_kernel(1, {element}, adds ? 1 : 0, [&](const Writer& code) {
    const Id index = code.field_of(Op::element, declare(code, scalar_resource(Type::i32), Role::input), 0);
    declare(code, element, Role::input);
    const Id location = code.locate(declare(code, element, Role::scatter, 1), index);
    for (int field = 0; field < element.field_count; ++field) {
      if (is_real(element.fields[field].type)) {
        code.access(adds ? Op::atomic : Op::store, location, field, code.field_of(Op::element, 1, field));
      }
    }
  });
  const Region arguments[] = {flat, flattened(values.region), out};
  recording.follow(launch_of(kernel, flat.extents, arguments));
}

}  // namespace streamdsl::detail::derivative
