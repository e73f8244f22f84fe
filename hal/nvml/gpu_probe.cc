#include "hal/nvml/gpu_probe.h"

#include <algorithm>
#include <utility>

#include "hal/metric.h"
#include "hal/nvml/clients.h"
#include "hal/nvml/metrics.h"
#include "hal/pci.h"
#include "hal/vendor_library/head_start.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::nvml {
namespace {

void AddPciInfo(const Api& api, Opened& opened) {
  nvmlPciInfo_t pci = {};
  if (opened.result != NVML_SUCCESS) return;
  if (api.nvmlDeviceGetPciInfo_v3(opened.device, &pci) != NVML_SUCCESS) return;
  if (opened.address.empty()) opened.address = ParsePciAddress(BufferText(pci.busId)).value_or("");
  opened.pci_id = PciId(pci.pciDeviceId & 0xffff, pci.pciDeviceId >> 16);
}

bool IsMigOn(const Api& api, nvmlDevice_t device) {
  uint32_t current = 0;
  uint32_t pending = 0;
  return api.nvmlDeviceGetMigMode(device, &current, &pending) == NVML_SUCCESS &&
         current == NVML_DEVICE_MIG_ENABLE;
}

// Instances come and go and their handles are reused, so none is kept.
std::vector<MigInstance> ListMigInstances(const Api& api, nvmlDevice_t device) {
  uint32_t slots = 0;
  if (api.nvmlDeviceGetMaxMigDeviceCount(device, &slots) != NVML_SUCCESS) return {};
  std::vector<MigInstance> instances;
  for (uint32_t slot = 0; slot < std::min(slots, kMostHandles); ++slot) {
    nvmlDevice_t instance = nullptr;
    if (api.nvmlDeviceGetMigDeviceHandleByIndex(device, slot, &instance) == NVML_SUCCESS) {
      instances.push_back({std::to_string(slot), instance});
    }
  }
  return instances;
}

Partition ReadPartition(const Api& api, const MigInstance& instance) {
  Partition partition = {.id = instance.id,
                         .name = NameOf(api, instance.device),
                         .uuid = UuidOf(api, instance.device)};
  // The name is the GPU's, then "MIG" and the profile.
  if (const size_t mig = partition.name.rfind("MIG "); mig != std::string::npos) {
    partition.name.erase(0, mig);
  }
  nvmlMemory_v2_t memory = {};
  if (ReadMemory(api, instance.device, memory) == NVML_SUCCESS && memory.total != 0 &&
      memory.total != NVML_VALUE_NOT_AVAILABLE) {
    partition.memory_total_bytes = memory.total;
    if (memory.used <= memory.total) partition.memory_used_bytes = memory.used;
  }
  return partition;
}

}  // namespace

std::string Opened::Reason() const {
  return result == NVML_ERROR_NOT_FOUND
             ? "NVML does not list this GPU; a container may not have been given it"
             : Explain(result);
}

Opened OpenByAddress(const Api& api, const std::string& address) {
  Opened opened = {.address = address};
  opened.result = api.nvmlDeviceGetHandleByPciBusId_v2(address.c_str(), &opened.device);
  AddPciInfo(api, opened);
  return opened;
}

Opened OpenByIndex(const Api& api, uint32_t index) {
  Opened opened;
  opened.result = api.nvmlDeviceGetHandleByIndex_v2(index, &opened.device);
  AddPciInfo(api, opened);
  return opened;
}

GpuProbe::GpuProbe(std::shared_ptr<const Session> session, const std::string& address)
    : session_(std::move(session)),
      retry_(session_->options.retry_period),
      opened_{.address = address},
      address_(address) {}

GpuProbe::GpuProbe(std::shared_ptr<const Session> session, uint32_t index,
                   std::shared_future<Opened> opening, std::vector<std::string> covered)
    : session_(std::move(session)),
      index_(index),
      covered_(std::move(covered)),
      opening_(std::move(opening)),
      retry_(session_->options.retry_period) {}

std::vector<DeviceReport> GpuProbe::Describe() const {
  // Under a stand-in id the GPU would take two of the policy's numbers, one after the other.
  const Opened& opened = IsReady(opening_) ? opening_.get() : opened_;
  if (opened.address.empty() || IsCovered(opened)) return {};
  return {Blank(opened)};
}

std::vector<DeviceReport> GpuProbe::Read() {
  if (opening_.valid()) Adopt(std::exchange(opening_, {}).get());
  if (redundant()) return {};

  const bool suspended =
      !opened_.address.empty() && session_->options.cards.is_suspended(opened_.address);
  if (!suspended && opened_.result != NVML_SUCCESS && retry_.Due()) Reopen();
  if (redundant()) return {};

  DeviceReport report = Blank(opened_);
  if (suspended) {
    report.state = DeviceState::kSuspended;
    return {std::move(report)};
  }
  if (opened_.result == NVML_SUCCESS) ReadOpenGpu(report);
  if (opened_.result != NVML_SUCCESS) {
    report.reason = opened_.Reason();
    if (opened_.result == NVML_ERROR_GPU_IS_LOST) {
      report.state = DeviceState::kLost;
      if (xids_.last()) report.reason += " (last Xid " + std::to_string(*xids_.last()) + ")";
    }
    report.clients_reason = report.reason;
  }
  return {std::move(report)};
}

std::string GpuProbe::address() const {
  const std::lock_guard lock(mutex_);
  return address_;
}

bool GpuProbe::redundant() const {
  const std::lock_guard lock(mutex_);
  return redundant_;
}

bool GpuProbe::IsCovered(const Opened& opened) const {
  if (covered_.empty()) return false;
  return opened.address.empty() || std::ranges::find(covered_, opened.address) != covered_.end();
}

DeviceReport GpuProbe::Blank(const Opened& opened) const {
  DeviceReport report = {.source = Source::kNvml,
                         .identity = {.id = opened.address,
                                      .uuid = uuid_,
                                      .vendor = "nvidia",
                                      .name = name_,
                                      .driver = "nvidia"}};
  if (opened.address.empty()) {
    report.identity.id = "nvml:" + std::to_string(index_);
    report.ordinal = static_cast<int>(index_);
  }
  auto& properties = report.identity.properties;
  if (!opened.pci_id.empty()) properties["pci_id"] = opened.pci_id;
  if (!session_->driver_version.empty()) properties["driver_version"] = session_->driver_version;
  return report;
}

void GpuProbe::Adopt(Opened opened) {
  // A lost GPU stays so until it opens again, whichever error NVML has for it meanwhile.
  if (opened.result != NVML_SUCCESS && opened_.result == NVML_ERROR_GPU_IS_LOST) opened = opened_;
  opened_ = std::move(opened);
  needs_introduction_ = true;
  if (opened_.result != NVML_SUCCESS) retry_.Postpone();
  const std::lock_guard lock(mutex_);
  redundant_ = IsCovered(opened_);
  if (!redundant_) address_ = opened_.address;
}

void GpuProbe::Reopen() {
  const Api& api = session_->api;
  const bool by_address = !opened_.address.empty() && api.nvmlDeviceGetHandleByPciBusId_v2.exists();
  const bool was_lost = opened_.result == NVML_ERROR_GPU_IS_LOST;
  Adopt(by_address ? OpenByAddress(api, opened_.address) : OpenByIndex(api, index_));
  // NVML may hand out the handle of a GPU that is still lost.
  if (was_lost) retry_.Postpone();
}

void GpuProbe::ReadOpenGpu(DeviceReport& report) {
  const Api& api = session_->api;
  nvmlDevice_t device = opened_.device;
  if (std::exchange(needs_introduction_, false)) {
    if (std::string name = NameOf(api, device); !name.empty()) name_ = std::move(name);
    if (std::string uuid = UuidOf(api, device); !uuid.empty()) uuid_ = std::move(uuid);
    report.identity.name = name_;
    report.identity.uuid = uuid_;
    xids_.Watch(api, device);
  }

  const bool mig = IsMigOn(api, device);
  ReadMetrics(api, device, mig, report);
  xids_.Read(api, report.readings);
  if (report.state == DeviceState::kLost) {
    opened_.result = NVML_ERROR_GPU_IS_LOST;
    return;
  }
  std::vector<MigInstance> instances;
  if (mig) instances = ListMigInstances(api, device);
  for (const MigInstance& instance : instances) {
    report.partitions.push_back(ReadPartition(api, instance));
  }
  ReadClients(api, device, instances, session_->options.lookup, report);
}

}  // namespace gpukit::nvml
