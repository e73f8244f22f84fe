#include "policy/cost_owners.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "policy/owners.h"

namespace gpukit {
namespace {

// A partition's share of the GPU is that of its memory. Unset if that is unknown.
std::optional<double> ShareOf(const Gpu& gpu, const std::string& partition) {
  const auto found = std::ranges::find(gpu.partitions, partition, &Partition::id);
  const Value& total = gpu[Metric::kMemoryTotal];
  if (partition.empty() || found == gpu.partitions.end() || !found->memory_total_bytes ||
      !total.fresh() || total.number <= 0) {
    return std::nullopt;
  }
  return std::min(static_cast<double>(*found->memory_total_bytes) / total.number, 1.0);
}

}  // namespace

OwnerCost& OwnerList::Find(const std::string& name) {
  return by_name_.size() < kMostOwners || by_name_.contains(name) ? by_name_[name] : others_;
}

std::vector<OwnerCost> OwnerList::Sorted(std::string OwnerCost::* name) const {
  std::vector<OwnerCost> costs;
  for (const auto& [key, cost] : by_name_) {
    if (cost.held_seconds > 0) costs.emplace_back(cost).*name = key;
  }
  std::ranges::stable_sort(costs, std::greater(), &OwnerCost::held_seconds);
  if (others_.held_seconds > 0) costs.push_back(others_);
  return costs;
}

bool GpuHolders::SameAsBefore(const Gpu& gpu) const {
  return gpu.allocations == allocations_ &&
         std::ranges::equal(gpu.processes, processes_, {}, &Process::info) &&
         std::ranges::equal(gpu.processes, process_partitions_, {}, &Process::partition);
}

void GpuHolders::FindHolders(const Gpu& gpu) {
  std::map<std::tuple<std::string, std::string, std::string>, Holder> found;
  const auto find = [&](const std::string& job, const std::string& user,
                        const std::string& partition) -> Holder& {
    // A job is one holder, whoever its processes run as.
    Holder& holder =
        found.try_emplace({job, job.empty() ? user : "", partition}, Holder{job, user, partition})
            .first->second;
    if (holder.user.empty()) holder.user = user;
    return holder;
  };
  allocations_ = gpu.allocations;
  for (size_t i = 0; allocations_ && i < allocations_->size(); ++i) {
    const Allocation& held = (*allocations_)[i];
    find(NameOf(held.workload), UserOf(held), held.partition).allocations.push_back(i);
  }
  processes_.clear();
  process_partitions_.clear();
  for (const Process& process : gpu.processes) {
    const std::string job = NameOf(WorkloadOf(process.info));
    const bool holds_all = !job.empty() && found.contains({job, "", ""});
    find(job, UserOf(process.info), holds_all ? "" : process.partition)
        .processes.push_back(processes_.size());
    processes_.push_back(process.info);
    process_partitions_.push_back(process.partition);
  }
  holders_.clear();
  for (auto& [key, holder] : found) holders_.push_back(std::move(holder));
}

// The holders of a partition split it evenly, and the others split the rest.
void GpuHolders::ShareOut(const Gpu& gpu) {
  std::map<std::string, double> sharers;
  for (const Holder& holder : holders_) ++sharers[holder.partition];
  double rest = 1;
  double rest_sharers = 0;
  for (const auto& [partition, count] : sharers) {
    const std::optional<double> share = ShareOf(gpu, partition);
    rest -= share.value_or(0);
    rest_sharers += share ? 0 : count;
  }
  for (Holder& holder : holders_) {
    const std::optional<double> share = ShareOf(gpu, holder.partition);
    holder.share = share ? *share / sharers[holder.partition] : std::max(rest, 0.0) / rest_sharers;
  }
}

std::optional<bool> GpuHolders::Wastes(const Gpu& gpu, const Holder& holder) const {
  const std::optional<bool> rests = Rests(gpu);
  if (rests == true) return true;
  bool all_known = gpu.state != DeviceState::kLost;
  for (const size_t place : holder.processes) {
    const std::optional<double>& busy = gpu.processes[place].utilization_percent;
    if (busy >= kIdleBelowPercent) return false;
    all_known &= busy.has_value();
  }
  if (holder.allocations.empty()) {
    if (holders_.size() == 1 && gpu.processes_reason.empty() && rests) return rests;
    return all_known ? std::optional(true) : std::nullopt;
  }
  std::optional<bool> idle = true;
  for (const size_t place : holder.allocations) {
    const std::optional<bool> one = IsIdle(gpu, (*gpu.allocations)[place]);
    if (one == false) return false;
    if (!one) idle.reset();
  }
  return idle;
}

void GpuHolders::Charge(const Gpu& gpu, const Interval& interval, OwnerList& users,
                        OwnerList& jobs) {
  if (!SameAsBefore(gpu)) {
    FindHolders(gpu);
    ShareOut(gpu);
    for (Holder& holder : holders_) {
      if (!holder.job.empty()) {
        OwnerCost& job = *(holder.job_cost = &jobs.Find(holder.job));
        if (job.user.empty() && !job.others) job.user = holder.user;
        // A pod has a user only while it has a process.
        if (holder.user.empty()) holder.user = job.user;
      }
      holder.user_cost = &users.Find(holder.user);
    }
  }
  const double seconds = static_cast<double>(interval.to_ms - interval.from_ms) / 1000;
  for (const Holder& holder : holders_) {
    const std::optional<bool> wastes = Wastes(gpu, holder);
    const double held = holder.share * seconds;
    for (OwnerCost* cost : {holder.user_cost, holder.job_cost}) {
      if (cost == nullptr) continue;
      const bool first = cost->held_seconds == 0;
      cost->first_ms = first ? interval.from_ms : std::min(cost->first_ms, interval.from_ms);
      cost->last_ms = first ? interval.to_ms : std::max(cost->last_ms, interval.to_ms);
      cost->held_seconds += held;
      if (wastes) (*wastes ? cost->wasted_seconds : cost->used_seconds) += held;
      if (!interval.joules) continue;
      Figure& energy = cost->energy_joules ? *cost->energy_joules : cost->energy_joules.emplace();
      energy.value += holder.share * *interval.joules;
      energy.seconds += held;
    }
  }
}

}  // namespace gpukit
