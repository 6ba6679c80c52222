// Native code for the instructions that are neither control flow nor shared steps.
#pragma once

#include "streamdsl/native/access.hpp"
#include "streamdsl/native/shared_step.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <const ir::Program* Callee, class T>
Pack<T> call(Pack<T> a, Pack<T> b, Pack<T> c);

// A field of an elementwise parameter. Its lanes lie `step` apart.
template <class P, Id id>
struct ElementField {
  static constexpr const ir::Instruction& instruction = P::program.code[id];
  static constexpr const ir::Resource& resource = P::program.resources[instruction.resource];
  static constexpr int number = instruction.resource;
  static constexpr std::int64_t offset = resource.fields[instruction.part].offset;
  static constexpr std::int64_t step =
      std::int64_t{resource.element_size} * (resource.role == Role::input ? P::input_step : 1);

  static constexpr bool in_pixels = step == resource.element_size && is_pixel(resource);
  using T = Stored<instruction.type>;

  STREAMDSL_DETAIL_INLINE static std::byte* place(Frame<P>& frame) {
    return frame.sources[number].data + frame.position * step + offset;
  }

  STREAMDSL_DETAIL_INLINE static Pack<T> load(Frame<P>& frame) {
    // Narrower elements would ask for each line too often.
    if constexpr (step * lanes >= tuning::least_prefetched_bytes) {
      prefetch_beyond<resource.field_count == 1 ? step * lanes : 1>(place(frame));
    }
    if constexpr (in_pixels) {
      return load_pixel_field<T, step, offset>(place(frame) - offset);
    } else {
      return load_pack<T, step>(place(frame));
    }
  }

  // Where every field of a pixel is written, the first stores them all.
  STREAMDSL_DETAIL_INLINE static void store([[maybe_unused]] Frame<P>& frame) {
    if constexpr (!in_pixels) {
      store_pack<T, step>(place(frame), pack_of<id>(frame));
    } else if constexpr (written_fields().count != resource.field_count) {
      store_pack<T, step>(place(frame), pack_of<id>(frame));
    } else if constexpr (written_fields().at[0] == id) {
      store_pixels<step>(place(frame) - offset, join(frame, std::make_index_sequence<written_fields().count>{}));
    }
  }

 private:
  static constexpr Ids<4> written_fields() {
    Ids<4> found;
    for (Id other = 0; other < P::program.size; ++other) {
      const ir::Instruction& field = P::program.code[other];
      if (field.op == Op::element && field.resource == number && field.flags != 0) {
        found.at[found.count++] = other;
      }
    }
    return found;
  }

  template <std::size_t... I>
  STREAMDSL_DETAIL_INLINE static Pixels join(Frame<P>& frame, std::index_sequence<I...> /*fields*/) {
    constexpr Ids<4> ids = written_fields();
    return (as_pixel_field<typename ElementField<P, ids.at[I]>::T, ElementField<P, ids.at[I]>::offset>(
                pack_of<ids.at[I]>(frame)) |
            ...);
  }
};

template <Id id, class P>
STREAMDSL_DETAIL_INLINE void fill_private_array(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  constexpr const ir::Resource& array = P::program.resources[instruction.resource];
  constexpr std::int64_t step = P::analysis.private_offset(array, array.field_count);
  constexpr std::int64_t start =
      P::analysis.array_offsets[instruction.resource] + P::analysis.private_offset(array, instruction.part);
  constexpr std::int64_t end = start + array.extents.product() * step;
  using T = Lane<Stored<instruction.type>>;
  for (std::int64_t offset = start; offset < end; offset += step) {
    store_pack<T, sizeof(T)>(frame.privates + offset, pack_of<instruction.operands[0]>(frame));
  }
}

// What an instance knows when it starts.
template <Id id, class P>
STREAMDSL_DETAIL_INLINE auto starting_value(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  using T = Stored<instruction.type>;
  if constexpr (instruction.op == Op::uniform) {
    return load<T>(frame.sources[instruction.resource].data + ElementField<P, id>::offset);
  } else if constexpr (instruction.op == Op::extent) {
    return frame.sources[instruction.resource].extents[instruction.part];
  } else if constexpr (instruction.op == Op::domain_extent) {
    return frame.domain[instruction.part];
  } else if constexpr (instruction.op == Op::index) {
    return frame.index[instruction.part];
  } else if constexpr (instruction.op == Op::group_index) {
    return frame.group_index[instruction.part];
  } else if constexpr (instruction.op == Op::group_id) {
    return frame.group_id[instruction.part];
  } else if constexpr (instruction.op == Op::active) {
    return frame.active;
  } else if constexpr (instruction.op != Op::element) {
    static_assert(never<P>, "this operation has no native code");
  } else if constexpr (P::alone) {
    constexpr bool is_output = P::program.resources[instruction.resource].role == Role::output;
    return is_output ? T{} : load<T>(ElementField<P, id>::place(frame));
  } else if constexpr (P::program.resources[instruction.resource].role == Role::output) {
    return Pack<T>{};
  } else {
    return ElementField<P, id>::load(frame);
  }
}

template <Id id>
struct ValueStep {
  template <class P>
  STREAMDSL_DETAIL_INLINE static bool run(Frame<P>& frame, Cell* cells, std::uint64_t result_key, auto... /*keys*/) {
    constexpr ir::Instruction instruction = P::program.code[id];
    constexpr Op op = instruction.op;
    constexpr Formula parts = formula<P, id>;
    using Result = Held<P, parts.result>;
    using T = typename Result::Scalar;
    [[maybe_unused]] Cell& result = Finder<P, parts.result>::find(frame, cells, result_key, *cells);
    if constexpr (op == Op::call) {
      const Pack<T> values =
          call<instruction.callee, T>(pack_of<parts.a>(frame), pack_of<parts.b>(frame), pack_of<parts.c>(frame));
      if constexpr (Result::varies) {
        Result::set(result, values);
      } else {
        Result::set(result, lane_of<T>(values, 0));
      }
    } else if constexpr (op == Op::write) {
      Result::set(result, select<T>(frame.running, pack_of<parts.a>(frame), Result::pack(result)));
    } else if constexpr (op == Op::load) {
      Result::set(result, Access<P, id>::load(frame));
    } else if constexpr (op == Op::store) {
      Access<P, id>::store(frame);
    } else if constexpr (op == Op::atomic) {
      Result::set(result, Access<P, id>::atomic(frame));
    } else if constexpr (op == Op::fill) {
      fill_private_array<id>(frame);
    } else {
      Result::set(result, starting_value<id>(frame));
    }
    return true;
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
