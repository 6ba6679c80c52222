// The course of a trial. The device only copies the sample to the host, which judges it once it has arrived.
#pragma once

#include <memory>

#include "streamdsl/algorithm/trial/cpu.hpp"
#include "streamdsl/algorithm/trial/regrouping.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"
#include "streamdsl/backend/saved_launch.hpp"

namespace streamdsl::detail {
namespace vulkan {
void take_sample(Runtime& runtime, const Launch& source, const FoldSample& sample, const Written& out);
}  // namespace vulkan

inline constexpr const char* not_associative =
    "the operator is not associative on these elements, though it must also merge partial results; transform the "
    "elements first, and fold with an associative operator, as sd::count(x > 0) and sd::sum(x * x) do. To subtract, "
    "add -x";

// It outlives the call. Its evidence is the sampled elements, and then any indices or joins.
template <class = void>
class Judge final : public Flow {
 public:
  STREAMDSL_DETAIL_COLD Judge(const FoldOnTrial& fold, const FoldSample& sample)
      : Flow(nullptr, 1), op_(fold.op), sample_(sample), places_(fold.places), has_joins_(fold.joins != nullptr) {
    code = ErrorCode::invalid_argument;
    call = fold.name;
  }

  [[nodiscard]] std::uint64_t element_words() const {
    return static_cast<std::uint64_t>(divide_up(sample_.count * op_.element_size(), 4));
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::string judge(const std::uint32_t* evidence) const override {
    const std::uint32_t* const joins = has_joins_ ? evidence + element_words() : nullptr;
    const bool refuses = places_ != 0 ? refuses_scatter(evidence)
                                      : cpu::RegroupingSearch(op_, sample_, joins).finds_witness(evidence, op_.init);
    return refuses ? concat({call, ": ", not_associative}) : std::string();
  }

 private:
  // Values that are dropped may be anything. The others stand for those of any one place, and the first also for what
  // the place held before.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool refuses_scatter(const std::uint32_t* evidence) const {
    const std::int64_t size = op_.element_size();
    const cpu::Scratch kept(sample_.count * size);
    std::int64_t count = 0;
    for (std::int64_t item = 0; item < sample_.count; ++item) {
      if ((evidence + element_words())[item] < places_) {
        cpu::copy_bytes(kept.data() + size * count++, reinterpret_cast<const std::byte*>(evidence) + item * size, size);
      }
    }
    if (count == 0) {
      return false;
    }
    FoldSample values = FoldSample::all(count);
    values.block_size = most(4, sample_.block_size / places_);
    return cpu::RegroupingSearch(op_, values).finds_witness(kept.data(), kept.data());
  }

  SavedOperator op_;
  FoldSample sample_;
  std::int64_t places_;
  bool has_joins_;
};

// Whatever becomes of the call, its pending work must not write into another call's evidence.
struct Evidence {
  Backend& backend;
  HostBuffer memory;

  ~Evidence() {
    if (memory.data != nullptr) {
      backend.keep_until_finished(std::move(memory));
    }
  }

  // Copies a sample of the source, from a word on.
  void add(const Launch& source, const FoldSample& sample, std::uint64_t first_word) const {
    const Window out{memory.buffer,
                     Region::dense(memory.buffer->address() + 4 * first_word,
                                   source.kernel->program->resources[0].element_size, {1, {sample.count}})};
    backend.run({"sample", cpu::take_sample, STREAMDSL_DETAIL_GPU_METHOD(vulkan::take_sample), source, sample, out});
  }
};

// The sample comes first, since the primitive may overwrite its source.
template <class Unused>
STREAMDSL_DETAIL_COLD void run_on_trial(Backend& backend, const Primitive& primitive, const FoldOnTrial& fold) {
  const FoldSample sample(fold.extents, fold.blocks, fold.op.element_size());
  if (sample.block_size == 1 && fold.indices == nullptr) {
    backend.run(primitive);  // A block of one element is never regrouped.
    return;
  }
  const std::shared_ptr<Judge<Unused>> judge(new Judge<Unused>(fold, sample));
  Recorder* const recorder = recorder_for(backend);
  const Launch* const words = fold.indices != nullptr ? fold.indices : fold.joins;
  const std::uint64_t bytes =
      4 * (judge->element_words() + static_cast<std::uint64_t>(words != nullptr ? sample.count : 0));
  Evidence evidence{
      backend, recorder != nullptr ? HostBuffer{backend.allocate(bytes), nullptr} : backend.allocate_on_host(bytes)};
  evidence.add(fold.source, sample, 0);
  if (words != nullptr) {
    evidence.add(*words, sample, judge->element_words());
  }
  backend.run(primitive);
  HostBuffer taken = std::exchange(evidence.memory, {});
  if (primitive.first<Answer>() != nullptr) {
    if (const std::string message = judge->judge(static_cast<const std::uint32_t*>(taken.data)); !message.empty()) {
      fail(judge->code, {message});
    }
    return;
  }
  judge->add(primitive.first<Written>()->region, Use::updates);
  if (recorder != nullptr) {
    // Several runs of a graph may be pending, so each is judged by its own copy of the sample.
    recorder->add(make_step([&backend, judge, original = taken.buffer] {
      HostBuffer copy = backend.allocate_on_host(original->bytes());
      backend.copy(*copy.buffer, *original);
      backend.file(judge, std::move(copy));
    }));
  } else {
    backend.file(judge, std::move(taken));
  }
}

#if defined(STREAMDSL_DEFINE_BACKENDS)
template void run_on_trial(Backend& backend, const Primitive& primitive, const FoldOnTrial& fold);
#endif

STREAMDSL_DETAIL_ENTRY void require_associative(const char* name, const OperatorInfo& op, const void* elements,
                                                std::int64_t count) {
  if (count != 0 && cpu::RegroupingSearch(op, FoldSample::all(count)).finds_witness(elements, nullptr)) {
    fail(ErrorCode::invalid_argument, {name, ": ", not_associative});
  }
}

}  // namespace streamdsl::detail
