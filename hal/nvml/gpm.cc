#include "hal/nvml/gpm.h"

#include <chrono>
#include <cmath>
#include <memory>
#include <thread>
#include <utility>

#include "platform/clock.h"

namespace gpukit::nvml {
namespace {

struct Row {
  uint32_t id;
  Metric metric;
  double scale = 1;
};

// An instance has only the first four.
constexpr size_t kOfAnInstance = 4;
constexpr Row kRows[] = {{NVML_GPM_METRIC_SM_UTIL, Metric::kSmActivity},
                         {NVML_GPM_METRIC_SM_OCCUPANCY, Metric::kSmOccupancy},
                         {NVML_GPM_METRIC_ANY_TENSOR_UTIL, Metric::kTensorActivity},
                         {NVML_GPM_METRIC_DRAM_BW_UTIL, Metric::kMemoryBandwidth},
                         {NVML_GPM_METRIC_PCIE_RX_PER_SEC, Metric::kPcieReceive, 1 << 20},
                         {NVML_GPM_METRIC_PCIE_TX_PER_SEC, Metric::kPcieTransmit, 1 << 20}};

// The driver renews its counters no more often.
constexpr int64_t kLeastIntervalNs = 110'000'000;

}  // namespace

void Gpm::Update(Session& session, nvmlDevice_t device, std::optional<uint32_t> instance,
                 Meter& meter) {
  if (meter.sampled_ns != 0 && MonotonicNanos() - meter.sampled_ns < kLeastIntervalNs) return;
  const Api& api = session.api;
  nvmlReturn_t result = NVML_SUCCESS;
  for (nvmlGpmSample_t& sample : meter.samples) {
    if (sample != nullptr || result != NVML_SUCCESS) continue;
    nvmlGpmSample_t made = nullptr;
    result = api.nvmlGpmSampleAlloc(&made);
    if (result == NVML_SUCCESS)
      session.FreeAtShutdown(sample = made, [&api, made] { api.nvmlGpmSampleFree(made); });
  }
  auto& [earlier, later] = meter.samples;
  if (result == NVML_SUCCESS) {
    result = instance ? api.nvmlGpmMigSampleGet(device, *instance, later)
                      : api.nvmlGpmSampleGet(device, later);
  }
  const bool has_two =
      std::exchange(meter.sampled_ns, result == NVML_SUCCESS ? MonotonicNanos() : 0) != 0;
  const std::span rows = std::span(kRows).first(instance ? kOfAnInstance : std::size(kRows));
  const auto call = std::make_unique<nvmlGpmMetricsGet_t>();
  *call = {NVML_GPM_METRICS_GET_VERSION, static_cast<uint32_t>(rows.size()), earlier, later};
  for (size_t i = 0; i < rows.size(); ++i) call->metrics[i].metricId = rows[i].id;
  if (result == NVML_SUCCESS && has_two) result = api.nvmlGpmMetricsGet(call.get());
  std::swap(earlier, later);

  meter.readings.clear();
  for (size_t i = 0; i < rows.size(); ++i) {
    const nvmlReturn_t own = result == NVML_SUCCESS ? call->metrics[i].nvmlReturn : result;
    RawValue value = Counter();  // One that stands still has no rate yet.
    if (own != NVML_SUCCESS) {
      value = Missing{Explain(own)};
    } else if (has_two) {
      value = call->metrics[i].value * rows[i].scale;
    }
    meter.readings.push_back({rows[i].metric, Source::kNvml, std::move(value)});
  }
}

bool Gpm::Read(Session& session, nvmlDevice_t device, std::span<const MigInstance> instances,
               std::vector<Reading>& readings) {
  if (!supported_) {
    nvmlGpmSupport_t support = {NVML_GPM_SUPPORT_VERSION};
    const nvmlReturn_t result = session.api.nvmlGpmQueryDeviceSupport(device, &support);
    if (result != NVML_SUCCESS && !IsUnsupported(result)) return false;
    supported_ = result == NVML_SUCCESS && support.isSupportedDevice != 0;
  }
  if (!*supported_) {
    for (const Row& row : std::span(kRows).first(kOfAnInstance)) {
      readings.push_back({row.metric, Source::kNvml, Missing{"NVML measures this from Hopper on"}});
    }
    return false;
  }
  if (std::exchange(primes_, false)) {
    std::vector<Reading> seeds;
    Read(session, device, instances, seeds);
    std::this_thread::sleep_for(std::chrono::nanoseconds(kLeastIntervalNs));
  }
  const auto add = [&](std::optional<uint32_t> instance, const std::string& channel) {
    Meter& meter = meters_[instance];
    Update(session, device, instance, meter);
    for (const Reading& reading : meter.readings) readings.emplace_back(reading).channel = channel;
    return meter.sampled_ns != 0;
  };
  for (const MigInstance& instance : instances) {
    if (instance.gpu_instance && instance.first_of_its_gpu_instance)
      add(instance.gpu_instance, instance.id);
  }
  return instances.empty() && add(std::nullopt, "");
}

}  // namespace gpukit::nvml
