// The wave equation, d2u/dt2 = speed^2 * laplacian(u), by leapfrog steps. A tape differentiates the whole run.
#include "inverse_wave/inverse_wave.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <streamdsl/autodiff.hpp>

#include "common/adam.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr float duration = 1.5f;
constexpr float slowest = 0.6f;
constexpr float fastest = 1.4f;
constexpr int receiver_count = 48;
constexpr float ring_radius = 0.45f;
constexpr float turn = 2 * std::numbers::pi_v<float>;

// Where an instance lies on one axis, from -0.5 to 0.5.
constexpr auto place_of(const auto& it, int axis) {
  return (sd::cast<float>(it.index(axis)) + 0.5f) / it.extent(axis) - 0.5f;
}

constexpr auto draw_hidden = sd::kernel([](sd::Instance it, sd::Out<float> speed) {
  auto y = place_of(it, 0);
  auto x = place_of(it, 1);
  auto inside = [](auto depth) { return 0.5f + 0.5f * sd::tanh(60 * depth); };
  speed = 1 + 0.15f * inside(0.13f - sd::hypot(x + 0.14f, y + 0.12f)) -
          0.12f * inside(0.08f - sd::hypot(x - 0.17f, y + 0.15f)) -
          0.12f * inside(sd::min(0.22f - sd::abs(x), 0.05f - sd::abs(y - 0.18f)));
});

// Each shot starts from a bump on the ring.
constexpr auto pluck = sd::kernel([](sd::Instance it, sd::Uniform<float> width, sd::Out<float, 3> height) {
  auto angle = turn * (sd::cast<float>(it.index(0)) + 0.5f) / it.extent(0);
  auto y = (place_of(it, 1) - ring_radius * sd::sin(angle)) / width;
  auto x = (place_of(it, 2) - ring_radius * sd::cos(angle)) / width;
  height = sd::exp(-x * x - y * y);
});

// `other` holds the step before `now`, and gets the step after. The edges reflect.
constexpr auto leap =
    sd::kernel([](sd::Instance it, sd::Gather<float, 3> now, sd::In<float> stiffness, sd::InOut<float> other) {
      auto shot = it.index(0);
      auto y = it.index(1);
      auto x = it.index(2);
      auto here = now(shot, y, x);
      auto around = now.mirrored(shot, y - 1, x) + now.mirrored(shot, y + 1, x) + now.mirrored(shot, y, x - 1) +
                    now.mirrored(shot, y, x + 1);
      other = 2 * here - other + stiffness * (around - 4 * here);
    });

constexpr auto paint = sd::kernel([](sd::In<float> speed, sd::Out<sd::float3> colour) {
  constexpr sd::float3 white{1, 1, 1}, red{0.7f, 0.05f, 0.1f}, blue{0.05f, 0.25f, 0.65f};
  colour = sd::lerp(white, sd::select(speed > 1, red, blue), sd::min(sd::abs(speed - 1) / 0.18f, 1.f));
});

// Their indices in the flattened grid.
std::vector<int> place_receivers(int size) {
  const auto index_at = [&](float side) {
    return static_cast<int>((0.5f + ring_radius * side) * static_cast<float>(size));
  };
  std::vector<int> places;
  for (int receiver = 0; receiver < receiver_count; ++receiver) {
    const float angle = turn * static_cast<float>(receiver) / receiver_count;
    places.push_back(index_at(std::sin(angle)) * size + index_at(std::cos(angle)));
  }
  return places;
}

// Over about a hundredth of the side, or one point if that is more.
SpeedMap blurred(SpeedMap map) {
  for (int pass = 0; pass < std::max(1, static_cast<int>(map.size() / 4096)); ++pass) {
    const SpeedMap across = (sd::shifted(map, {0, -1}) + 2 * map + sd::shifted(map, {0, 1})) / 4;
    map = (sd::shifted(across, {-1, 0}) + 2 * across + sd::shifted(across, {1, 0})) / 4;
  }
  return map;
}

// All the shots at once.
class Waves {
 public:
  explicit Waves(const Survey& survey)
      : survey_(survey),
        receivers_(place_receivers(survey.size)),
        now_(sd::Shape{survey.shots, survey.size, survey.size}),
        recordings_(sd::Shape{survey.steps, survey.shots, receiver_count}) {}

  void start(const SpeedMap& speeds) {
    const auto size = static_cast<float>(survey_.size);
    const float scale = duration * size / static_cast<float>(survey_.steps);
    stiffness_ = scale * scale * speeds * speeds;
    pluck(std::max(0.02f, 1.5f / size), now_);
    other_ = now_;
  }

  void advance(int step) {
    leap(now_, stiffness_, other_);
    swap(now_, other_);
    const sd::Shape<2> flattened{survey_.shots, survey_.size * survey_.size};
    recordings_.row(step).assign(sd::take(now_.reshaped(flattened), receivers_, 1));
  }

  [[nodiscard]] const Recordings& recordings() const { return recordings_; }

 private:
  Survey survey_;
  sd::Stream<int> receivers_;
  SpeedMap stiffness_;  // The square of the points that a wave crosses in a step.
  sd::Stream<float, 3> now_;
  sd::Stream<float, 3> other_;
  Recordings recordings_;
};

}  // namespace

SpeedMap hidden_speeds(int size) {
  SpeedMap speeds(sd::Shape{size, size});
  draw_hidden(speeds);
  return speeds;
}

Recordings record_waves(const Survey& survey, const SpeedMap& speeds) {
  Waves waves(survey);
  waves.start(speeds);
  for (int step = 0; step < survey.steps; ++step) {
    waves.advance(step);
  }
  return waves.recordings();
}

SpeedMap recover_speeds(const Survey& survey, const Recordings& heard, int rounds,
                        const std::function<void(int round, float loss)>& report) {
  SpeedMap speeds(sd::Shape{survey.size, survey.size});
  speeds.fill(1);
  Waves waves(survey);
  Adam adam(speeds.shape());
  sd::Tape tape;
  tape.watch(speeds);
  for (int round = 1; round <= rounds; ++round) {
    // The waves hardly notice speckle, so the blur has to keep it out.
    tape.record([&] { waves.start(blurred(speeds)); });
    tape.repeat(survey.steps, [&](int step) { waves.advance(step); });
    const auto errors = waves.recordings() - heard;
    tape.backward(errors * errors);
    report(round, sd::sum(errors * errors));
    adam.step(speeds, tape.gradient(speeds), 0.01f);
    speeds = sd::clamp(speeds, slowest, fastest);
  }
  return blurred(speeds);
}

float distance_between(const SpeedMap& first, const SpeedMap& second) {
  return std::sqrt(sd::sum((first - second) * (first - second)) / static_cast<float>(first.size()));
}

Pixels colour_speeds(const SpeedMap& left, const SpeedMap& right) {
  const auto side = left.extent(0) * ((255 + left.extent(0)) / left.extent(0));
  Pixels pixels(sd::Shape{side, 2 * side});
  paint(sd::resized(sd::concatenate(1, left, right), pixels.shape()), pixels);
  return pixels;
}

}  // namespace examples
