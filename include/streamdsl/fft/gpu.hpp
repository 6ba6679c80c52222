// Writes and dispatches the shader of a pass.
#pragma once

#include <bit>

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/fft/gpu_butterfly.hpp"
#include "streamdsl/fft/plan.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"
#include "streamdsl/runtime/glsl/embedded/fft.hpp"

namespace streamdsl::detail::vulkan {
namespace transform_tuning {
inline constexpr std::int64_t threads = 128;       // At least, where there are enough lines.
inline constexpr std::int64_t across_bytes = 256;  // Of the lines that a group takes side by side,
inline constexpr std::int64_t least_across_bytes = 32;
inline constexpr std::int64_t least_gap = 8;
}  // namespace transform_tuning

// That a group can hold, with the spare cells between them.
inline std::int64_t points_in_group(const glsl::Target& target, Type part) {
  return floor_power_of_two(least(target.shared_bytes, 49152) * 3 / 4 / (2 * std::int64_t{size_of(part)}));
}

class PassShader {
 public:
  STREAMDSL_DETAIL_COLD PassShader(Runtime& runtime, const Pass& pass) : runtime_(runtime), pass_(pass) {
    const glsl::Target& target = runtime.target();
    const bool is_across = pass.reads_across() || pass.writes_across();
    const bool is_along = !pass.reads_across() || !pass.writes_across();
    // A lone thread would read a short line one sector at a time. A filter is made once, and had better compile
    // quickly.
    const bool is_short = is_along && pass.radix >= 8 && pass.radix <= 32;
    radices_ = split(pass.radix, is_short || pass.from.form == Form::chirp ? 4 : target.tuning.transform_radix);
    if (pass.convolves && radices_.count > 2 && radices_.at[radices_.count - 2] == radices_.at[radices_.count - 1]) {
      std::swap(radices_.at[0], radices_.at[radices_.count - 2]);
    }
    team_ = choose_team(target.group_size);
    const std::int64_t wanted =
        most(transform_tuning::threads / team_, is_across ? transform_tuning::across_bytes / point_bytes() : 1);
    lines_ = floor_power_of_two(
        most(1, least(least(wanted, target.group_size / team_), points_in_group(target, pass.part) / pass.radix)));
    // Each line has a spare cell.
    while (lines_ * pitch() * point_bytes() > target.shared_bytes) {
      lines_ /= 2;
    }
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Variant variant() const {
    static constexpr Skeleton skeleton("fft");
    std::uint64_t traits = 0;
    visit_constants(
        [&](const char* /*name*/, std::int64_t value, bool /*is_flag*/) { traits = ir::mix(traits, word(value)); });
    for (const std::int64_t more : {std::int64_t{size_of(pass_.part)}, std::int64_t{pass_.lines.rank},
                                    std::bit_cast<std::int64_t>(pass_.scale)}) {
      traits = ir::mix(traits, word(more));
    }
    return {runtime_, skeleton, nullptr, nullptr, traits};
  }

  STREAMDSL_DETAIL_COLD const Pipeline& pipeline() const {
    return variant().pipeline(team_ * lines_, [&](glsl::Module& module) { write(module); });
  }

  STREAMDSL_DETAIL_COLD void run() const {
    const Pipeline& shader = pipeline();
    const Boxes boxes(pass_.lines, Axes::filled(pass_.lines.rank, 1),
                      least(most_instances, runtime_.target().group_count * lines_));
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, nullptr, boxes[number]};
      const Parameters passed = {{"from", pass_.from.start_of(binding.box.corner)},
                                 {"to", pass_.to.start_of(binding.box.corner)},
                                 {"filter_points", pass_.filter.address},
                                 {"first_part", pass_.part_axis < 0 ? 0 : binding.box.corner[pass_.part_axis]},
                                 {"from_step", pass_.from.step},
                                 {"to_step", pass_.to.step},
                                 {from_strides[0], pass_.from.strides[0]},
                                 {from_strides[1], pass_.from.strides[1]},
                                 {from_strides[2], pass_.from.strides[2]},
                                 {from_strides[3], pass_.from.strides[3]},
                                 {to_strides[0], pass_.to.strides[0]},
                                 {to_strides[1], pass_.to.strides[1]},
                                 {to_strides[2], pass_.to.strides[2]},
                                 {to_strides[3], pass_.to.strides[3]}};
      const Access written = writing(pass_.to.region);
      binding.dispatch(shader, divide_up(binding.box.units.product(), lines_), passed,
                       {pass_.from.form == Form::chirp ? written : reading(pass_.from.region),
                        pass_.filters() ? reading(pass_.filter) : written, written});
    }
  }

 private:
  static constexpr glsl::Name from_strides[] = {"from0", "from1", "from2", "from3"};
  static constexpr glsl::Name to_strides[] = {"to0", "to1", "to2", "to3"};

  [[nodiscard]] std::int64_t point_bytes() const { return 2 * std::int64_t{size_of(pass_.part)}; }
  [[nodiscard]] std::int64_t pitch() const { return (pass_.radix + pass_.radix / transform_tuning::least_gap) | 1; }

  [[nodiscard]] std::int64_t points_held(std::int64_t radix, std::int64_t team) const {
    return divide_up(pass_.radix / radix, team) * radix;
  }

  // The one that leaves its threads least idle.
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t choose_team(std::int64_t largest) const {
    std::int64_t best = 0;
    std::int64_t least_work = INT64_MAX;
    for (const std::int64_t whole : radices_) {
      const std::int64_t team = divide_up(pass_.radix / whole, divide_up(pass_.radix / whole, largest));
      std::int64_t work = 0;
      for (const std::int64_t radix : radices_) {
        work += team * points_held(radix, team);
      }
      best = work < least_work ? team : best;
      least_work = least(least_work, work);
    }
    return best;
  }

  [[nodiscard]] std::int64_t own_points() const {
    std::int64_t count = 0;
    for (const std::int64_t radix : radices_) {
      count = most(count, points_held(radix, team_));
    }
    return count;
  }

  void visit_constants(const auto& visit) const {
    const std::pair<const char*, std::int64_t> numbers[] = {{"POINTS", pass_.points},
                                                            {"LENGTH", pass_.length},
                                                            {"RADIX", pass_.radix},
                                                            {"SPAN", pass_.span},
                                                            {"TEAM", team_},
                                                            {"LINES", lines_},
                                                            {"PITCH", pitch()},
                                                            {"OWN_POINTS", own_points()},
                                                            {"PART_AXIS", most(pass_.part_axis, 0)},
                                                            {"FROM_FORM", static_cast<int>(pass_.from.form)},
                                                            {"TO_FORM", static_cast<int>(pass_.to.form)}};
    const std::pair<const char*, bool> flags[] = {
        {"FROM_CHIRPS", pass_.from.chirps},
        {"TO_CHIRPS", pass_.to.chirps},
        {"FROM_CONJUGATES", pass_.from.conjugates},
        {"TO_CONJUGATES", pass_.to.conjugates},
        {"FROM_IS_DENSE", pass_.from.step == pass_.from.region.element_size},
        {"TO_IS_DENSE", pass_.to.step == pass_.to.region.element_size},
        {"READS_ACROSS", pass_.reads_across()},
        {"WRITES_ACROSS", radices_.count > 1 ? pass_.writes_across() : pass_.reads_across()},
        {"FILTERS", pass_.filters()},
        {"CONVOLVES", pass_.convolves},
        {"EXCHANGES", radices_.count > 1}};
    for (const auto& [name, value] : numbers) {
      visit(name, value, false);
    }
    for (const auto& [name, value] : flags) {
      visit(name, value ? 1 : 0, true);
    }
  }

  STREAMDSL_DETAIL_COLD void write_start(glsl::Module& module, const char* end, const glsl::Name* strides) const {
    module.write({"uint64_t start_of_", end, "(uvec4 at) { return args.", end});
    for (int axis = 0; axis < pass_.lines.rank; ++axis) {
      module.parameters({}, {}, {strides[axis]});
      module.write({" + at[", axis, "] * args.", strides[axis].text});
    }
    module.write({"; }\n"});
  }

  // From the places that a stage of this span leaves to those that the next radix needs. With 0, the stages start
  // again.
  STREAMDSL_DETAIL_COLD void write_exchange(glsl::Module& module, const char* line, std::int64_t radix,
                                            std::int64_t span, std::int64_t next) const {
    const std::int64_t first = radices_.at[0];
    const std::int64_t gap = first % 2 == 0 && first >= transform_tuning::least_gap && next != 0 ? first : 0;
    module.write({"  put_line(", line, ", ", radix, "u, ", span, "u, ", gap, "u);\n  barrier();\n  take_line(to, ",
                  next != 0 ? next : first, "u, ", gap, "u);\n"});
  }

  STREAMDSL_DETAIL_COLD void write_stages(glsl::Module& module) const {
    std::int64_t span = 1;
    for (int stage = 0; stage < radices_.count; span *= radices_.at[stage++]) {
      const std::int64_t radix = radices_.at[stage];
      if (stage != 0) {
        module.write({stage > 1 || pass_.convolves ? "  barrier();\n" : ""});
        write_exchange(module, stage == 1 ? "from" : "to", radices_.at[stage - 1], span / radices_.at[stage - 1],
                       radix);
        module.write({"  twiddle_line(to, ", radix, "u, ", span, "u);\n"});
      }
      for (std::int64_t first = 0; first < points_held(radix, team_); first += radix) {
        module.write({"  butterfly_", radix, "(", first, "u);\n"});
      }
    }
  }

  // Two copies of the stages would take the driver twice as long. The last stage leaves each point where a first stage
  // of the same radix needs it.
  STREAMDSL_DETAIL_COLD void write_convolution(glsl::Module& module, std::int64_t last) const {
    module.write({"  [[dont_unroll]] for (uint round = 0u; round < 2u; ++round) {\n"});
    write_stages(module);
    module.write({"  if (round == 0u) {\n  filter_line(to, ", last, "u);\n  from = to;\n"});
    if (last != radices_.at[0]) {
      module.write({"  barrier();\n"});
      write_exchange(module, "to", last, pass_.radix / last, 0);
    }
    module.write({"  }\n  }\n"});
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module) const {
    const Type part = pass_.part;
    module.write({"#define Real ", module.held(part), "\n#define REAL_BYTES ", size_of(part), "\n#define HALF_PI ",
                  glsl::real_literal(part, glsl::whole_turn / 4), "\n#define SCALE ",
                  glsl::real_literal(part, pass_.scale), "\n#define COSINE_TAIL(x) ", glsl::series_tail(part, 2),
                  "\n#define SINE_TAIL(x) ", glsl::series_tail(part, 3), "\n"});
    visit_constants([&](const char* name, std::int64_t value, bool is_flag) {
      is_flag ? module.flag(name, value != 0) : module.constant(name, value);
    });
    module.argument(glsl::Quantity::count, Type::u32);
    module.parameters({"from", "to", "filter_points"}, {"first_part"}, {"from_step", "to_step"});
    glsl::write_position_of(module, pass_.lines.rank);
    write_start(module, "from", from_strides);
    write_start(module, "to", to_strides);
    module.write({"#define EACH_OWN(DO)"});
    for (std::int64_t number = 0; number < own_points(); ++number) {
      module.write({" DO(", number, "u, own_", number, ")"});
    }
    module.write({"\n"});
    module.include(glsl::embedded::fft, "own_points", part);
    module.include_all(glsl::embedded::fft, {"points", "transform_pass"}, Type::none);
    for (const std::int64_t radix : radices_) {
      glsl::ButterflyWriter::write(module, part, static_cast<int>(radix));
    }
    const std::int64_t last = radices_.at[radices_.count - 1];
    module.write({"void run_thread() {\n  Line from = find_line(READS_ACROSS);\n  load_line(from, ", radices_.at[0],
                  "u);\n  const Line to = find_line(WRITES_ACROSS);\n"});
    pass_.convolves ? write_convolution(module, last) : write_stages(module);
    module.write({"  store_line(to, ", last, "u);\n}\n\n"});
  }

  Runtime& runtime_;
  const Pass& pass_;
  Factors radices_;
  std::int64_t team_;
  std::int64_t lines_;
};

// The passes of a new transform compile side by side.
STREAMDSL_DETAIL_COLD inline void compile_together(Runtime& runtime, const ir::List<Pass>& passes) {
  cpu::in_parallel({passes.size, true}, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    try {
      for (; first < last; ++first) {
        PassShader(runtime, passes.data[first]).pipeline();
      }
    } catch (...) {
      return;  // The pass's own dispatch will try again, and report it.
    }
  });
}

STREAMDSL_DETAIL_ENTRY void transform(Runtime& runtime, const Written& out, const Written& in,
                                      const Transform& transform, const cpu::TransformLoops& /*loops*/) {
  const std::int64_t points = points_in_group(runtime.target(), transform.part);
  const std::int64_t abreast = transform_tuning::least_across_bytes / (2 * size_of(transform.part));
  const TransformPlan plan(runtime, transform, {.along = points, .across = points / abreast}, out.region, in.region);
  for (int number = 0; number < plan.passes.size; ++number) {
    const PassShader shader(runtime, plan.passes[number]);
    if (number + 1 < plan.passes.size && !shader.variant().is_compiled()) {
      compile_together(runtime, plan.passes);
    }
    shader.run();
  }
}

}  // namespace streamdsl::detail::vulkan
