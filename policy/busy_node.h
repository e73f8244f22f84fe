#ifndef GPUKIT_POLICY_BUSY_NODE_H_
#define GPUKIT_POLICY_BUSY_NODE_H_

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit {

// For tests and benchmarks: a node whose GPUs have all the values that NVML gives of an H100, one
// snapshot a second. Every reading of a busy GPU is noisy, and jobs come and go. Seeded.
class BusyNode {
 public:
  static constexpr int64_t kStartMs = 1'798'761'600'000;  // 2027-01-01.

  // A job lasts `job_seconds` on average.
  explicit BusyNode(int gpus, int job_seconds = 3600) : job_seconds_(job_seconds) {
    snapshot_.backends = {{"linux"}, {"nvml"}};
    for (int i = 0; i < gpus; ++i) snapshot_.gpus.push_back(NewGpu(i));
  }

  const Snapshot& Next() {
    snapshot_.unix_ms = kStartMs + 1000 * seconds_++ + Whole(3);
    for (Gpu& gpu : snapshot_.gpus) {
      if (seconds_ == 1 || Whole(job_seconds_) == 0) ChangeJob(gpu);
      Sample(gpu);
    }
    return snapshot_;
  }

 private:
  static constexpr double kMiB = 1 << 20;

  static void Set(Gpu& gpu, Metric metric, double number) {
    gpu[metric] = Value::Fresh(number, Source::kNvml);
  }

  // The standard's distributions differ between libraries.
  int Whole(int below) { return static_cast<int>(random_() % below); }
  double Real(double below) { return below * static_cast<double>(random_()) / 0x1p32; }

  Gpu NewGpu(int index) {
    Gpu gpu = {
        .index = index,
        .identity = {"0000:" + std::to_string(10 + index) + ":00.0",
                     "GPU-" + std::to_string(random_()) + "-5c1e-4b7a-" + std::to_string(random_()),
                     "nvidia",
                     "NVIDIA H100 80GB HBM3",
                     "nvidia",
                     false,
                     {{"driver_version", "580.65.06"}, {"pci_id", "10de:2330"}}}};
    using enum Metric;
    for (size_t i = 0; i < kMetricCount; ++i) Set(gpu, static_cast<Metric>(i), 0);
    for (const Metric metric : {kSharedMemoryTotal, kSharedMemoryUsed, kHotspotTemperature,
                                kVoltage, kFanRpm, kFanPercent, kLastXid, kRetiredPages}) {
      gpu[metric] = Value::Unavailable("NVML: not supported");
    }
    for (const auto& [metric, number] : {std::pair(kMemoryTotal, 81559 * kMiB),
                                         {kMemoryReserved, 480 * kMiB},
                                         {kPowerLimit, 700},
                                         {kEnergy, 2e9},
                                         {kCoreClockMax, 1980},
                                         {kMemoryClock, 2619},
                                         {kPcieSpeed, 32},
                                         {kPcieWidth, 16},
                                         {kPcieWidthMax, 16}}) {
      Set(gpu, metric, number);
    }
    for (const auto& [metric, name] : {std::pair(kCoreClock, "sm"),
                                       {kCoreClock, "video"},
                                       {kThrottledTime, "power"},
                                       {kThrottledTime, "thermal"},
                                       {kThrottledTime, "hardware"},
                                       {kThrottledTime, "power_supply"},
                                       {kRemappedRows, "corrected"},
                                       {kRemappedRows, "uncorrected"}}) {
      gpu.sensors.push_back({metric, name, Value::Fresh(0, Source::kNvml)});
    }
    return gpu;
  }

  // One time in eight the GPU is left free, and one in eight the job holds it and does nothing.
  void ChangeJob(Gpu& gpu) {
    gpu.processes.clear();
    gpu.allocations.emplace();
    const int kind = seconds_ == 1 ? 2 : Whole(8);
    if (kind == 0) return;
    constexpr const char* kUsers[] = {"ada", "grace", "edsger", "barbara"};
    const auto user = static_cast<uint32_t>(Whole(4));
    const Workload workload = {.job = std::to_string(++last_job_)};
    gpu.allocations->push_back({workload, 1000 + user, kUsers[user], "gres/gpu"});
    gpu.processes.push_back(
        {.info = {100'000 + Whole(900'000), "python3",
                  kind == 1 ? "python3 -m jupyterlab"
                            : "python3 train.py --config runs/" + workload.job + ".yaml",
                  1000 + user, kUsers[user],
                  "/system.slice/slurmstepd.scope/job_" + workload.job + "/step_0/user/task_0", "",
                  "", workload},
         .source = Source::kNvml,
         .memory_bytes = static_cast<uint64_t>(2000 + Whole(70'000)) << 20});
  }

  void Sample(Gpu& gpu) {
    using enum Metric;
    const bool held = !gpu.processes.empty();
    const double load = held && gpu.processes[0].info.command.ends_with(".yaml") ? 1 : 0;
    const double percent = load * (80 + Whole(21));
    const int milliwatts =
        70'000 + Whole(2000) + static_cast<int>(load) * (480'000 + Whole(140'000));
    const bool capped = milliwatts > 660'000;
    const auto grow = [](Value& count, double by, double per_unit) {
      count.number = std::round((count.number + by) * per_unit) / per_unit;
    };
    for (const Metric metric : {kUtilization, kActivity}) Set(gpu, metric, percent);
    for (const Metric metric : {kSmActivity, kSmOccupancy, kTensorActivity, kMemoryBandwidth}) {
      Set(gpu, metric, load * (40 + Real(20)));
    }
    for (const Metric metric : {kPcieReceive, kPcieTransmit, kLinkReceive, kLinkTransmit}) {
      Set(gpu, metric, load * (1e9 + Real(8e9)));
    }
    const double used = held ? static_cast<double>(*gpu.processes[0].memory_bytes) : 0;
    Set(gpu, kMemoryUsed, used);
    Set(gpu, kMemoryFree, (81559 - 480) * kMiB - used);
    Set(gpu, kMemoryUtilization, load * (40 + Whole(20)));
    Set(gpu, kTemperature, 32 + load * (34 + Whole(3)));
    Set(gpu, kMemoryTemperature, 38 + load * (34 + Whole(3)));
    Set(gpu, kPower, milliwatts / 1e3);
    grow(gpu[kEnergy], milliwatts / 1e3 + Real(1), 1e3);
    Set(gpu, kCoreClock, capped ? 1965 - 15 * Whole(10) : 1980);
    gpu.sensors[0].value = gpu[kCoreClock];
    grow(gpu[kThrottledTime], capped ? Real(1) : 0, 1e9);
    gpu.sensors[2].value = gpu[kThrottledTime];
    gpu.throttle_reasons = capped ? std::vector<std::string>{"power"} : std::vector<std::string>();
    for (Process& process : gpu.processes) {
      process.utilization_percent = percent;
      process.engines = {{"sm", percent}, {"encoder", 0}, {"decoder", 0}};
    }
  }

  int job_seconds_;
  std::mt19937 random_{1};
  int64_t seconds_ = 0;
  int last_job_ = 4000;
  Snapshot snapshot_ = {.host = "node17"};
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_BUSY_NODE_H_
