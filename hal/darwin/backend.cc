#include "hal/darwin/backend.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hal/darwin/accelerator.h"
#include "hal/darwin/io_report.h"
#include "hal/darwin/registry.h"
#include "hal/darwin/smc.h"
#include "hal/report.h"

namespace gpukit {
namespace darwin {
namespace {

constexpr char kName[] = "iokit";

std::optional<uint64_t> MachineMemoryBytes(const Api& api) {
  uint64_t bytes = 0;
  size_t size = sizeof bytes;
  if (api.sysctlbyname("hw.memsize", &bytes, &size, nullptr, 0) != 0) return std::nullopt;
  return bytes;
}

class AcceleratorProbe : public Probe {
 public:
  AcceleratorProbe(const std::shared_ptr<const Api>& api, Entry entry, Accelerator accelerator)
      : entry_(std::move(entry)),
        accelerator_(std::move(accelerator)),
        io_report_(api),
        smc_(api) {}

  const Identity& identity() const { return accelerator_.identity; }

  std::vector<DeviceReport> Describe() const override {
    return {{.source = Source::kIoKit,
             .identity = identity(),
             .clients_reason = "only Apple Silicon's driver names its processes"}};
  }

  std::vector<DeviceReport> Read() override {
    std::vector<DeviceReport> reports = Describe();
    DeviceReport& report = reports.front();
    if (const absl::StatusOr<Properties> own = entry_.CopyProperties(); own.ok()) {
      ReadAccelerator(accelerator_, *own, report);
      if (identity().vendor == "apple") {
        io_report_.Read(report);
        smc_.Read(report);
        ReadClients(entry_, report);
      }
    } else {
      report.state = DeviceState::kLost;
      report.reason = own.status().message();
    }
    return reports;
  }

 private:
  const Entry entry_;
  const Accelerator accelerator_;
  IoReport io_report_;
  Smc smc_;
};

Finding Examine(const DeviceReport& report) {
  const Identity& identity = report.identity;
  const std::string gpu = absl::StrCat(identity.id, " (", identity.driver, ")");
  if (report.state == DeviceState::kSuspended) {
    return {kName, Finding::State::kFound, gpu + " is switched off until a program needs it"};
  }
  if (!report.reason.empty()) {
    return {kName, Finding::State::kProblem, absl::StrCat(gpu, ": ", report.reason),
            "see what the driver publishes: ioreg -r -c IOAccelerator -d 1 -w 0"};
  }
  if (std::ranges::count(report.readings, Metric::kUtilization, &Reading::metric) == 0) {
    return {kName, Finding::State::kProblem, gpu + " publishes no utilization",
            "only a newer driver can add it, and drivers come with macOS"};
  }
  return {kName, Finding::State::kFound, gpu + " publishes its statistics"};
}

class IoKitBackend : public Backend {
 public:
  explicit IoKitBackend(Libraries libraries) : libraries_(std::move(libraries)) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    if (!api_) api_ = Load();
    if (!api_->ok()) return api_->status();
    absl::StatusOr<std::vector<Entry>> entries = Entry::Matching(**api_, "IOAccelerator");
    if (!entries.ok()) return entries.status();

    std::map<uint64_t, Entry> present;
    for (Entry& entry : *entries) {
      if (const std::optional<uint64_t> id = entry.Id()) present.emplace(*id, std::move(entry));
    }
    std::erase_if(probes_, [&](const auto& known) { return !present.contains(known.first); });

    std::vector<std::shared_ptr<Probe>> probes;
    absl::Status failure;
    for (auto& [id, entry] : present) {
      if (!probes_.contains(id)) failure.Update(Adopt(id, std::move(entry)));
      if (probes_.contains(id)) probes.push_back(probes_[id]);
    }
    if (probes.empty() && !failure.ok()) return failure;
    return probes;
  }

  std::vector<Finding> Diagnose() override {
    const auto probes = Discover();
    if (!probes.ok()) {
      return {{kName, Finding::State::kProblem, std::string(probes.status().message()),
               "run gpukit outside any sandbox that denies IOKit; `ioreg -r -c IOAccelerator` "
               "needs the same access"}};
    }
    if (probes->empty()) {
      return {{kName, Finding::State::kNotNeeded,
               "no IOAccelerator: a virtual machine, Safe Mode, or a GPU without a driver"}};
    }
    std::vector<Finding> findings;
    for (const std::shared_ptr<Probe>& probe : *probes) {
      findings.push_back(Examine(probe->Read().front()));
    }
    return findings;
  }

 private:
  absl::StatusOr<std::shared_ptr<const Api>> Load() const {
    const absl::StatusOr<Api> api = LoadApi(libraries_);
    if (!api.ok()) return api.status();
    return std::make_shared<const Api>(*api);
  }

  // After a failure the next discovery tries again, so that no half-read identity sticks.
  absl::Status Adopt(uint64_t id, Entry entry) {
    const absl::StatusOr<Properties> own = entry.CopyProperties();
    if (!own.ok()) return own.status();
    const std::optional<Entry> above = entry.Parent();
    const absl::StatusOr<Properties> parent = above ? above->CopyProperties() : Properties();
    if (!parent.ok()) return parent.status();

    Accelerator accelerator =
        DescribeAccelerator(entry.ClassName(), *own, *parent, MachineMemoryBytes(***api_));
    if (accelerator.identity.id.empty()) accelerator.identity.id = UnusedId();
    probes_[id] =
        std::make_shared<AcceleratorProbe>(**api_, std::move(entry), std::move(accelerator));
    return absl::OkStatus();
  }

  // The registry's own ids change with every boot.
  std::string UnusedId() const {
    for (int number = 0;; ++number) {
      std::string id = absl::StrCat("accelerator", number);
      const auto has_id = [&](const auto& known) { return known.second->identity().id == id; };
      if (std::ranges::none_of(probes_, has_id)) return id;
    }
  }

  const Libraries libraries_;
  std::optional<absl::StatusOr<std::shared_ptr<const Api>>> api_;
  std::map<uint64_t, std::shared_ptr<AcceleratorProbe>> probes_;  // By registry id.
};

}  // namespace
}  // namespace darwin

std::shared_ptr<Backend> MakeIoKitBackend(darwin::Libraries libraries) {
  return std::make_shared<darwin::IoKitBackend>(std::move(libraries));
}

}  // namespace gpukit
