#include "hal/nvml/clients.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <variant>

#include "hal/metric.h"
#include "hal/vendor_library/readings.h"
#include "platform/clock.h"

namespace gpukit::nvml {
namespace {

constexpr uint32_t kMostRecords = 65536;

// Calls `fill(count)` with room for ever more records until they fit, as the list may grow between
// two calls. Leaves their number in `count`.
template <typename Fill>
nvmlReturn_t FillList(uint32_t& count, const Fill& fill) {
  for (uint32_t room = 128;; room = std::min(std::max(count, room) * 2, kMostRecords)) {
    count = room;
    const nvmlReturn_t result = fill(count);
    if (result == NVML_SUCCESS) count = std::min(count, room);
    const bool can_grow = room < kMostRecords && count <= kMostRecords;
    if (result != NVML_ERROR_INSUFFICIENT_SIZE || !can_grow) return result;
  }
}

// Bytes by pid. A process that is in several lists has the same memory in each.
using MemoryByPid = std::map<uint32_t, std::optional<uint64_t>>;

// Every version of the record starts as the first does. Some 535 drivers write 8 bytes more than
// the header says, so the buffer has slack, and how far it was written tells the true size.
template <typename Record, typename Function>
nvmlReturn_t ReadList(const Function& function, nvmlDevice_t device, MemoryByPid& processes) {
  constexpr uint64_t kUntouched = 0xa5a5a5a5a5a5a5a5;
  constexpr size_t kWords = sizeof(Record) / sizeof(uint64_t);
  std::vector<uint64_t> buffer;
  uint32_t count = 0;
  const nvmlReturn_t result = FillList(count, [&](uint32_t& room) {
    buffer.assign(room * kWords * 2, kUntouched);
    return function(device, &room, reinterpret_cast<Record*>(buffer.data()));
  });
  if (result != NVML_SUCCESS || count == 0) return result;

  const size_t wide_end = count * (kWords + 1);
  const bool wide = buffer[wide_end - 1] != kUntouched && buffer[wide_end] == kUntouched;
  for (size_t i = 0; i < count; ++i) {
    nvmlProcessInfo_v1_t record;
    std::memcpy(&record, &buffer[i * (wide ? kWords + 1 : kWords)], sizeof(record));
    std::optional<uint64_t>& bytes = processes[record.pid];
    if (record.usedGpuMemory == NVML_VALUE_NOT_AVAILABLE) continue;
    bytes = std::max(bytes.value_or(0), record.usedGpuMemory);
  }
  return result;
}

struct ProcessList {
  MemoryByPid processes;
  bool answered = false;                // At least one kind of process was listed.
  nvmlReturn_t failure = NVML_SUCCESS;  // Of a kind that the GPU has.
};

ProcessList ListProcesses(const Api& api, nvmlDevice_t device) {
  ProcessList list;
  const auto add = [&](const auto& v3, const auto& v2, const auto& v1) {
    const auto& newest = v3.exists() ? v3 : v2;
    const nvmlReturn_t result = newest.exists()
                                    ? ReadList<nvmlProcessInfo_v2_t>(newest, device, list.processes)
                                    : ReadList<nvmlProcessInfo_v1_t>(v1, device, list.processes);
    list.answered |= result == NVML_SUCCESS;
    if (result != NVML_SUCCESS && !IsUnsupported(result)) list.failure = result;
  };
  add(api.nvmlDeviceGetComputeRunningProcesses_v3, api.nvmlDeviceGetComputeRunningProcesses_v2,
      api.nvmlDeviceGetComputeRunningProcesses);
  add(api.nvmlDeviceGetGraphicsRunningProcesses_v3, api.nvmlDeviceGetGraphicsRunningProcesses_v2,
      api.nvmlDeviceGetGraphicsRunningProcesses);
  add(api.nvmlDeviceGetMPSComputeRunningProcesses_v3,
      api.nvmlDeviceGetMPSComputeRunningProcesses_v2, api.nvmlDeviceGetMPSComputeRunningProcesses);
  return list;
}

bool IsIdle(const DeviceReport& report) {
  return std::ranges::any_of(report.readings, [](const Reading& reading) {
    const double* percent = std::get_if<double>(&reading.value);
    return reading.metric == Metric::kUtilization && percent != nullptr && *percent == 0;
  });
}

// NVML has samples only of processes that were busy, so one without a sample was idle.
void AddEngines(const Api& api, nvmlDevice_t device, bool gpu_idle, std::vector<Client>& clients) {
  // The driver's buffer reaches back much further, and would show long finished work.
  const auto since_us = static_cast<uint64_t>(UnixMillis() - 1000) * 1000;
  std::vector<nvmlProcessUtilizationSample_t> samples;
  uint32_t count = 0;
  const nvmlReturn_t result = FillList(count, [&](uint32_t& room) {
    samples.assign(room, {});
    return api.nvmlDeviceGetProcessUtilization(device, samples.data(), &room, since_us);
  });
  // A busy GPU without any sample does not say who keeps it busy.
  if (result != NVML_SUCCESS && !(result == NVML_ERROR_NOT_FOUND && gpu_idle)) return;
  samples.resize(result == NVML_SUCCESS ? count : 0);

  std::map<int64_t, nvmlProcessUtilizationSample_t> newest;
  for (const nvmlProcessUtilizationSample_t& sample : samples) {
    if (sample.timeStamp >= newest[sample.pid].timeStamp) newest[sample.pid] = sample;
  }
  for (Client& client : clients) {
    const nvmlProcessUtilizationSample_t& sample = newest[client.process.pid];
    client.engines = {{"sm", static_cast<double>(sample.smUtil)},
                      {"encoder", static_cast<double>(sample.encUtil)},
                      {"decoder", static_cast<double>(sample.decUtil)}};
  }
}

ProcessInfo AskNvmlAbout(const Api& api, uint32_t pid) {
  char buffer[1024] = {};
  if (api.nvmlSystemGetProcessName(pid, buffer, sizeof(buffer)) != NVML_SUCCESS)
    return {.pid = pid};
  const std::string path = BufferText(buffer);
  return {.pid = pid, .name = path.substr(path.find_last_of("/\\") + 1)};
}

// What the processes hold is all that NVML tells about unified memory. With none it tells nothing.
void AddSharedMemoryUsed(DeviceReport& report) {
  if (report.clients->empty()) return;
  double bytes = 0;
  for (const Client& client : *report.clients) {
    if (!client.shared_memory_bytes) return;
    bytes += static_cast<double>(*client.shared_memory_bytes);
  }
  report.readings.push_back({Metric::kSharedMemoryUsed, Source::kNvml, bytes});
}

}  // namespace

void ReadClients(const Api& api, nvmlDevice_t device, const std::vector<MigInstance>& instances,
                 const ProcessLookup& lookup, DeviceReport& report) {
  std::vector<Client> clients;
  std::set<uint32_t> listed;
  bool answered = false;
  const auto add = [&](const ProcessList& list, const std::string& partition) {
    answered |= list.answered;
    if (list.failure != NVML_SUCCESS) report.clients_reason = Explain(list.failure);
    for (const auto& [pid, bytes] : list.processes) {
      // The whole GPU's list repeats those of its instances.
      if (!listed.insert(pid).second && partition.empty()) continue;
      Client client = {.id = clients.size(),
                       .process = lookup ? lookup(pid) : AskNvmlAbout(api, pid),
                       .partition = partition};
      (report.identity.unified_memory ? client.shared_memory_bytes : client.memory_bytes) = bytes;
      clients.push_back(std::move(client));
    }
  };
  for (const MigInstance& instance : instances)
    add(ListProcesses(api, instance.device), instance.id);
  add(ListProcesses(api, device), "");

  if (!answered) {
    if (report.clients_reason.empty())
      report.clients_reason = "NVML lists no processes on this GPU";
    return;
  }
  if (!clients.empty() && instances.empty()) AddEngines(api, device, IsIdle(report), clients);
  report.clients = std::move(clients);
  if (report.identity.unified_memory && report.clients_reason.empty()) AddSharedMemoryUsed(report);
}

}  // namespace gpukit::nvml
