// The memory that a call touches, and copies of calls that can run again on other memory.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "streamdsl/backend/saved_launch.hpp"

namespace streamdsl::detail::derivative {

// Calls `visit(region, use)` for each argument that has elements.
template <class Visit>
void visit_touches(const Launch& launch, const Visit& visit) {
  for (int number = 0; number < launch.kernel->program->parameter_count; ++number) {
    const ir::Role role = launch.kernel->program->resources[number].role;
    if (const Region& region = launch.arguments[number]; region.element_size != 0 && region.size() != 0) {
      visit(region, role == ir::Role::output ? Use::replaces : is_written(role) ? Use::updates : Use::reads);
    }
  }
}

template <class Visit>
void visit_touches(const Primitive& primitive, const Visit& visit) {
  for (const Primitive::Argument& argument : primitive.arguments) {
    if (const auto* const source = argument.as<Launch>()) {
      visit_touches(*source, visit);
    } else if (const auto* const written = argument.as<Written>();
               written != nullptr && written->region.element_size != 0 && written->region.size() != 0) {
      visit(written->region, written->use);
    }
  }
}

template <class Call>
std::vector<Touch> touches_of(const Call& call) {
  std::vector<Touch> touches;
  visit_touches(call, [&](const Region& region, Use use) { touches.push_back({region, use}); });
  return touches;
}

// It has no site, so it neither prints nor reports a fault a second time.
class KeptLaunch : public Launch {
 public:
  STREAMDSL_DETAIL_COLD explicit KeptLaunch(const Launch& launch)
      : Launch(launch), kernel_(*launch.kernel), saved_(*kernel_.program, launch.arguments) {
    kernel = &kernel_;
    arguments = saved_.data();
    site = nullptr;
  }

  // The regions are its own.
  [[nodiscard]] Region& argument(int number) { return const_cast<Region&>(arguments[number]); }  // NOLINT(*-const-cast)

 private:
  KernelInfo kernel_;
  SavedArguments saved_;
};

class KeptPrimitive : public Primitive {
 public:
  STREAMDSL_DETAIL_COLD explicit KeptPrimitive(const Primitive& primitive) : Primitive(primitive) {
    for (std::size_t number = 0; number < most_arguments; ++number) {
      Argument& argument = arguments[number];
      Copy& copy = copies_[number];
      if (const auto* const source = argument.as<Launch>()) {
        argument.value = static_cast<Launch*>((copy.source = std::make_unique<KeptLaunch>(*source)).get());
      } else if (const auto* const op = argument.as<OperatorInfo>()) {
        argument.value = static_cast<OperatorInfo*>((copy.op = std::make_unique<SavedOperator>(*op)).get());
      } else if (argument.bytes != 0) {
        argument.value =
            std::memcpy(copy.bytes, argument.kind == Kind::answer ? &answer_ : argument.value, argument.bytes);
      }
    }
  }

  // The first argument of that type.
  template <class T>
  [[nodiscard]] T& own() {
    return const_cast<T&>(*first<T>());  // NOLINT(*-const-cast): it is this object's copy.
  }

 private:
  struct Copy {
    std::unique_ptr<KeptLaunch> source;
    std::unique_ptr<SavedOperator> op;
    alignas(std::max_align_t) std::byte bytes[most_bytes];
  };

  Copy copies_[most_arguments];
  std::int64_t count_ = 0;  // The answer of a primitive that also writes.
  Answer answer_{&count_};
};

// Runs a call once more, given a window for each of its touches.
using Rerun = std::function<void(std::span<const Window>)>;

template <class Kept>
void move_touches(Kept& call, std::span<const Window> windows) {
  const Window* next = windows.data();
  visit_touches(call, [&](const Region& region, Use /*use*/) {
    if constexpr (std::same_as<Kept, KeptPrimitive>) {
      for (const Primitive::Argument& argument : call.arguments) {
        if (const auto* const written = argument.template as<Written>();
            written != nullptr && &written->region == &region) {
          const_cast<Written*>(written)->buffer = next->buffer.get();  // NOLINT(*-const-cast): it is the call's own.
        }
      }
    }
    const_cast<Region&>(region) = next++->region;  // NOLINT(*-const-cast): likewise.
  });
}

STREAMDSL_DETAIL_COLD inline Rerun rerun_of(Backend& backend, const Launch& launch) {
  return [&backend, kept = std::make_shared<KeptLaunch>(launch)](std::span<const Window> windows) {
    move_touches(*kept, windows);
    backend.launch(*kept);
  };
}

STREAMDSL_DETAIL_COLD inline Rerun rerun_of(Backend& backend, const Primitive& primitive) {
  return [&backend, kept = std::make_shared<KeptPrimitive>(primitive)](std::span<const Window> windows) {
    move_touches(*kept, windows);
    backend.run(*kept);
  };
}

}  // namespace streamdsl::detail::derivative
