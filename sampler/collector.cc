#include "sampler/collector.h"

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "platform/clock.h"
#include "platform/mutex.h"

namespace gpukit {
namespace {

using Clock = std::chrono::steady_clock;

// How long tasks may wait behind a slow one.
constexpr auto kPatience = std::chrono::milliseconds(20);

// A call that starts a driver cannot be told from a hung one, and may take so many timeouts.
constexpr int kStartTimeouts = 8;
constexpr auto kLongestRound = std::chrono::minutes(1);
constexpr auto kOldestAnswer = std::chrono::minutes(2);

struct ProbeSlot {
  std::shared_ptr<Probe> probe;
  bool busy = false;
  bool gone = false;
  std::vector<DeviceReport> stand_ins;              // The GPUs last seen, without readings.
  std::optional<std::vector<DeviceReport>> answer;  // Of this round.
  // Once it has been slow, its last answer is kept, to stand in while the next is late.
  bool slow = false;
  std::optional<std::vector<DeviceReport>> last;
  Clock::time_point last_asked;
  bool last_is_unseen = false;
};

struct BackendSlot {
  std::shared_ptr<Backend> backend;
  BackendStatus blank;  // Its name and vendor.
  bool busy = false;
  std::optional<absl::Status> answer;  // Of this round.
  std::vector<std::shared_ptr<ProbeSlot>> probes;
  uint64_t calls = 0;  // Its progress, and when that last changed.
  Clock::time_point progressed;
};

std::vector<DeviceReport> StandIns(const std::vector<DeviceReport>& reports) {
  std::vector<DeviceReport> stand_ins;
  stand_ins.reserve(reports.size());
  for (const DeviceReport& report : reports) {
    if (report.claims) continue;
    stand_ins.push_back({.source = report.source,
                         .identity = report.identity,
                         .ordinal = report.ordinal,
                         .supplement = report.supplement});
  }
  return stand_ins;
}

}  // namespace

// What the tasks and the collector share. A hung task keeps it alive.
class Collector::State : public std::enable_shared_from_this<State> {
 public:
  State(const Backends& backends, WorkerPool::Poster post) : post_(std::move(post)) {
    for (const std::shared_ptr<Backend>& backend : backends) {
      slots_.push_back({.backend = backend,
                        .blank = {.name = backend->name(),
                                  .sole_source_for_vendor = backend->sole_source_for_vendor()}});
    }
  }

  void ReadOnly(std::set<std::string> ids) {
    const MutexLock lock(mutex_);
    wanted_ = std::move(ids);
  }

  // With `uuids` set, the probes only identify their GPUs.
  void Open(std::optional<bool> uuids) {
    const MutexLock lock(mutex_);
    open_ = true;
    identify_ = uuids;
    for (BackendSlot& slot : slots_) {
      slot.calls = slot.backend->progress().calls;
      if (!slot.busy) PostDiscovery(slot);
      for (const std::shared_ptr<ProbeSlot>& probe : slot.probes) {
        if (!probe->busy) PostRead(probe);
      }
    }
  }

  // Until when it is worth waiting for drivers that are slow and not hung.
  Clock::time_point Watch(Clock::time_point began, std::chrono::nanoseconds timeout) {
    const MutexLock lock(mutex_);
    Clock::time_point until = began + timeout;
    for (BackendSlot& slot : slots_) {
      const Backend::Progress progress = slot.backend->progress();
      if (std::exchange(slot.calls, progress.calls) != progress.calls)
        slot.progressed = Clock::now();
      until = std::max<Clock::time_point>(
          until,
          std::max(began, slot.progressed) + timeout * (progress.starting ? kStartTimeouts : 1));
    }
    return std::min<Clock::time_point>(
        until, began + std::max<std::chrono::nanoseconds>(timeout, kLongestRound));
  }

  bool AwaitAnswers(Clock::time_point until) {
    MutexLock lock(mutex_);
    return answered_.wait_until(lock, until, [&]() REQUIRES(mutex_) { return pending_ == 0; });
  }

  Round Close(std::chrono::nanoseconds timeout) {
    const MutexLock lock(mutex_);
    open_ = false;
    pending_ = 0;
    ++round_;
    Round round = {.monotonic_ns = MonotonicNanos()};
    for (BackendSlot& slot : slots_) Harvest(slot, timeout, round);
    return round;
  }

 private:
  static void Harvest(BackendSlot& slot, std::chrono::nanoseconds timeout, Round& round) {
    const auto too_late = [&] {
      return absl::DeadlineExceededError(
          absl::StrCat(slot.blank.name, " did not answer within ",
                       absl::FormatDuration(absl::FromChrono(timeout)), " (see --timeout)"));
    };
    absl::Status status = slot.answer ? *slot.answer : too_late();
    slot.answer.reset();
    BackendStatus& result = round.backends.emplace_back(slot.blank);
    for (const std::shared_ptr<ProbeSlot>& probe : slot.probes) {
      if (probe->answer) {
        std::ranges::move(*probe->answer, std::back_inserter(round.devices));
        probe->answer.reset();
        continue;
      }
      // While the driver is at work, the same answer may stand in again.
      const Clock::time_point now = Clock::now();
      if (probe->last && now - probe->last_asked < kOldestAnswer &&
          (std::exchange(probe->last_is_unseen, false) || now - slot.progressed < timeout / 2)) {
        for (DeviceReport report : *probe->last) {
          report.age += now - probe->last_asked;
          round.devices.push_back(std::move(report));
        }
        continue;
      }
      status = too_late();
      result.sole_source_for_vendor.clear();  // The vendor's other GPUs are fine.
      for (DeviceReport report : probe->stand_ins) {
        report.clients_reason = status.message();
        if (!report.supplement) report.reason = status.message();
        round.devices.push_back(std::move(report));
      }
    }
    if (status.ok()) return;
    using State = BackendStatus::State;
    const bool reads_gpus = slot.backend->reads_gpus();
    result.state = absl::IsNotFound(status) || !reads_gpus ? State::kAbsent : State::kFailed;
    result.message = status.message();
    if (absl::IsNotFound(status) && !reads_gpus) round.backends.pop_back();
  }

  void PostDiscovery(BackendSlot& slot) REQUIRES(mutex_) {
    slot.busy = true;
    ++pending_;
    post_([self = shared_from_this(), &slot, round = round_] { self->Discover(slot, round); });
  }

  void PostRead(const std::shared_ptr<ProbeSlot>& slot) REQUIRES(mutex_) {
    const auto is_unwanted = [&](const DeviceReport& report) REQUIRES(mutex_) {
      return !report.ordinal && !wanted_->contains(report.identity.id);
    };
    if (wanted_ && !slot->stand_ins.empty() && std::ranges::all_of(slot->stand_ins, is_unwanted)) {
      slot->answer = slot->stand_ins;
      return;
    }
    slot->busy = true;
    ++pending_;
    post_([self = shared_from_this(), slot, round = round_, identify = identify_] {
      self->Read(*slot, round, identify);
    });
  }

  void Discover(BackendSlot& slot, uint64_t round) {
    const auto found = slot.backend->Discover();
    // Released after the lock, since a probe's destructor may call into a driver.
    std::vector<std::shared_ptr<ProbeSlot>> before;
    MutexLock lock(mutex_);
    slot.busy = false;
    before.swap(slot.probes);
    for (const std::shared_ptr<ProbeSlot>& probe : before) probe->gone = true;
    if (found.ok()) {
      for (const std::shared_ptr<Probe>& probe : *found)
        slot.probes.push_back(Adopt(probe, before));
    }
    if (open_) slot.answer = found.status();
    Finish(round);
  }

  std::shared_ptr<ProbeSlot> Adopt(const std::shared_ptr<Probe>& probe,
                                   const std::vector<std::shared_ptr<ProbeSlot>>& known)
      REQUIRES(mutex_) {
    const auto match = std::ranges::find(known, probe, &ProbeSlot::probe);
    if (match != known.end()) {
      (*match)->gone = false;
      return *match;
    }
    auto slot = std::make_shared<ProbeSlot>();
    slot->probe = probe;
    slot->stand_ins = StandIns(probe->Describe());
    if (open_) PostRead(slot);
    return slot;
  }

  void Read(ProbeSlot& slot, uint64_t round, std::optional<bool> identify) {
    MutexLock lock(mutex_);
    if (!slot.gone) {
      lock.unlock();
      const Clock::time_point asked = Clock::now();
      std::vector<DeviceReport> reports =
          identify ? slot.probe->Identify(*identify) : slot.probe->Read();
      std::vector<DeviceReport> stand_ins = StandIns(reports);
      lock.lock();
      slot.stand_ins = std::move(stand_ins);
      slot.slow |= round != round_ || Clock::now() - asked > kPatience;
      if (slot.slow && !identify) {
        slot.last = reports;
        slot.last_asked = asked;
        slot.last_is_unseen = round != round_;
      }
      if (round == round_) slot.answer = std::move(reports);
    }
    slot.busy = false;
    Finish(round);
  }

  void Finish(uint64_t round) REQUIRES(mutex_) {
    if (round == round_ && --pending_ == 0) answered_.notify_one();
  }

  const WorkerPool::Poster post_;
  Mutex mutex_;
  std::condition_variable answered_;
  std::vector<BackendSlot> slots_ GUARDED_BY(mutex_);  // Never resized, as tasks point into it.
  uint64_t round_ GUARDED_BY(mutex_) = 0;
  bool open_ GUARDED_BY(mutex_) = false;
  int pending_ GUARDED_BY(mutex_) = 0;
  std::optional<bool> identify_ GUARDED_BY(mutex_);
  std::optional<std::set<std::string>> wanted_ GUARDED_BY(mutex_);
};

Collector::Collector(const Backends& backends, std::chrono::nanoseconds timeout)
    : timeout_(timeout), state_(std::make_shared<State>(backends, pool_.poster())) {}

Round Collector::Collect(bool patient) {
  state_->Open(std::nullopt);
  return Await(patient);
}

Round Collector::Identify(bool uuids) {
  state_->Open(uuids);
  return Await(true);
}

void Collector::ReadOnly(std::set<std::string> ids) { state_->ReadOnly(std::move(ids)); }

Round Collector::Await(bool patient) {
  const Clock::time_point began = Clock::now();
  Clock::time_point deadline = began + timeout_;
  pool_.Start();
  while (!state_->AwaitAnswers(std::min<Clock::time_point>(deadline, Clock::now() + kPatience))) {
    if (const Clock::time_point worthwhile = state_->Watch(began, timeout_); patient)
      deadline = worthwhile;
    if (Clock::now() >= deadline) break;
    pool_.Widen();
  }
  return state_->Close(timeout_);
}

}  // namespace gpukit
