#include "policy/shares.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace gpukit {
namespace {

using std::chrono::microseconds;

// A switch takes about 120 us, so turns of 5 ms lose under 3 %. A long turn makes the others wait.
constexpr microseconds kEfficientTurn{5000};
constexpr microseconds kLongestTurn{160'000};

// Or a worker that was stopped with its gate open would keep it closed for hours.
constexpr microseconds kMostDebt{2'000'000};

std::optional<uint32_t> CeilingOf(const ComputeLimits& limits) {
  return limits.percent.value_or(100) < 100 ? limits.percent : std::nullopt;
}

// For each tenant, one that stands for all that are linked to it through common GPUs.
std::vector<size_t> Leaders(std::span<const Contender> tenants) {
  std::vector<size_t> leaders(tenants.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  std::map<uint32_t, size_t> first_user;
  for (size_t i = 0; i < tenants.size(); ++i) {
    for (const uint32_t gpu : tenants[i].gpus) {
      const size_t from = leaders[i], to = leaders[first_user.try_emplace(gpu, i).first->second];
      if (from != to) std::ranges::replace(leaders, from, to);
    }
  }
  return leaders;
}

}  // namespace

std::optional<uint32_t> ParsePercent(std::string_view text) {
  text = absl::StripSuffix(absl::StripAsciiWhitespace(text), "%");
  uint32_t percent = 0;
  if (!absl::SimpleAtoi(text, &percent) || percent < 1 || percent > 100) return std::nullopt;
  return percent;
}

std::vector<Schedule> PlanSchedules(std::span<const Contender> tenants) {
  struct Range {
    bool wanted = false;
    uint32_t least = kMostShare;
    uint32_t most = 1;
  };
  const std::vector<size_t> leaders = Leaders(tenants);
  std::vector<Range> ranges(tenants.size());
  for (size_t i = 0; i < tenants.size(); ++i) {
    const std::optional<uint32_t>& share = tenants[i].limits.share;
    Range& range = ranges[leaders[i]];
    range = {range.wanted || share, std::min(range.least, share.value_or(kDefaultShare)),
             std::max(range.most, share.value_or(kDefaultShare))};
  }

  std::vector<Schedule> schedules;
  std::map<uint32_t, microseconds> booked;  // By GPU, the end of the last window.
  for (size_t i = 0; i < tenants.size(); ++i) {
    const Contender& tenant = tenants[i];
    Schedule& schedule = schedules.emplace_back(
        Schedule{.percent = CeilingOf(tenant.limits), .paused = tenant.paused});
    if (const Range& range = ranges[leaders[i]]; range.wanted) {
      const uint32_t share = tenant.limits.share.value_or(kDefaultShare);
      schedule.turn =
          std::min(kEfficientTurn * share / range.least, kLongestTurn * share / range.most);
    }
    if (!schedule.percent) continue;
    microseconds start{0};
    for (const uint32_t gpu : tenant.gpus) start = std::max(start, booked[gpu]);
    for (const uint32_t gpu : tenant.gpus) {
      booked[gpu] = start + kCeilingPeriod * *schedule.percent / 100;
    }
    schedule.phase = start % kCeilingPeriod;
  }
  return schedules;
}

microseconds TurnAlone(uint32_t share) { return kLongestTurn * share / kMostShare; }

microseconds PeriodAlone(microseconds now) {
  constexpr microseconds kSpread = kCeilingPeriod / 5;
  return kCeilingPeriod - kSpread / 2 + now * 7919 % kSpread;  // Jobs often start together.
}

std::vector<microseconds> DivideTurn(std::optional<microseconds> turn,
                                     std::span<const JobGroups> jobs) {
  uint64_t sum = 0, most = 1;
  bool wanted = turn.has_value();
  for (const JobGroups& job : jobs) {
    sum += job.share.value_or(kDefaultShare);
    most = std::max<uint64_t>(most, job.share.value_or(kDefaultShare));
    wanted = wanted || job.share;
  }
  if (!wanted) return {};
  std::vector<microseconds> slices;
  for (const JobGroups& job : jobs) {
    const auto parts = static_cast<int64_t>((turn ? sum : most) * job.count);
    // To the driver, a slice of 0 is none at all.
    slices.push_back(std::max(
        turn.value_or(kUsualSlice) * job.share.value_or(kDefaultShare) / parts, microseconds(1)));
  }
  return slices;
}

uint32_t MostGroups(microseconds turn) { return std::max<uint32_t>(8, turn / microseconds(250)); }

Gate::Gate(uint32_t percent, microseconds phase, microseconds now, microseconds period)
    : period_(period), window_(period_ * percent / 100), phase_(phase % period_), now_(now) {}

int64_t Gate::WindowAt(microseconds time) const { return (time + period_ - phase_) / period_; }

void Gate::Advance(microseconds now, bool was_open) {
  credit_ += window_ * (WindowAt(now) - WindowAt(now_));
  if (was_open) credit_ -= now - now_;
  credit_ = std::clamp(credit_, -kMostDebt, 2 * window_);
  now_ = now;
}

microseconds Gate::wait() const {
  const microseconds next_window = phase_ + period_ * WindowAt(now_) - now_;
  return may_open() ? std::min(credit_, next_window) : next_window;
}

}  // namespace gpukit
