#include "broker/worker/jobs.h"

#include <algorithm>
#include <utility>

#include "broker/wire/frame.h"

namespace gpukit::broker {

void Jobs::Add(const Arrival& arrival) {
  jobs_[arrival.job] = {{arrival.job, arrival.pid, arrival.uid, 1}};
  changed_ = true;
}

void Jobs::Name(uint32_t job, std::string_view program) {
  SetText(jobs_.at(job).record.program, program);
  changed_ = true;
}

void Jobs::Name(uint32_t job, const gpukit_process& process) {
  auto& processes = jobs_.at(job).processes;
  if (processes.size() >= SharedCounters::kMostHoldings) {
    std::erase_if(processes, [&](const auto& entry) {
      return !Holds(job, [&](const Holding& holding) { return holding.pid == entry.first; });
    });
  }
  processes[process.guest_pid] = process;
  changed_ = true;
}

void Jobs::Disconnect(uint32_t job) {
  jobs_.at(job).record.connected = 0;
  jobs_.at(job).evict = nullptr;
  changed_ = true;
}

std::vector<Jobs::Evictor> Jobs::Evictors(uint32_t job) const {
  std::vector<Evictor> evictors;
  for (const auto& [id, each] : jobs_) {
    if (each.evict && (job == 0 || job == id)) evictors.push_back(each.evict);
  }
  return evictors;
}

bool Jobs::Holds(uint32_t job, const std::function<bool(const Holding&)>& matches) const {
  return std::ranges::any_of(std::ranges::equal_range(holdings_, job, {}, &Holding::job), matches);
}

void Jobs::Post(Engine& engine, std::span<const rm::GpuInfo> gpus, SharedCounters& shared) {
  if (!engine.ChangedHoldings(holdings_) && !changed_) return;
  changed_ = false;
  std::erase_if(jobs_, [&](const auto& entry) {
    return entry.second.record.connected == 0 &&
           !Holds(entry.first, [](const Holding&) { return true; });
  });
  holders_.bytes_by_gpu = {};
  holders_.jobs.clear();
  holders_.holdings.clear();
  for (const auto& [id, job] : jobs_) holders_.jobs.push_back(job.record);
  for (const Holding& holding : holdings_) {
    const auto gpu = static_cast<uint32_t>(
        std::ranges::find(gpus, holding.gpu_id, &rm::GpuInfo::gpu_id) - gpus.begin());
    if (gpu >= std::min(gpus.size(), holders_.bytes_by_gpu.size())) continue;
    holders_.bytes_by_gpu[gpu] += holding.bytes;
    gpukit_process process = {holding.pid, GPUKIT_NO_ID};
    if (const auto job = jobs_.find(holding.job);
        job != jobs_.end() && job->second.processes.contains(holding.pid)) {
      process = job->second.processes[holding.pid];
    }
    holders_.holdings.push_back({holding.job, gpu, holding.bytes, process});
  }
  shared.Post(holders_);
}

}  // namespace gpukit::broker
