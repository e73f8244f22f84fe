#include "app/sampling/collector.h"

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <iterator>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "platform/clock.h"

namespace gpukit {
namespace {

using Clock = std::chrono::steady_clock;

// How long tasks may wait behind a slow one.
constexpr auto kPatience = std::chrono::milliseconds(20);

// Somebody waits for the first sample, and it is the dearest, so a second thread soon helps.
constexpr auto kFirstPatience = std::chrono::microseconds(700);

struct ProbeSlot {
  std::shared_ptr<Probe> probe;
  bool busy = false;
  bool gone = false;
  std::vector<DeviceReport> stand_ins;              // The GPUs last seen, without readings.
  std::optional<std::vector<DeviceReport>> answer;  // Of this round.
};

struct BackendSlot {
  std::shared_ptr<Backend> backend;
  BackendStatus blank;  // Its name and vendor.
  bool busy = false;
  std::optional<absl::Status> answer;  // Of this round.
  std::vector<std::shared_ptr<ProbeSlot>> probes;
};

std::vector<DeviceReport> StandIns(const std::vector<DeviceReport>& reports) {
  std::vector<DeviceReport> stand_ins;
  stand_ins.reserve(reports.size());
  for (const DeviceReport& report : reports) {
    stand_ins.push_back({.source = report.source,
                         .identity = report.identity,
                         .ordinal = report.ordinal,
                         .supplement = report.supplement});
  }
  return stand_ins;
}

}  // namespace

// What the tasks and the collector share. A hung task keeps it alive.
class Collector::Board : public std::enable_shared_from_this<Board> {
 public:
  Board(const Backends& backends, WorkerPool::Poster post) : post_(std::move(post)) {
    for (const std::shared_ptr<Backend>& backend : backends) {
      slots_.push_back({.backend = backend,
                        .blank = {.name = backend->name(),
                                  .sole_source_for_vendor = backend->sole_source_for_vendor()}});
    }
  }

  // Returns whether this is the first round.
  bool Open() {
    const std::lock_guard lock(mutex_);
    open_ = true;
    for (BackendSlot& slot : slots_) {
      if (!slot.busy) PostDiscovery(slot);
      for (const std::shared_ptr<ProbeSlot>& probe : slot.probes) {
        if (!probe->busy) PostRead(probe);
      }
    }
    return round_ == 0;
  }

  bool AwaitAnswers(Clock::time_point until) {
    std::unique_lock lock(mutex_);
    return answered_.wait_until(lock, until, [&] { return pending_ == 0; });
  }

  Round Close(std::chrono::nanoseconds timeout) {
    const std::lock_guard lock(mutex_);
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
    result.state = absl::IsNotFound(status) ? State::kAbsent : State::kFailed;
    result.message = status.message();
  }

  // The Post functions need the lock; the tasks take it.
  void PostDiscovery(BackendSlot& slot) {
    slot.busy = true;
    ++pending_;
    post_([self = shared_from_this(), &slot, round = round_] { self->Discover(slot, round); });
  }

  void PostRead(const std::shared_ptr<ProbeSlot>& slot) {
    slot->busy = true;
    ++pending_;
    post_([self = shared_from_this(), slot, round = round_] { self->Read(*slot, round); });
  }

  void Discover(BackendSlot& slot, uint64_t round) {
    const auto found = slot.backend->Discover();
    // Released after the lock, since a probe's destructor may call into a driver.
    std::vector<std::shared_ptr<ProbeSlot>> before;
    std::unique_lock lock(mutex_);
    slot.busy = false;
    before.swap(slot.probes);
    for (const std::shared_ptr<ProbeSlot>& probe : before) probe->gone = true;
    if (found.ok()) {
      for (const std::shared_ptr<Probe>& probe : *found)
        slot.probes.push_back(Adopt(probe, before));
    }
    if (open_) slot.answer = found.status();
    Finish(round, lock);
  }

  std::shared_ptr<ProbeSlot> Adopt(const std::shared_ptr<Probe>& probe,
                                   const std::vector<std::shared_ptr<ProbeSlot>>& known) {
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

  void Read(ProbeSlot& slot, uint64_t round) {
    std::unique_lock lock(mutex_);
    if (!slot.gone) {
      lock.unlock();
      std::vector<DeviceReport> reports = slot.probe->Read();
      std::vector<DeviceReport> stand_ins = StandIns(reports);
      lock.lock();
      slot.stand_ins = std::move(stand_ins);
      if (round == round_) slot.answer = std::move(reports);
    }
    slot.busy = false;
    Finish(round, lock);
  }

  void Finish(uint64_t round, std::unique_lock<std::mutex>& lock) {
    if (round != round_ || --pending_ != 0) return;
    lock.unlock();
    answered_.notify_one();
  }

  const WorkerPool::Poster post_;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::vector<BackendSlot> slots_;  // Never resized, as tasks point into it.
  uint64_t round_ = 0;
  bool open_ = false;
  int pending_ = 0;
};

Collector::Collector(const Backends& backends, std::chrono::nanoseconds timeout)
    : timeout_(timeout), board_(std::make_shared<Board>(backends, pool_.poster())) {}

Round Collector::Collect() {
  const Clock::time_point deadline = Clock::now() + timeout_;
  const bool first = board_->Open();
  pool_.Start();
  if (first && !board_->AwaitAnswers(Clock::now() + kFirstPatience)) pool_.Start();
  while (!board_->AwaitAnswers(std::min<Clock::time_point>(deadline, Clock::now() + kPatience)) &&
         Clock::now() < deadline) {
    pool_.Widen();
  }
  return board_->Close(timeout_);
}

}  // namespace gpukit
