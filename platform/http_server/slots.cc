#include "platform/http_server/slots.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace gpukit::net {

bool Slots::Slot::Enter(State state) {
  const std::lock_guard lock(slots_.mutex_);
  if (state_ == State::kAnswering) since_ = Clock::now();
  state_ = state;
  if (state == State::kDone) Close(socket_);
  slots_.changed_.notify_one();
  return !put_out_;
}

bool Slots::Slot::Await(Direction direction, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  if (left.count() <= 0) return false;
  if (Enter(direction == Direction::kRead ? State::kReading : State::kWriting)) {
    net::Await(socket_, direction, left);
  }
  return Enter(State::kRunning);
}

void Slots::Slot::Answer(const std::function<void()>& work) {
  if (Enter(State::kAnswering)) work();
  Enter(State::kRunning);
}

Slots::Slots(size_t capacity, std::function<void(Slot&)> serve,
             std::function<void(Socket, bool)> put_out)
    : capacity_(capacity), serve_(std::move(serve)), put_out_(std::move(put_out)) {}

Slots::~Slots() {
  {
    const std::lock_guard lock(mutex_);
    for (Slot& slot : slots_) {
      slot.put_out_ = true;
      if (slot.state_ != Slot::State::kDone) Interrupt(slot.socket_);
    }
  }
  for (Slot& slot : slots_) slot.thread_.join();
}

void Slots::Reap() {
  const std::lock_guard lock(mutex_);
  ReapLocked();
}

void Slots::ReapLocked() {
  slots_.remove_if([](Slot& slot) {
    if (slot.state_ != Slot::State::kDone) return false;
    slot.thread_.join();
    return true;
  });
}

bool Slots::Admit(Socket socket) {
  using State = Slot::State;
  std::unique_lock lock(mutex_);
  for (ReapLocked(); slots_.size() >= capacity_; ReapLocked()) {
    if (std::ranges::all_of(slots_, [](const Slot& s) { return s.state_ == State::kAnswering; })) {
      return false;
    }
    Slot* slowest = nullptr;
    for (Slot& slot : slots_) {
      const bool awaits = slot.state_ == State::kReading || slot.state_ == State::kWriting;
      if (awaits && (slowest == nullptr || slot.since_ < slowest->since_)) slowest = &slot;
    }
    if (slowest != nullptr && std::ranges::none_of(slots_, &Slot::put_out_)) {
      slowest->put_out_ = true;
      put_out_(slowest->socket_, slowest->state_ == State::kReading);
      Interrupt(slowest->socket_);
    }
    // Some thread is running, or has just been woken, so this is short.
    changed_.wait(lock);
  }

  Slot& slot = slots_.emplace_back(*this, socket);
  try {
    slot.thread_ = std::thread([this, &slot] {
      serve_(slot);
      slot.Enter(State::kDone);
    });
  } catch (const std::system_error&) {  // The system's limit on threads.
    slots_.pop_back();
    return false;
  }
  return true;
}

}  // namespace gpukit::net
