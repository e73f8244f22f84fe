#include "app/top/load_meter.h"

#include <algorithm>

namespace gpukit::top {
namespace {

// The kernel counts in hundredths of a second, so a rate over less than this is mostly noise.
constexpr double kShortestSeconds = 0.15;
constexpr uint64_t kFewestTicks = 15;

}  // namespace

std::optional<double> LoadMeter::HostCpuPercent() {
  const std::optional<CpuTicks> now = ReadCpuTicks(root_);
  if (!now || !ticks_ || now->all < ticks_->all || now->busy < ticks_->busy) {
    ticks_ = now;
    host_percent_.reset();
  } else if (now->all - ticks_->all >= kFewestTicks) {
    host_percent_ = std::min(100.0, 100 * static_cast<double>(now->busy - ticks_->busy) /
                                        static_cast<double>(now->all - ticks_->all));
    ticks_ = now;
  }
  return host_percent_;
}

Load LoadMeter::Finish(const Snapshot& snapshot) {
  if (snapshot.demo) return {};  // A made-up pid may be that of a real process.
  Load load = {.cpu_percent = HostCpuPercent(), .memory = ReadHostMemory(root_)};
  const std::map<int64_t, Mark> before = std::exchange(marks_, {});
  const std::optional<double> now = ReadUptimeSeconds(root_);
  if (!now || !began_seconds_) return load;
  for (const Gpu& gpu : snapshot.gpus) {
    const double listed_seconds = *began_seconds_ - static_cast<double>(gpu.age_ms) / 1000;
    for (const Process& process : gpu.processes) {
      const int64_t pid = process.info.pid;
      // A process without a name is of another pid namespace, or has ended.
      if (process.info.name.empty() || marks_.contains(pid)) continue;
      const std::optional<ProcessUsage> usage = ReadProcessUsage(root_, pid);
      // One that is younger than the GPU's list has only inherited the pid.
      if (!usage || usage->start_seconds >= listed_seconds) continue;
      Mark mark = {*usage, *now};
      if (const auto old = before.find(pid);
          old != before.end() && old->second.usage.identity == usage->identity) {
        const double seconds = *now - old->second.seconds;
        const double used = usage->cpu_seconds - old->second.usage.cpu_seconds;
        if (seconds < kShortestSeconds) {
          mark = old->second;
        } else if (used >= 0) {
          mark.cpu_percent = 100 * used / seconds;
        }
      }
      load.processes[pid] = {usage->identity, *now - usage->start_seconds, mark.cpu_percent,
                             usage->resident_bytes};
      marks_.emplace(pid, mark);
    }
  }
  return load;
}

}  // namespace gpukit::top
