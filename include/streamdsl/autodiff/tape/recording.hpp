// The steps of the backward walk, and how a launch adds to them.
#pragma once

#include "streamdsl/autodiff/launch.hpp"
#include "streamdsl/autodiff/tape/derivation.hpp"
#include "streamdsl/autodiff/tape/stretch.hpp"

namespace streamdsl::detail::derivative {

// The derivative of one launch.
struct KernelStep {
  KeptLaunch launch;
  const Derivation& derivation;
  std::vector<Place> places{};  // For each parameter. One that takes no part has no memory.
  std::vector<Promised> kept{};

  // A source has no output, and is given that one's derivatives.
  STREAMDSL_DETAIL_COLD void run(Backend& backend, const Region* of_source = nullptr) {
    bool is_reached = of_source != nullptr;
    for (std::size_t number = 0; number < places.size(); ++number) {
      is_reached = is_reached || (derivation.varies[number] && places[number].has_derivatives());
    }
    if (!is_reached) {
      return;
    }
    std::vector<Window> taken(places.size());
    std::vector<Region> twins(places.size());
    // An output may be an input too, so its derivatives are out of the way before any is added.
    for (const bool takes : {true, false}) {
      for (std::size_t number = 0; number < places.size(); ++number) {
        if (places[number].memory && takes == (launch.kernel->program->resources[number].role == Role::output)) {
          taken[number] = takes ? places[number].take() : places[number].derivatives();
          twins[number] = taken[number].region;
        }
      }
    }
    twins[0] = of_source != nullptr ? *of_source : twins[0];
    for (std::size_t number = 0; number < places.size(); ++number) {
      if (kept[number]) {
        launch.argument(static_cast<int>(number)) = (*kept[number])->region;
      } else if (!places[number].memory && twins[number].element_size == 0) {
        twins[number] = launch.arguments[number];  // An empty gather's twin is empty too.
      }
    }
    DerivativeLaunch(launch, derivation.kernels, twins.data()).run(backend, nullptr);
  }
};

class Recording {
 public:
  Backend& backend;
  Memories memories{backend};

  explicit Recording(Backend& device) : backend(device) {}

  void add_step(std::function<void()> step) { steps_.push_back(std::move(step)); }

  // Each step is dropped once it has run, with what it kept.
  STREAMDSL_DETAIL_COLD void walk_back() {
    memories.forget_all();
    for (; !steps_.empty(); steps_.pop_back()) {
      steps_.back()();
    }
  }

  [[nodiscard]] bool is_in_stretch() const { return stretch_ != nullptr; }
  void begin_stretch() { stretch_ = std::make_shared<Stretch>(memories, keeper_); }
  void end_stretch() {
    add_step([stretch = std::move(stretch_)] { stretch->run_again(); });
  }

  STREAMDSL_DETAIL_COLD Promised keep(const Region& region) {
    return stretch_ ? stretch_->promise(region) : std::make_shared<Kept>(keeper_.keep(region));
  }

  // Comes before every call, recorded or not, and after its rule. `make_rerun` is for a stretch.
  template <class MakeRerun>
  void before(std::span<const Touch> touches, const MakeRerun& make_rerun) {
    const bool writes =
        std::any_of(touches.begin(), touches.end(), [](const Touch& touch) { return touch.use != Use::reads; });
    if (stretch_ && writes) {
      stretch_->add(touches, make_rerun());
    }
    keeper_.before(touches);
  }

  // The application may write it from now on.
  void before_lending(const Region& region) {
    const Touch write[] = {{region, Use::updates}};
    keeper_.before(write);
  }

  // The region gets constants. Returns whether it was active.
  STREAMDSL_DETAIL_COLD bool overwrite(const Region& region) {
    if (!memories.is_active(region)) {
      return false;
    }
    const Place place = memories.place_of(region);
    add_step([place] { place.drop(); });
    Memories::deactivate(place);
    return true;
  }

  // `to` gets these floats of `from`.
  STREAMDSL_DETAIL_COLD void follow_move(const Region& to, const Region& from, const Resource& element) {
    add_step([target = memories.place_of(to), source = memories.place_of(from), element] {
      if (target.has_derivatives()) {
        source.add(element, target.take(), target.stored(element));
      }
    });
    memories.activate({to, element});
  }

  // Null if nothing that the launch writes depends on a watched stream.
  STREAMDSL_DETAIL_COLD const Derivation* derivation_of(const Launch& launch) {
    const Program& program = *launch.kernel->program;
    const List<bool> active(program.parameter_count);
    bool any = false;
    for (int number = 0; number < active.size; ++number) {
      active[number] = program.resources[number].role != Role::output && memories.is_active(launch.arguments[number]);
      any = any || active[number];
    }
    const Derivation* const found = any ? &Derivation::of(*launch.kernel, active) : nullptr;
    return found != nullptr && found->matters ? found : nullptr;
  }

  // The derivation is the launch's own.
  STREAMDSL_DETAIL_COLD std::shared_ptr<KernelStep> step_of(const Launch& launch, const Derivation& derivation) {
    if (derivation.obstacle != Misuse::none) {
      refuse(launch.site != nullptr ? launch.site->name : "kernel", text_of(derivation.obstacle));
    }
    const std::shared_ptr<KernelStep> step(new KernelStep{KeptLaunch(launch), derivation});
    const int count = launch.kernel->program->parameter_count;
    for (int number = 0; number < count; ++number) {
      const Region& region = launch.arguments[number];
      const auto own = static_cast<std::size_t>(number);
      const bool has_elements = region.element_size != 0 && region.size() != 0;
      const bool takes_part =
          derivation.varies[own] || derivation.kernels.whole->resources[count + number].role != Role::uniform;
      step->places.push_back(has_elements && takes_part ? memories.place_of(region) : Place{});
      step->kept.push_back(has_elements && derivation.is_read[own] ? keep(region) : nullptr);
    }
    return step;
  }

  STREAMDSL_DETAIL_COLD void follow(const Launch& launch) {
    const Program& program = *launch.kernel->program;
    if (stretch_ && !is_repeatable_enough(program)) {
      refuse("repeat", "its calls run twice, so none may use what an atomic returns; record them in a plain loop");
    }
    if (launch.kernel->profile.copies && memories.is_active(launch.arguments[1])) {
      follow_move(launch.arguments[0], launch.arguments[1], memories.floats_in(launch.arguments[1]));
      return;
    }
    const Derivation* const derivation = derivation_of(launch);
    const std::shared_ptr<KernelStep> step = derivation != nullptr ? step_of(launch, *derivation) : nullptr;
    const auto varies = [&](int number) { return step && derivation->varies[static_cast<std::size_t>(number)]; };
    if (step) {
      add_step([step, &device = backend] { step->run(device); });
    }
    for (int number = 0; number < program.parameter_count; ++number) {
      if (varies(number) && launch.arguments[number].size() != 0) {
        memories.activate({launch.arguments[number], program.resources[number]});
      } else if (program.resources[number].role == Role::output) {
        overwrite(launch.arguments[number]);
      }
    }
  }

  // A rule's own work, which the recording follows as if it were the user's.
  STREAMDSL_DETAIL_COLD void perform(const Launch& launch) {
    follow(launch);
    before(touches_of(launch), [&] { return rerun_of(backend, launch); });
    backend.launch(launch);
  }

  STREAMDSL_DETAIL_COLD Window scratch(std::int64_t element_size, const Axes& extents) {
    Window window = allocate_window(backend, element_size, extents);
    if (stretch_) {
      stretch_->add_new(window.region);
    }
    return window;
  }

  [[noreturn]] STREAMDSL_DETAIL_COLD static void refuse(const char* call, const char* reason) {
    fail(ErrorCode::unsupported, {"Tape: cannot follow ", call, ": ", reason});
  }

 private:
  // A loop that retries an update gives the same result in any order.
  static bool is_repeatable_enough(const Program& program) {
    return std::none_of(program.begin(), program.end(), [&](const Instruction& instruction) {
      return std::any_of(std::begin(instruction.operands), std::end(instruction.operands), [&](Id operand) {
        return operand != no_id && program.code[operand].op == Op::atomic &&
               static_cast<ir::Atomic>(program.code[operand].flags) != ir::Atomic::compare_exchange;
      });
    });
  }

  Keeper keeper_{memories};
  std::shared_ptr<Stretch> stretch_;
  std::vector<std::function<void()>> steps_;
};

}  // namespace streamdsl::detail::derivative
