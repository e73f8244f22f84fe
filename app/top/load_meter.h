#ifndef GPUKIT_APP_TOP_LOAD_METER_H_
#define GPUKIT_APP_TOP_LOAD_METER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "exporters/top/scene.h"
#include "platform/process/usage.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// The CPU and memory of this machine, and of the processes on its GPUs. Not thread-safe.
class LoadMeter {
 public:
  // On Linux, it reads ROOT/proc.
  explicit LoadMeter(std::string root) : root_(std::move(root)) {}

  // Call it just before a snapshot is taken, and Finish just after.
  void Begin() { began_seconds_ = ReadUptimeSeconds(root_); }
  Load Finish(const Snapshot& snapshot);

 private:
  struct Mark {
    ProcessUsage usage;
    double seconds;
    std::optional<double> cpu_percent;
  };

  std::optional<double> HostCpuPercent();

  std::string root_;
  std::optional<double> began_seconds_;
  std::optional<CpuTicks> ticks_;
  std::optional<double> host_percent_;
  std::map<int64_t, Mark> marks_;  // By pid.
};

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_LOAD_METER_H_
