// Writes the whole shader for a kernel.
#pragma once

#include "streamdsl/ir/choose_paths.hpp"
#include "streamdsl/runtime/glsl/conceal.hpp"
#include "streamdsl/runtime/glsl/embedded/kernel.hpp"
#include "streamdsl/runtime/glsl/mapping.hpp"
#include "streamdsl/runtime/glsl/operands.hpp"
#include "streamdsl/runtime/glsl/staged.hpp"

namespace streamdsl::detail::glsl {

// Writes zero_shared_arrays(), and returns the bytes that the shared arrays take.
STREAMDSL_DETAIL_COLD inline std::int64_t write_shared_zeroing(Module& module, const ir::Program& program) {
  std::int64_t bytes = 0;
  Text body = "";
  for (int number = 0; number < program.resource_count; ++number) {
    const ir::Resource& array = program.resources[number];
    // Subgroups may leave the cells unused, and so undeclared.
    const bool takes_room =
        array.role == Role::shared_array && !(array.is_cells && module.first_use({"resource ", number}));
    for (int field = 0; takes_room && field < array.field_count; ++field) {
      bytes += array.extents.product() * size_of(bits_type(array.fields[field].type));
      if (array.zeroed) {
        const Memory memory(module, program, number);
        memory.declare();
        extend(body, {"  for (uint i = gl_LocalInvocationID.x; i < ", array.extents.product(), "u; i += THREADS) ",
                      memory.store("i", field, literal_text(array.fields[field].type, 0)), "\n"});
      }
    }
  }
  module.write({"void zero_shared_arrays() {\n", body, is_empty(body) ? "" : "  barrier();\n", "}\n\n"});
  return bytes;
}

STREAMDSL_DETAIL_COLD inline void write_grouped(Module& module, const ir::Program& program) {
  const Target& target = module.target;
  const Axes& group = program.group;
  const std::int64_t shared_bytes = write_shared_zeroing(module, program);
  if (group.product() > target.group_size || shared_bytes > target.shared_bytes) {
    fail(ErrorCode::unsupported, {"this kernel's groups have ", group.product(), " instances and ", shared_bytes,
                                  " shared bytes, but the device allows ", target.group_size, " and ",
                                  target.shared_bytes, "; make the Group or its shared arrays smaller"});
  }
  const Region layout = Region::dense(0, 1, group);
  Text shape = "";
  Text strides = "";
  Text box = "";
  for (int axis = 0; axis < max_rank; ++axis) {
    const bool exists = axis < group.rank;
    extend(shape, ", ", {exists ? group[axis] : 1});
    extend(strides, ", ", {exists ? layout.strides[axis] : 1});
    extend(box, ", ", {exists ? module.argument(Quantity::box, Type::u32, -1, axis) : "1"});
  }
  module.write({"const uvec4 GROUP_SHAPE = uvec4(", shape, ");\nconst uvec4 GROUP_STRIDES = uvec4(", strides,
                ");\n#define BOX uvec4(", box, ")\n#define THREAD ", thread_number(module), "\n\n"});
  // Mesa 22 runs loops in the lanes that pad a group's last subgroup, where loads give garbage. Should those lanes take
  // more barriers than the real ones, that subgroup never finishes.
  const Text thread = join({"gl_LocalInvocationID.x + (", concealed(module, Type::u32, "0u"), ")"});
  module.write({"#define IS_SPARE_LANE ", target.misfolds ? join({thread, " >= THREADS"}) : "false", "\n\n"});
  module.include(embedded::kernel, "grouped");
}

STREAMDSL_DETAIL_COLD inline void write_ungrouped(Module& module, const ir::Program& program, int rank,
                                                  const Mapping& mapping) {
  module.constant("ITEMS", mapping.items);
  module.constant("ROUNDS", mapping.rounds);
  module.flag("HARMLESS", mapping.harmless);
  if (mapping.kind == Mapping::Kind::tiled) {
    module.argument(Quantity::tile_shift, Type::u32);
    module.constant("RANK", rank);
    module.write({"#define BOX uvec2(", module.argument(Quantity::box, Type::u32, -1, rank - 2), ", ",
                  module.argument(Quantity::box, Type::u32, -1, rank - 1), ")\n"});
  } else {
    module.argument(Quantity::count, Type::u32);
  }
  module.write({"\n"});
  module.include(embedded::kernel, mapping.kind == Mapping::Kind::tiled ? "place_tiled" : "place_flat");
  if (mapping.staged != 0) {
    StagedMoves::write(module, program, rank, mapping);
    module.include(embedded::kernel, "staged");
    return;
  }
  module.include(embedded::kernel, "items");
  if (mapping.rounds > 1) {
    module.argument(Quantity::is_packed, Type::u32);
    write_packed_moves(module, program);
  }
  module.include(embedded::kernel, mapping.rounds > 1 ? "packed" : "plain");
}

STREAMDSL_DETAIL_COLD inline Shader write_kernel(const ir::Program& captured, const ir::Profile& profile, int rank,
                                                 const Target& target, bool wide) {
  ir::List<ir::Instruction> code;
  const ir::Program program = choose_paths(captured, path_width(target, captured.group.product()), code);
  const Mapping mapping = choose_mapping(program, profile, rank, target);
  const bool grouped = mapping.kind == Mapping::Kind::grouped;
  Module module(target, wide);
  module.write({grouped ? "ivec4 group_index;\nivec4 group_id;\nbool is_active;\n" : ""});
  write_operands(module, program, rank, all_bound);
  module.constant("THREADS", mapping.threads);
  grouped ? write_grouped(module, program) : write_ungrouped(module, program, rank, mapping);
  Shader shader = module.finish(mapping.threads);
  shader.interface.mapping = mapping;
  return shader;
}

}  // namespace streamdsl::detail::glsl
