// The arithmetic of compute shares and ceilings.

#ifndef GPUKIT_POLICY_SHARES_H_
#define GPUKIT_POLICY_SHARES_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "policy/tenant.h"

namespace gpukit {

inline constexpr uint32_t kDefaultShare = 100;
inline constexpr uint32_t kMostShare = 1000;

// The time slice that libcuda asks for, and the longest that a tenant may choose.
inline constexpr std::chrono::microseconds kUsualSlice{2048};

// A ceiling opens one window in each of these.
inline constexpr std::chrono::microseconds kCeilingPeriod{100'000};

// "40%" or "40". Empty unless it is whole, and from 1 to 100.
std::optional<uint32_t> ParsePercent(std::string_view text);

// What one tenant's worker applies. With none of it set, scheduling is the driver's.
struct Schedule {
  std::optional<std::chrono::microseconds> turn;  // The sum of its time slices on each GPU.
  std::optional<uint32_t> percent;                // Below 100.
  std::chrono::microseconds phase{0};             // Where in the period its window opens.
  bool paused = false;

  bool operator==(const Schedule&) const = default;
};

struct Contender {
  ComputeLimits limits;
  std::vector<uint32_t> gpus;
  bool paused = false;
};

// One for each tenant. Those that are linked to a tenant with a share through common GPUs all get a
// turn. The windows of those that have a GPU in common follow one another.
std::vector<Schedule> PlanSchedules(std::span<const Contender> tenants);

// For a tenant that cannot know its neighbours. Two such turns are in the ratio of their shares.
std::chrono::microseconds TurnAlone(uint32_t share);

// For windows that are not planned with the neighbours'. Periods differ a little with `now`, so
// that such windows drift through one another, and do not coincide for good.
std::chrono::microseconds PeriodAlone(std::chrono::microseconds now);

// One job's channel groups on one engine of one GPU.
struct JobGroups {
  std::optional<uint32_t> share;
  uint32_t count = 1;
};

// The time slice of each group of each job. Without a `turn`, shares only shorten the usual slice,
// and the result is empty if no job has one.
std::vector<std::chrono::microseconds> DivideTurn(std::optional<std::chrono::microseconds> turn,
                                                  std::span<const JobGroups> jobs);

// Each switch between groups costs all tenants time, so a turn is divided only so far.
uint32_t MostGroups(std::chrono::microseconds turn);

// Keeps a ceiling: each window earns time, and time spent open uses it up. An overrun is thus paid
// back in the next windows. Times are those of one monotonic clock for all gates.
class Gate {
 public:
  Gate(uint32_t percent, std::chrono::microseconds phase, std::chrono::microseconds now,
       std::chrono::microseconds period = kCeilingPeriod);

  // It has been open, or closed, since the last call.
  void Advance(std::chrono::microseconds now, bool was_open);

  bool may_open() const { return credit_.count() > 0; }

  // Until may_open can next change, if the gate follows it.
  std::chrono::microseconds wait() const;

 private:
  int64_t WindowAt(std::chrono::microseconds time) const;

  std::chrono::microseconds period_;
  std::chrono::microseconds window_;
  std::chrono::microseconds phase_;
  std::chrono::microseconds now_;
  std::chrono::microseconds credit_{0};
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_SHARES_H_
