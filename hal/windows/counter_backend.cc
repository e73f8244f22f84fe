#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hal/windows/adapters.h"
#include "hal/windows/backends.h"
#include "hal/windows/cached_probe.h"
#include "hal/windows/usage.h"

namespace gpukit::windows {
namespace {

constexpr char kName[] = "perf_counters";
constexpr char kRebuildCounters[] = "as an administrator: lodctr /R";

// These have LUIDs and counters too, and an indirect display may give its host GPU's address.
bool IsHardware(const KernelAdapter& kernel) {
  constexpr uint32_t kSoftwareDevice = 1 << 2;
  constexpr uint32_t kIndirectDisplayDevice = 1 << 6;
  return (kernel.type_flags & (kSoftwareDevice | kIndirectDisplayDevice)) == 0;
}

// The GPU that a LUID stands for. An address that no adapter has may still be one that a vendor's
// library reports.
std::optional<Identity> Identify(const KernelAdapter& kernel,
                                 const std::vector<Adapter>& adapters) {
  if (!IsHardware(kernel)) return std::nullopt;
  const auto address = LocationAddress(kernel.bus, kernel.device, kernel.function);
  const PciModel model = {static_cast<uint16_t>(kernel.vendor_id),
                          static_cast<uint16_t>(kernel.device_id)};
  std::vector<Adapter> candidates;
  for (const Adapter& adapter : adapters) {
    const std::string& id = adapter.identity.id;
    if (id == address && (kernel.vendor_id == 0 || adapter.model == model)) return adapter.identity;
    // The kernel's address may lack the segment.
    const bool same_slot = address && id.ends_with(address->substr(address->find(':')));
    if (adapter.ordinal || same_slot) candidates.push_back(adapter);
  }
  if (const Adapter* only = OnlyOfModel(candidates, model)) return only->identity;
  return address ? std::optional(Identity{.id = *address}) : std::nullopt;
}

// Windows samples the counters of all adapters in one call.
class CounterProbe : public Probe {
 public:
  CounterProbe(std::shared_ptr<System> system, std::unique_ptr<CounterQuery> query,
               std::vector<Adapter> adapters)
      : system_(std::move(system)),
        query_(std::move(query)),
        lookup_(MakeProcessLookup(system_)),
        adapters_(std::move(adapters)) {}

  std::vector<DeviceReport> Describe() const override { return Excuses({}, ""); }

  std::vector<DeviceReport> Read() override {
    const auto counters = query_->Collect();
    if (!counters.ok()) return Excuses({}, std::string(counters.status().message()));
    std::map<uint64_t, Usage> by_luid = UsageByLuid(*counters);
    std::erase_if(known_, [&](const auto& known) { return !by_luid.contains(known.first); });

    std::vector<DeviceReport> reports;
    std::set<std::string> covered;
    for (auto& [luid, usage] : by_luid) {
      Known* known = Find(luid);
      if (known == nullptr || !known->gpu || !covered.insert(known->gpu->id).second) continue;
      reports.push_back(SupplementReport(known->gpu->id, Source::kPerfCounters));
      known->meter.Report(std::move(usage), known->gpu->unified_memory, lookup_, reports.back());
    }
    for (DeviceReport& excuse : Excuses(covered, "no performance counter belongs to this GPU")) {
      reports.push_back(std::move(excuse));
    }
    return reports;
  }

 private:
  struct Known {
    std::optional<Identity> gpu;
    UsageMeter meter;
  };

  // Opens each adapter only once, since that may wake it.
  Known* Find(uint64_t luid) {
    if (!known_.contains(luid)) {
      const absl::StatusOr<KernelAdapter> kernel = system_->DescribeLuid(luid);
      if (!kernel.ok()) return nullptr;
      known_[luid].gpu = windows::Identify(*kernel, adapters_);
    }
    return &known_[luid];
  }

  std::vector<DeviceReport> Excuses(const std::set<std::string>& covered,
                                    const std::string& reason) const {
    std::vector<DeviceReport> reports;
    for (const Adapter& adapter : adapters_) {
      if (covered.contains(adapter.identity.id) || adapter.problem_code != 0) continue;
      DeviceReport report = SupplementReport(adapter.identity.id, Source::kPerfCounters);
      report.clients_reason = reason;
      for (const Metric metric :
           {Metric::kUtilization, Metric::kMemoryUsed, Metric::kSharedMemoryUsed}) {
        if (!reason.empty()) report.readings.push_back({metric, report.source, Missing{reason}});
      }
      reports.push_back(std::move(report));
    }
    return reports;
  }

  const std::shared_ptr<System> system_;
  const std::unique_ptr<CounterQuery> query_;
  const ProcessLookup lookup_;
  const std::vector<Adapter> adapters_;
  std::map<uint64_t, Known> known_;  // By LUID.
};

class CounterBackend : public Backend {
 public:
  CounterBackend(std::shared_ptr<System> system, std::chrono::milliseconds retry_after)
      : system_(std::move(system)),
        probe_([this](const auto& present) { return Open(present); }, retry_after) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    return probe_.Get(*system_);
  }

  std::vector<Finding> Diagnose() override {
    const auto present = PresentAdapters(*system_).value_or(std::vector<Adapter>());
    // A probe of its own, since the one that samples may be in use.
    const absl::StatusOr<std::shared_ptr<Probe>> probe = Open(present);
    if (!probe.ok()) {
      const auto state = present.empty() ? Finding::State::kNotNeeded : Finding::State::kProblem;
      return {{kName, state, std::string(probe.status().message()),
               absl::StrCat("they need Windows 10 1709 or Server 2019; to rebuild them, ",
                            kRebuildCounters)}};
    }
    std::vector<Finding> findings;
    for (const DeviceReport& report : (*probe)->Read()) {
      const std::string& id = report.identity.id;
      if (report.clients) {
        findings.push_back({kName, Finding::State::kFound, id + " has performance counters"});
      } else {
        findings.push_back({kName, Finding::State::kProblem, id + ": " + report.clients_reason,
                            absl::StrCat("it needs a WDDM 2 driver, not TCC mode; if Task Manager "
                                         "shows no GPU either, ",
                                         kRebuildCounters)});
      }
    }
    if (findings.empty()) findings.push_back({kName, Finding::State::kNotNeeded, "no working GPU"});
    return findings;
  }

 private:
  absl::StatusOr<std::shared_ptr<Probe>> Open(const std::vector<Adapter>& present) {
    absl::StatusOr<std::unique_ptr<CounterQuery>> query = system_->OpenCounters(CounterPaths());
    if (!query.ok()) return query.status();
    return std::make_shared<CounterProbe>(system_, *std::move(query), present);
  }

  const std::shared_ptr<System> system_;
  CachedProbe probe_;
};

}  // namespace

std::shared_ptr<Backend> MakeCounterBackend(std::shared_ptr<System> system,
                                            std::chrono::milliseconds retry_after) {
  return std::make_shared<CounterBackend>(std::move(system), retry_after);
}

ProcessLookup MakeProcessLookup(std::shared_ptr<System> system) {
  return [system = std::move(system)](int64_t pid) {
    return ProcessInfo{.pid = pid, .name = system->ProcessName(static_cast<uint32_t>(pid))};
  };
}

}  // namespace gpukit::windows
