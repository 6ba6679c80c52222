// Defines what backend/journal.hpp and backend/verdict.hpp declare.
#pragma once

#include <new>

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/backend/verdict.hpp"
#include "streamdsl/runtime/journal/ledger.hpp"

namespace streamdsl::detail {

// Holds the lock. Settled calls are freed after it, since freeing their evidence is itself a call to add.
class Journal::Turn {
 public:
  explicit Turn(Journal& journal) : journal_(journal) { journal.mutex_.lock(); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  STREAMDSL_DETAIL_COLD ~Turn() {
    journal_.is_watching_.store(!journal_.ledger_->empty(), std::memory_order_release);
    journal_.mutex_.unlock();
    delete_chain(settled_);
  }

  Ledger& settle(Ticket completed) {
    journal_.ledger_->settle(completed, settled_);
    return *journal_.ledger_;
  }

 private:
  Journal& journal_;
  Ledger::Call* settled_ = nullptr;
};

STREAMDSL_DETAIL_ENTRY Journal::Journal() : ledger_(new Ledger) {}

STREAMDSL_DETAIL_ENTRY Journal::~Journal() {
  delete ledger_;
}

STREAMDSL_DETAIL_ENTRY void Journal::add(std::shared_ptr<const Flow> flow, HostBuffer evidence, Ticket ticket,
                                         Ticket completed) {
  Turn turn(*this);
  ledger_->add(new Ledger::Call{std::move(flow), std::move(evidence), ticket, thread_number(), nullptr});
  turn.settle(completed);
}

STREAMDSL_DETAIL_ENTRY void Journal::settle(Ticket completed) {
  Turn(*this).settle(completed);
}

STREAMDSL_DETAIL_ENTRY void Journal::check_read(std::span<const Touch> touches, Ticket completed) {
  Turn(*this).settle(completed).check_read(touches);
}

STREAMDSL_DETAIL_ENTRY void Journal::check_own_calls(Ticket completed) {
  Turn(*this).settle(completed).check_own_calls();
}

STREAMDSL_DETAIL_ENTRY void Journal::close() {
  while (Ledger::Call* const calls = ledger_->take_all()) {
    delete_chain(calls);
  }
}

STREAMDSL_DETAIL_ENTRY std::shared_ptr<Flow> make_flow(const Launch* launch, Use outputs,
                                                       std::initializer_list<Touch> touches, std::size_t more) {
  std::shared_ptr<Flow> flow(new Flow(launch, touches.size() + more));
  if (launch != nullptr) {
    flow->add(*launch, outputs);
  }
  for (const Touch& touch : touches) {
    flow->add(touch.region, touch.use);
  }
  return flow;
}

STREAMDSL_DETAIL_ENTRY void follow(Backend& backend, std::shared_ptr<const Flow> flow) {
  if (Recorder* const recorder = recorder_for(backend)) {
    recorder->follow(std::move(flow), {});
  } else {
    backend.file(flow);
  }
}

STREAMDSL_DETAIL_ENTRY void follow(Backend& backend, std::initializer_list<Touch> touches) {
  if (is_followed(backend)) {
    follow(backend, make_flow(nullptr, {}, touches));
  }
}

STREAMDSL_DETAIL_ENTRY void follow(Backend& backend, const Primitive& primitive) {
  if (!is_followed(backend) || primitive.first<Written>() == nullptr) {
    return;
  }
  std::size_t room = Primitive::most_arguments;
  for (const Primitive::Argument& argument : primitive.arguments) {
    if (const auto* const source = argument.as<Launch>()) {
      room += static_cast<std::size_t>(source->kernel->program->parameter_count);
    }
  }
  std::shared_ptr<Flow> flow = make_flow(nullptr, {}, {}, room);
  for (const Primitive::Argument& argument : primitive.arguments) {
    if (const auto* const source = argument.as<Launch>()) {
      flow->add(*source, Use::replaces);
    } else if (const auto* const written = argument.as<Written>()) {
      flow->add(written->region, written->use);
    }
  }
  follow(backend, std::move(flow));
}

STREAMDSL_DETAIL_ENTRY void follow_transfer(Backend& backend, std::uint64_t to, std::uint64_t from,
                                            std::uint64_t bytes) {
  if (is_followed(backend)) {
    follow(backend, {{byte_range(to, bytes), Use::replaces}, {byte_range(from, from == 0 ? 0 : bytes), Use::reads}});
  }
}

STREAMDSL_DETAIL_ENTRY void forget(Backend& backend, std::uint64_t address, std::uint64_t bytes) noexcept {
  if (!backend.journal.is_watching()) {
    return;
  }
  try {
    backend.journal.add(make_flow(nullptr, {}, {{byte_range(address, bytes), Use::replaces}}), {}, 0,
                        backend.completed());
  } catch (const std::bad_alloc&) {
    return;  // The damage stays until the next user overwrites it.
  }
}

STREAMDSL_DETAIL_ENTRY void require_intact(Backend& backend, std::uint64_t address, std::uint64_t bytes) {
  if (backend.journal.is_watching()) {
    const Touch touches[] = {{byte_range(address, bytes), Use::reads}};
    backend.journal.check_read(touches, backend.completed());
  }
}

STREAMDSL_DETAIL_ENTRY void require_intact(Backend& backend, const Launch& source) {
  if (backend.journal.is_watching()) {
    backend.journal.check_read(make_flow(&source, Use::replaces, {})->touches(), backend.completed());
  }
}

STREAMDSL_DETAIL_ENTRY std::shared_ptr<Buffer> check_source(Backend& backend, const Launch& source, CallSite& site) {
  if (!backend.instruments(source)) {
    return nullptr;
  }
  std::shared_ptr<Buffer> witness = backend.allocate(1);
  site.witness = witness->address();
  backend.zero(*witness);
  backend.launch(source);
  return witness;
}

}  // namespace streamdsl::detail
