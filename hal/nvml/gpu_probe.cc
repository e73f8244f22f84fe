#include "hal/nvml/gpu_probe.h"

#include <algorithm>
#include <utility>

#include "hal/metric.h"
#include "hal/nvml/clients.h"
#include "hal/nvml/metrics.h"
#include "hal/pci.h"
#include "hal/vendor_library/head_start.h"
#include "hal/vendor_library/readings.h"
#include "platform/clock.h"

namespace gpukit::nvml {
namespace {

void AddPciInfo(const Api& api, Opened& opened) {
  nvmlPciInfo_t pci = {};
  if (opened.result != NVML_SUCCESS) return;
  if (api.nvmlDeviceGetPciInfo_v3(opened.device, &pci) != NVML_SUCCESS) return;
  if (opened.address.empty()) opened.address = ParsePciAddress(BufferText(pci.busId)).value_or("");
  opened.pci_id = PciId(pci.pciDeviceId & 0xffff, pci.pciDeviceId >> 16);
}

Opened Open(Session& session, const std::string& address, const auto& get_handle) {
  const Session::Use use(session);
  Opened opened = {.result = use.result, .address = address, .start = use.start};
  if (use.result == NVML_SUCCESS) {
    const Activity::Starting starting(*session.api.activity);
    opened.result = get_handle(&opened.device);
  }
  AddPciInfo(session.api, opened);
  return opened;
}

// A GPU that cannot be split is asked only now and then, as is all that is `known`.
void Refresh(const Api& api, nvmlDevice_t device, Known& known) {
  constexpr int64_t kLifetimeNs = 60'000'000'000;
  const int64_t now = MonotonicNanos();
  if (now - known.since_ns > kLifetimeNs || known.since_ns == 0) known = {.since_ns = now};
  const Known::Call call = {&api.nvmlDeviceGetMigMode, 0};
  if (known.unsupported_calls.contains(call)) return;
  uint32_t current = 0;
  uint32_t pending = 0;
  const nvmlReturn_t result = api.nvmlDeviceGetMigMode(device, &current, &pending);
  const bool mig = result == NVML_SUCCESS && current == NVML_DEVICE_MIG_ENABLE;
  if (mig != known.mig) known = {.since_ns = now, .mig = mig};
  if (IsUnsupported(result)) known.unsupported_calls.insert(call);
}

// Instances come and go and their handles are reused, so none is kept.
std::vector<MigInstance> ListMigInstances(const Api& api, nvmlDevice_t device) {
  uint32_t slots = 0;
  if (api.nvmlDeviceGetMaxMigDeviceCount(device, &slots) != NVML_SUCCESS) return {};
  std::vector<MigInstance> instances;
  for (uint32_t slot = 0; slot < std::min(slots, kMostHandles); ++slot) {
    nvmlDevice_t instance = nullptr;
    if (api.nvmlDeviceGetMigDeviceHandleByIndex(device, slot, &instance) != NVML_SUCCESS) continue;
    uint32_t id = 0;
    const bool known = api.nvmlDeviceGetGpuInstanceId(instance, &id) == NVML_SUCCESS;
    const bool first = !known || std::ranges::count(instances, id, &MigInstance::gpu_instance) == 0;
    instances.push_back(
        {std::to_string(slot), instance, known ? std::optional(id) : std::nullopt, first});
  }
  return instances;
}

bool CallsForReset(const Reading& reading) {
  constexpr double kDrainOnly = 3;
  const double* const number = std::get_if<double>(&reading.value);
  return number != nullptr && *number > 0 &&
         (reading.metric == Metric::kEccUncorrected || reading.metric == Metric::kRepairPending ||
          (reading.metric == Metric::kRecoveryAction && *number != kDrainOnly));
}

Partition ReadPartition(const Api& api, const MigInstance& instance) {
  Partition partition = {.id = instance.id,
                         .name = NameOf(api, instance.device),
                         .uuid = UuidOf(api, instance.device),
                         .gpu_instance = instance.gpu_instance};
  // The name is the GPU's, then "MIG" and the profile.
  if (const size_t mig = partition.name.rfind("MIG "); mig != std::string::npos) {
    partition.name.erase(0, mig);
  }
  nvmlMemory_v2_t memory = {};
  if (instance.first_of_its_gpu_instance &&
      ReadMemory(api, instance.device, memory) == NVML_SUCCESS && memory.total != 0 &&
      memory.total != NVML_VALUE_NOT_AVAILABLE) {
    partition.memory_total_bytes = memory.total;
    if (memory.used <= memory.total) partition.memory_used_bytes = memory.used;
  }
  return partition;
}

}  // namespace

std::string Opened::Reason() const {
  if (result == NVML_ERROR_UNKNOWN) return "the GPU no longer answers (NVML's error 999)";
  return result == NVML_ERROR_NOT_FOUND
             ? "NVML does not list this GPU; a container may not have been given it"
             : Explain(result);
}

Opened OpenByAddress(Session& session, const std::string& address) {
  return Open(session, address, [&](nvmlDevice_t* device) {
    return session.api.nvmlDeviceGetHandleByPciBusId_v2(address.c_str(), device);
  });
}

Opened OpenByIndex(Session& session, uint32_t index) {
  return Open(session, "", [&](nvmlDevice_t* device) {
    return session.api.nvmlDeviceGetHandleByIndex_v2(index, device);
  });
}

GpuProbe::GpuProbe(std::shared_ptr<Session> session, const std::string& address)
    : session_(std::move(session)),
      retry_(session_->options.retry_period),
      opened_{.address = address},
      address_(address) {}

GpuProbe::GpuProbe(std::shared_ptr<Session> session, uint32_t index,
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

std::vector<DeviceReport> GpuProbe::Identify(bool uuids) {
  return uuids || opened_.address.empty() ? Visit(false) : Describe();
}

std::vector<DeviceReport> GpuProbe::Read() { return Visit(true); }

std::vector<DeviceReport> GpuProbe::Visit(bool reads) {
  if (opening_.valid()) Adopt(std::exchange(opening_, {}).get());
  if (redundant()) return {};
  const CardWatch& cards = session_->options.cards;
  if (!opened_.address.empty() && cards.is_suspended(opened_.address)) {
    pause_.NoteAsleep();
    DeviceReport report = Blank(opened_);
    report.state = DeviceState::kSuspended;
    return {std::move(report)};
  }
  if (std::optional<DeviceReport> last = pause_.StandIn(IdlePause::Clock::now()))
    return {*std::move(last)};

  const Session::Use use(*session_);
  // The back end says why, once it finds the same.
  if (use.result != NVML_SUCCESS) return Describe();
  driver_version_ = use.driver_version;
  if (opened_.start != use.start || (opened_.result != NVML_SUCCESS && retry_.Due()))
    Reopen(use.start);
  if (redundant()) return {};
  if (opened_.result == NVML_SUCCESS) Introduce();
  DeviceReport report = Blank(opened_);
  if (opened_.result == NVML_SUCCESS && reads) ReadOpenGpu(report);
  if (opened_.result != NVML_SUCCESS) NoteFailure(report);
  if (needs_recovery_) session_->NoteSickGpu();
  if (session_->wishes.lasting) {
    pause_.Note(report, IdlePause::Clock::now(),
                [&]() -> std::optional<IdlePause::Clock::duration> {
                  if (!cards.dozes(opened_.address)) return std::nullopt;
                  return std::chrono::seconds(25);
                });
  }
  return {std::move(report)};
}

void GpuProbe::NoteFailure(DeviceReport& report) {
  report.reason = opened_.Reason();
  if (MeansDriverGone(opened_.result)) session_->NoteStale();
  if (MeansDeadGpu(opened_.result)) {
    needs_recovery_ = true;
    report.state = DeviceState::kLost;
    if (const auto last = xids_.tally().last())
      report.reason += " (last Xid " + std::to_string(*last) + ")";
  }
  report.clients_reason = report.reason;
}

std::string GpuProbe::address() const {
  const MutexLock lock(mutex_);
  return address_;
}

bool GpuProbe::redundant() const {
  const MutexLock lock(mutex_);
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
  if (!driver_version_.empty()) properties["driver_version"] = driver_version_;
  return report;
}

void GpuProbe::Adopt(Opened opened) {
  // A lost GPU stays so until it opens again, whichever error NVML has for it meanwhile.
  if (opened.result != NVML_SUCCESS && MeansDeadGpu(opened_.result)) {
    opened = {opened_.result, nullptr, opened_.address, opened_.pci_id, opened.start};
  }
  if (opened.address.empty()) opened.address = opened_.address;
  opened_ = std::move(opened);
  known_ = {};
  if (opened_.result != NVML_SUCCESS) retry_.Postpone();
  const MutexLock lock(mutex_);
  redundant_ = IsCovered(opened_);
  if (!redundant_) address_ = opened_.address;
}

void GpuProbe::Reopen(uint64_t start) {
  const bool by_address =
      !opened_.address.empty() && session_->api.nvmlDeviceGetHandleByPciBusId_v2.exists();
  const bool had_failed = opened_.start == start;
  Adopt(by_address ? OpenByAddress(*session_, opened_.address) : OpenByIndex(*session_, index_));
  const bool new_start = std::exchange(start_, start) != start;
  xids_.Renew(*session_, new_start);
  if (new_start) gpm_ = Gpm(/*primes=*/start > 1);
  // NVML may hand out the handle of a GPU that is still lost.
  if (had_failed) retry_.Postpone();
}

// Until it has worked.
void GpuProbe::Introduce() {
  start_ = opened_.start;
  if (name_.empty()) name_ = NameOf(session_->api, opened_.device);
  if (uuid_.empty()) uuid_ = UuidOf(session_->api, opened_.device);
}

void GpuProbe::ReadOpenGpu(DeviceReport& report) {
  using enum Metric;
  const Api& api = session_->api;
  const Wishes& wishes = session_->wishes;
  nvmlDevice_t device = opened_.device;
  Refresh(api, device, known_);
  std::vector<MigInstance> instances;
  if (known_.mig) instances = ListMigInstances(api, device);
  const bool has_pcie_traffic = wishes.Any({kSmActivity, kSmOccupancy, kTensorActivity,
                                            kMemoryBandwidth, kPcieReceive, kPcieTransmit}) &&
                                gpm_.Read(*session_, device, instances, report.readings);
  opened_.result = ReadMetrics(api, device, wishes, !has_pcie_traffic, known_, report);

  const bool sick =
      opened_.result != NVML_SUCCESS || std::ranges::any_of(report.readings, CallsForReset);
  if (std::exchange(needs_recovery_, sick) && !sick) xids_.tally().Recover();
  if (wishes.Any({kXidErrors, kLastXid, kRecentXids}))
    xids_.Read(*session_, device, report.readings);
  if (opened_.result != NVML_SUCCESS) return;

  for (const MigInstance& instance : instances) {
    report.partitions.push_back(ReadPartition(api, instance));
  }
  if (wishes.processes || report.identity.unified_memory)
    ReadClients(api, device, instances, session_->options.lookup, report);
}

}  // namespace gpukit::nvml
