#include "guest/sandbox/broker_link.h"

#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/pinning.h"
#include "platform/console.h"

namespace gpukit::sandbox {

BrokerLink::BrokerLink(std::shared_ptr<broker::Device> device, const Descriptor& closes,
                       Events events)
    : closes_(closes),
      events_(std::move(events)),
      memory_(SealedMemory("gpukit-calls", sizeof(Shared))),
      device_(std::move(device)) {
  void* const pages =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
  if (pages != MAP_FAILED) shared_ = static_cast<Shared*>(pages);
  events_.connected(*device_);
}

BrokerLink::~BrokerLink() {
  if (shared_ != nullptr) munmap(shared_, sizeof(Shared));
}

absl::Status BrokerLink::RejoinLocked() {
  if (state_ != State::kLost || !device_->CanReconnect()) return absl::OkStatus();
  auto device = device_->Reconnect();
  if (!device.ok()) return device.status();
  Log("connected to the broker again");
  device_ = *std::move(device);
  state_ = State::kFresh;
  last_failure_.clear();
  events_.connected(*device_);
  return absl::OkStatus();
}

bool BrokerLink::Rejoin() {
  const MutexLock lock(mutex_);
  return RejoinLocked().ok();
}

std::shared_ptr<broker::Device> BrokerLink::Connect() {
  const MutexLock lock(mutex_);
  CheckLocked();
  if (const absl::Status status = RejoinLocked();
      !status.ok() && last_failure_ != status.message()) {
    last_failure_ = status.message();
    Log("the GPU cannot be opened: " + last_failure_);
  }
  if (state_ == State::kFresh) ServeSlotsLocked();
  return state_ == State::kServing ? device_ : nullptr;
}

// Not before the first open, since many programs never call the GPU.
void BrokerLink::ServeSlotsLocked() {
  state_ = State::kServing;
  const broker::Rules* const rules =
      shared_ == nullptr ? nullptr : device_->ServeSlots(memory_, closes_);
  if (rules == nullptr) return;
  // With no rules the library would send calls without their buffers, so it gets no slot then.
  if (std::max(rules->calls.size(), rules->fields.size()) > Shared::kMostRules) {
    ++shared_->slots.generation;
    shared_->slots.served = 0;
    return;
  }
  std::ranges::copy(rules->calls, shared_->calls);
  std::ranges::copy(rules->fields, shared_->fields);
  shared_->call_count = rules->calls.size();
  shared_->field_count = rules->fields.size();
}

void BrokerLink::Check() {
  const MutexLock lock(mutex_);
  CheckLocked();
}

void BrokerLink::CheckLocked() {
  pollfd ended = {device_->connection(), POLLRDHUP};
  if (state_ >= State::kLost || poll(&ended, 1, 0) != 1) return;
  const absl::Status why = device_->WhyEnded();
  if (absl::IsAborted(why)) {
    state_ = State::kEvicted;
    return events_.evicted(std::string(why.message()));
  }
  state_ = State::kLost;
  Log(device_->CanReconnect()
          ? "the broker has stopped or crashed, and what the program had on the GPU is lost; files "
            "that it opens once the broker is back will work"
          : "the broker has ended, and the program's calls to the GPU fail from now on");
  events_.lost();
  if (shared_ == nullptr) return;
  for (auto& file : shared_->files) file = Shared::File();
  shared_->slots.served = 0;
  ++shared_->slots.generation;
  for (broker::Slot& slot : shared_->slots.slots) {
    slot.answered.Set(slot.asked.value());
    slot.asked.Wake();
  }
}

void BrokerLink::Publish(uint64_t inode, const OpenFile& file) {
  const MutexLock lock(mutex_);
  if (shared_ == nullptr || state_ != State::kServing || file.device != device_) return;
  shared_->files[inode % std::size(shared_->files)] = {
      static_cast<uint32_t>(inode), static_cast<uint32_t>(file.number), file.is_uvm() ? 1U : 0U};
}

void BrokerLink::Withdraw(uint64_t inode) {
  if (shared_ == nullptr) return;
  std::atomic<Shared::File>& entry = shared_->files[inode % std::size(shared_->files)];
  if (entry.load().inode == inode) entry = Shared::File();
}

std::vector<Miss> BrokerLink::Misses() const {
  std::vector<Miss> misses;
  const uint32_t count = shared_ == nullptr ? 0 : shared_->miss_count.load();
  for (uint32_t age = 1; age <= std::min<size_t>(count, Shared::kMisses); ++age) {
    const Shared::Miss miss = shared_->misses[(count - age) % Shared::kMisses];
    misses.push_back({{miss.path, strnlen(miss.path, sizeof(miss.path))}, miss.for_writing != 0});
  }
  return misses;
}

}  // namespace gpukit::sandbox
