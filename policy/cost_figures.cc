#include "policy/cost_figures.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "policy/catalog.h"
#include "policy/owners.h"

namespace gpukit {
namespace {

std::optional<double> Known(const Value& value) {
  return value.fresh() ? std::optional(value.number) : std::nullopt;
}

void AddTo(std::optional<Figure>& sum, double value, double seconds) {
  if (!sum) sum.emplace();
  sum->value += value;
  sum->seconds += seconds;
}

void AddPeak(std::optional<Figure>& peak, std::optional<double> value, double seconds) {
  if (!value) return;
  if (!peak) peak = {*value};
  peak->value = std::max(peak->value, *value);
  peak->seconds += seconds;
}

std::optional<Figure> Mean(const std::optional<Figure>& sum) {
  if (!sum || sum->seconds <= 0) return std::nullopt;
  return Figure{sum->value / sum->seconds, sum->seconds};
}

}  // namespace

std::optional<double> GpuFigures::AddEnergy(const Gpu& gpu, double seconds) {
  const std::optional<double> watts = Known(gpu[Metric::kPower]);
  const std::optional<double> before = std::exchange(last_watts_, watts);
  std::optional<double> estimate;
  if (watts && seconds > 0) {
    estimate = (before.value_or(*watts) + *watts) / 2 * seconds;
    AddTo(power_integral_, *estimate, seconds);
  }
  if (seconds <= 0) anchor_.reset();
  if (anchor_) anchor_->seconds_since += seconds;

  const Value& count = gpu[Metric::kEnergy];
  const double age = static_cast<double>(gpu.age_ms) / 1000;
  if (count.fresh()) {
    const std::optional<Anchor> anchor = std::exchange(anchor_, Anchor{count.number, age});
    const double spanned = anchor ? std::max(anchor->seconds_since - age, 0.0) : 0;
    const double joules = anchor ? count.number - anchor->joules : -1;
    // A count that falls or leaps is that of another run of the recorder.
    if (joules >= 0 && joules <= Info(Metric::kPower).bounds.max * (spanned + 1)) {
      // The count also covers the samples that lacked it, and replaces their estimates.
      const Figure& replaced = anchor->estimated;
      AddTo(sums_[Stat::kEnergy], joules - replaced.value, spanned - replaced.seconds);
      estimated_seconds_ -= replaced.seconds;
      // A count that has yet to move may be dead.
      if (sums_[Stat::kEnergy]->value <= 0) return std::nullopt;
      return joules - replaced.value;
    }
  }
  if (!estimate) return std::nullopt;
  AddTo(sums_[Stat::kEnergy], *estimate, seconds);
  estimated_seconds_ += seconds;
  if (anchor_ && !count.fresh()) {
    anchor_->estimated.value += *estimate;
    anchor_->estimated.seconds += seconds;
  }
  return estimate;
}

// The GPU's own count is that of the reason with the longest history, which need not be today's.
void GpuFigures::AddThrottling(const Gpu& gpu, double seconds) {
  const size_t counts_before = throttled_counts_.size();
  size_t counts = 0;
  double longest = 0;
  bool fell = false;
  const auto take = [&](const Value& value) {
    if (!value.fresh()) return;
    if (counts == throttled_counts_.size()) throttled_counts_.push_back(value.number);
    const double rise = value.number - std::exchange(throttled_counts_[counts++], value.number);
    longest = std::max(longest, rise);
    fell |= rise < 0;
  };
  take(gpu[Metric::kThrottledTime]);
  for (const Sensor& sensor : gpu.sensors) {
    if (sensor.metric == Metric::kThrottledTime) take(sensor.value);
  }
  throttled_counts_.resize(counts);

  if (seconds <= 0) return;
  if (counts > 0 && counts == counts_before && !fell) {
    AddTo(sums_[Stat::kThrottledTime], longest, seconds);
  } else if (gpu.throttle_reasons) {
    AddTo(sums_[Stat::kThrottledTime], gpu.throttle_reasons->empty() ? 0 : seconds, seconds);
  }
}

void GpuFigures::AddErrors(const Gpu& gpu, double seconds) {
  constexpr std::pair<Stat, Metric> kErrors[] = {{Stat::kXidErrors, Metric::kXidErrors},
                                                 {Stat::kEccUncorrected, Metric::kEccUncorrected},
                                                 {Stat::kEccCorrected, Metric::kEccCorrected}};
  for (size_t i = 0; i < std::size(kErrors); ++i) {
    const Value& count = gpu[kErrors[i].second];
    if (!count.fresh()) continue;
    const std::optional<double> before = std::exchange(error_counts_[i], count.number);
    if (!before) continue;
    // A count that has fallen has begun again from 0.
    const double more = count.number >= *before ? count.number - *before : count.number;
    AddTo(sums_[kErrors[i].first], more, seconds);
  }
}

std::optional<double> GpuFigures::Add(const Gpu& gpu, double seconds) {
  AddPeak(sums_[Stat::kPeakMemory], UsableMemoryOf(gpu).used, seconds);
  AddPeak(sums_[Stat::kPeakTemperature], Known(gpu[Metric::kTemperature]), seconds);
  AddThrottling(gpu, seconds);
  AddErrors(gpu, seconds);
  if (seconds > 0) {
    if (const auto busy = Known(gpu[Metric::kUtilization])) {
      AddTo(sums_[Stat::kMeanUtilization], *busy * seconds, seconds);
    }
    if (const auto rests = Rests(gpu)) AddTo(sums_[Stat::kIdleTime], *rests ? seconds : 0, seconds);
  }
  return AddEnergy(gpu, seconds);
}

void GpuFigures::Finish(GpuCost& cost) const {
  Figures& figures = cost.figures = sums_;
  cost.energy_from_power = estimated_seconds_ > 1e-6;
  // A count that has stood still throughout has not been updated, and does not mean 0 J.
  if (std::optional<Figure>& energy = figures[Stat::kEnergy]; energy && energy->value <= 0) {
    energy = power_integral_;
    cost.energy_from_power = energy.has_value();
  }
  figures[Stat::kMeanPower] = Mean(figures[Stat::kEnergy]);
  figures[Stat::kMeanUtilization] = Mean(sums_[Stat::kMeanUtilization]);
  if (std::optional<Figure>& throttled = figures[Stat::kThrottledTime]) {
    throttled->value = std::min(throttled->value, throttled->seconds);
  }
}

void ProgramFigures::Add(const Gpu& gpu, double seconds, const IsOwnProcess& is_own) {
  if (gpu.state == DeviceState::kLost) return;
  const bool shared_memory = UsableMemoryOf(gpu).shared;
  Gpu own;
  std::vector<int64_t> pids;
  bool all_told = true;
  for (const Process& process : gpu.processes) {
    const std::optional<bool> mine = is_own(process.info.pid);
    all_told &= mine.has_value();
    cost_.shared |= mine == false;
    if (mine != true) continue;
    pids.push_back(process.info.pid);
    cost_.processes += !std::ranges::binary_search(last_pids_, process.info.pid);
    Process& copy = own.processes.emplace_back(process);
    copy.info = {};  // So that all add up to one Use.
    copy.partition.clear();
    if (shared_memory && process.shared_memory_bytes) {
      copy.memory_bytes = process.memory_bytes.value_or(0) + *process.shared_memory_bytes;
    }
  }
  last_pids_ = std::move(pids);
  cost_.unattributed |= !all_told;
  if (!all_told) return;

  const std::vector<Use> uses = UsesOf(own);
  const Use use = uses.empty() ? Use{.memory_bytes = 0, .utilization_percent = 0} : uses.front();
  AddPeak(cost_.figures[Stat::kPeakMemory], use.memory_bytes, seconds);
  if (use.utilization_percent && seconds > 0) {
    AddTo(cost_.figures[Stat::kMeanUtilization], *use.utilization_percent * seconds, seconds);
  }
  // The zeros of the time before its processes came say nothing about these.
  measured_memory_ |= !uses.empty() && use.memory_bytes;
  measured_utilization_ |= !uses.empty() && use.utilization_percent;
}

ProgramCost ProgramFigures::Finish() const {
  ProgramCost cost = cost_;
  std::optional<Figure>& utilization = cost.figures[Stat::kMeanUtilization];
  utilization = measured_utilization_ ? Mean(utilization) : std::nullopt;
  if (!measured_memory_) cost.figures[Stat::kPeakMemory].reset();
  return cost;
}

}  // namespace gpukit
