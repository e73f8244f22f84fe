#include "policy/cost_meter.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "policy/health.h"

namespace gpukit {
namespace {

using enum Health::State;

// An interval is a gap if it is longer than both of these.
constexpr int64_t kLeastGapMs = 10'000;
constexpr int64_t kUsualIntervalsInGap = 5;

constexpr size_t kMostNotes = 32;

// Keeps the differences between a damaged recording's times from overflowing.
int64_t TimeOf(const Snapshot& snapshot) {
  return std::clamp<int64_t>(snapshot.unix_ms, 0, int64_t{1} << 52);
}

}  // namespace

void CostMeter::Add(const Snapshot& snapshot) {
  if (primed_ || options_.continuous) return Take(snapshot);
  first_.push_back(snapshot);
  if (first_.size() > intervals_.size()) Prime();
}

void CostMeter::Prime() {
  primed_ = true;
  // Of fewer intervals than there are places, the shorter ones take more places.
  std::vector<int64_t> found;
  for (size_t i = 1; i < first_.size(); ++i)
    found.push_back(TimeOf(first_[i]) - TimeOf(first_[i - 1]));
  std::ranges::sort(found);
  for (size_t i = 0; i < intervals_.size() && !found.empty(); ++i) {
    intervals_[i] = found[i % found.size()];
  }
  for (const Snapshot& snapshot : std::exchange(first_, {})) Take(snapshot);
}

int64_t CostMeter::Elapse(const Snapshot& snapshot) {
  const int64_t elapsed_ms = TimeOf(snapshot) - now_ms_;
  if (cost_.snapshots == 0 || snapshot.host != host_) {
    host_ = snapshot.host;
    listed_.clear();
    return 0;
  }
  if (elapsed_ms < 0) {
    NoteEvent(nullptr, kUnknown, "time_back",
              absl::StrCat("the next snapshot is ", -elapsed_ms / 1000, " s earlier"));
    notes_.insert("The time steps back. Where joined recordings overlap, that time counts twice.");
    return 0;
  }
  if (options_.continuous) return elapsed_ms;
  bool gap = false;
  if (elapsed_ms > kLeastGapMs) {
    auto sorted = intervals_;
    std::ranges::sort(sorted);
    gap = elapsed_ms > kUsualIntervalsInGap * sorted[sorted.size() / 2];
  }
  // Prime has put in the first ones.
  if (cost_.snapshots > intervals_.size()) {
    intervals_[cost_.snapshots % intervals_.size()] = elapsed_ms;
  }
  if (!gap) return elapsed_ms;
  NoteEvent(nullptr, kUnknown, "gap", absl::StrCat("no snapshot for ", elapsed_ms / 1000, " s"));
  notes_.insert("The recording has gaps, which are left out of every time and sum.");
  return 0;
}

CostMeter::Track* CostMeter::FindTrack(const Gpu& gpu, size_t place) {
  const std::string& id = gpu.identity.id;
  if (place < listed_.size() && !id.empty() && listed_[place]->cost.identity.id == id) {
    return listed_[place];
  }
  const std::tuple key(host_, id, id.empty() ? gpu.index : 0);
  if (const auto found = tracks_.find(key); found != tracks_.end()) return &found->second;
  if (tracks_.size() == kMostGpus) {
    notes_.insert(absl::StrCat("Only the first ", kMostGpus, " GPUs are counted."));
    return nullptr;
  }
  Track& track = tracks_[key];
  track.cost = {.host = host_, .index = gpu.index, .identity = gpu.identity};
  return &track;
}

void CostMeter::NoteEvent(const Track* track, Health::State state, std::string code,
                          std::string text) {
  if (cost_.events.size() == kMostEvents || ++alike_events_[{track, code}] > kMostAlikeEvents) {
    ++cost_.events_left_out;
    return;
  }
  const std::optional<int> gpu = track != nullptr ? std::optional(track->cost.index) : std::nullopt;
  cost_.events.push_back({now_ms_, host_, gpu, state, std::move(code), std::move(text)});
}

void CostMeter::NoteHealth(const Gpu& gpu, Track& track) {
  Health health = HealthOf(gpu);
  track.cost.worst_health = std::max(track.cost.worst_health, health.state);
  if (health.reasons.empty() && !track.problems.empty()) {
    NoteEvent(&track, kOk, "healthy", "it is healthy again");
  }
  std::vector<std::string> problems;
  for (Health::Reason& reason : health.reasons) {
    if (std::ranges::count(track.problems, reason.code) == 0) {
      NoteEvent(&track, reason.state, reason.code, std::move(reason.text));
    }
    problems.push_back(std::move(reason.code));
  }
  track.problems = std::move(problems);
}

void CostMeter::TakeGpu(const Gpu& gpu, int64_t elapsed_ms, Track& track) {
  const double seconds = static_cast<double>(elapsed_ms) / 1000;
  const double xids = track.figures.count(Stat::kXidErrors);
  const std::optional<double> joules = track.figures.Add(gpu, seconds);
  if (const double more = track.figures.count(Stat::kXidErrors) - xids; more > 0) {
    const Value& code = gpu[Metric::kLastXid];
    NoteEvent(&track, kDegraded, "xid",
              absl::StrCat("new Xid errors: ", std::llround(more),
                           code.fresh() ? absl::StrCat(", the last is ", code.number) : ""));
  }
  NoteHealth(gpu, track);
  track.points.Add(gpu, now_ms_, elapsed_ms == 0);
  if (options_.is_own) {
    // A made-up pid may be that of a real process.
    track.program.Add(gpu, seconds, cost_.demo ? [](int64_t) { return false; } : options_.is_own);
  } else if (elapsed_ms > 0) {
    track.holders.Charge(gpu, {now_ms_ - elapsed_ms, now_ms_, joules}, users_, jobs_);
  }

  GpuCost& cost = track.cost;
  if (!cost.memory_total_bytes) cost.memory_total_bytes = UsableMemoryOf(gpu).total;
  if (cost.processes_reason.empty() && gpu.state == DeviceState::kActive) {
    cost.processes_reason = gpu.processes_reason;
  }
}

void CostMeter::Take(const Snapshot& snapshot) {
  const int64_t elapsed_ms = Elapse(snapshot);
  // Two snapshots of one millisecond are not a gap: the next stands for the time since both.
  if (!listed_.empty() && TimeOf(snapshot) == now_ms_) return;
  now_ms_ = TimeOf(snapshot);
  const uint64_t number = ++cost_.snapshots;
  cost_.from_ms = number == 1 ? now_ms_ : std::min(cost_.from_ms, now_ms_);
  cost_.to_ms = std::max(cost_.to_ms, now_ms_);
  cost_.demo |= snapshot.demo;
  if (host_seconds_.size() < kMostGpus || host_seconds_.contains(host_)) {
    host_seconds_[host_] += static_cast<double>(elapsed_ms) / 1000;
  }
  for (const BackendStatus& backend : snapshot.backends) {
    if (backend.state != BackendStatus::State::kFailed || notes_.size() >= kMostNotes) continue;
    notes_.insert("A source failed, so GPUs or values may be missing: " + backend.message);
  }

  std::vector<Track*> listed;
  listed.reserve(snapshot.gpus.size());
  for (const Gpu& gpu : snapshot.gpus) {
    Track* const track = FindTrack(gpu, listed.size());
    if (track == nullptr || track->last_seen == number) continue;
    listed.push_back(track);
    const uint64_t last_seen = std::exchange(track->last_seen, number);
    // A GPU that is asleep or slow may not have told its UUID at first.
    if (last_seen == 0 || (track->cost.identity.uuid.empty() && !gpu.identity.uuid.empty())) {
      track->cost.identity = gpu.identity;
      track->wanted = !options_.wanted || options_.wanted(gpu);
    }
    if (!track->wanted) continue;
    const bool stayed = last_seen != 0 && last_seen + 1 == number;
    if (!stayed && elapsed_ms > 0) NoteEvent(track, kOk, "appeared", "it has appeared");
    TakeGpu(gpu, stayed ? elapsed_ms : 0, *track);
  }
  for (const Track* track : std::exchange(listed_, std::move(listed))) {
    if (track->wanted && track->last_seen != number) {
      NoteEvent(track, kUnknown, "missing", "it is no longer listed");
    }
  }
}

Cost CostMeter::Finish() {
  Prime();
  for (const auto& [host, seconds] : host_seconds_) {
    cost_.hosts.push_back(host);
    cost_.seconds += seconds;
  }
  cost_.energy_is_whole = true;
  for (auto& [key, track] : tracks_) {
    if (!track.wanted) continue;
    GpuCost& gpu = cost_.gpus.emplace_back(std::move(track.cost));
    gpu.seconds = host_seconds_[gpu.host];
    track.figures.Finish(gpu);
    gpu.points = track.points.Finish();
    if (options_.is_own) gpu.program = track.program.Finish();
    const std::optional<Figure>& energy = gpu.figures[Stat::kEnergy];
    if (energy) cost_.energy_joules = cost_.energy_joules.value_or(0) + energy->value;
    cost_.energy_is_whole &= energy && energy->Covers(gpu.seconds);
  }
  std::ranges::stable_sort(cost_.gpus, {},
                           [](const GpuCost& gpu) { return std::tie(gpu.host, gpu.index); });
  cost_.has_owners = !options_.is_own;
  cost_.users = users_.Sorted(&OwnerCost::user);
  cost_.jobs = jobs_.Sorted(&OwnerCost::job);
  cost_.notes.assign(notes_.begin(), notes_.end());
  return std::move(cost_);
}

}  // namespace gpukit
