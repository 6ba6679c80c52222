// A program that compiles the blurs with Halide: halide_schedule TARGET OBJECT.
#include <Halide.h>

#include <string>

namespace {

Halide::Module blur(const std::string& name, Halide::Type type, const Halide::Target& target) {
  Halide::ImageParam image(type, 2);
  const Halide::Var x;
  const Halide::Var y;
  const Halide::Var strip;
  const Halide::Func clamped = Halide::BoundaryConditions::repeat_edge(image);
  Halide::Func across;
  Halide::Func down;
  across(x, y) = (clamped(x - 1, y) + clamped(x, y) + clamped(x + 1, y)) / 3;
  down(x, y) = (across(x, y - 1) + across(x, y) + across(x, y + 1)) / 3;

  // Each strip slides a window of three rows down the image.
  const int lanes = target.natural_vector_size(type);
  down.split(y, strip, y, 32).parallel(strip).vectorize(x, lanes);
  across.store_at(down, strip).compute_at(down, y).vectorize(x, lanes);
  return down.compile_to_module({image}, name, target);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const Halide::Target target(argv[1]);
  Halide::link_modules("blurs", {blur("halide_blur_uint16", Halide::UInt(16), target),
                                 blur("halide_blur_float", Halide::Float(32), target)})
      .compile({{Halide::OutputFileType::object, argv[2]}});
}
