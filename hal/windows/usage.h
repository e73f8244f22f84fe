// Turns the raw values of the GPU performance counters into readings and clients.

#ifndef GPUKIT_HAL_WINDOWS_USAGE_H_
#define GPUKIT_HAL_WINDOWS_USAGE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/report.h"
#include "hal/windows/system.h"

namespace gpukit::windows {

std::span<const char* const> CounterPaths();

// One sample of one adapter.
struct Usage {
  struct Memory {
    std::optional<uint64_t> dedicated_bytes;
    std::optional<uint64_t> shared_bytes;
  };
  struct Process {
    Memory memory;
    std::map<uint32_t, uint64_t> busy_ticks;  // By engine. A tick is 100 ns.
  };

  Memory memory;
  std::map<uint32_t, std::string> engine_types;
  std::map<uint32_t, Process> processes;  // By pid.
  uint64_t now_ticks = 0;
};

// `counters` are the instances of CounterPaths.
std::map<uint64_t, Usage> UsageByLuid(const std::vector<std::vector<RawCounter>>& counters);

// Follows one adapter from sample to sample.
class UsageMeter {
 public:
  void Report(Usage usage, bool unified_memory, const ProcessLookup& lookup, DeviceReport& report);

 private:
  void NameEngines(const Usage& usage);
  void ReportVideo(const Usage& usage, DeviceReport& report);

  std::map<uint32_t, std::string> engine_names_;
  std::map<Metric, uint64_t> video_ticks_;
  Usage last_;
};

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_USAGE_H_
