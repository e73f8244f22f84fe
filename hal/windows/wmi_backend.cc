#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "hal/windows/adapters.h"
#include "hal/windows/backends.h"
#include "hal/windows/cached_probe.h"
#include "hal/windows/fixed_probe.h"

namespace gpukit::windows {
namespace {

constexpr char kName[] = "wmi";
constexpr const char* kProperties[] = {"Name", "PNPDeviceID", "DriverVersion", "VideoProcessor",
                                       "AdapterRAM"};

template <typename T>
std::optional<T> Get(const WmiRow& row, const char* property) {
  const auto found = row.find(property);
  if (found == row.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
  return std::get<T>(found->second);
}

std::string Text(const WmiRow& row, const char* property) {
  return Get<std::string>(row, property).value_or("");
}

void AddRow(const WmiRow& row, const Adapter& adapter, DeviceReport& report) {
  Identity& identity = report.identity;
  if (identity.name.empty()) identity.name = Text(row, "Name");
  for (const auto& [key, property] :
       {std::pair("driver_version", "DriverVersion"), std::pair("processor", "VideoProcessor")}) {
    if (std::string text = Text(row, property); !text.empty()) {
      identity.properties[key] = std::move(text);
    }
  }
  const std::optional<int32_t> ram = Get<int32_t>(row, "AdapterRAM");
  if (!ram) return;
  const auto bytes = static_cast<uint32_t>(*ram);
  identity.properties["adapter_ram_bytes"] = std::to_string(bytes);
  if (adapter.identity.unified_memory) return;
  RawValue total = static_cast<double>(bytes);
  if (IsSaturated(bytes)) total = Missing{"the size is too large for WMI, and not in the registry"};
  report.readings.push_back({Metric::kMemoryTotal, Source::kWmi, std::move(total)});
}

std::vector<DeviceReport> Reports(System& system, const std::vector<WmiRow>& rows,
                                  const std::vector<Adapter>& present) {
  std::vector<DeviceReport> reports;
  std::map<std::string, const WmiRow*> unlisted;
  for (const WmiRow& row : rows) {
    const std::string pnp_id = absl::AsciiStrToUpper(Text(row, "PNPDeviceID"));
    const std::optional<PciModel> model = ParsePnpId(pnp_id);
    if (!model) continue;
    const auto same_id = std::ranges::find(present, pnp_id, &Adapter::pnp_id);
    // Wine's WMI makes up the instance part of the id.
    const Adapter* adapter = same_id != present.end() ? &*same_id : OnlyOfModel(present, *model);
    if (adapter == nullptr) {
      unlisted[pnp_id] = &row;
    } else {
      AddRow(row, *adapter,
             reports.emplace_back(SupplementReport(adapter->identity.id, Source::kWmi)));
    }
  }

  // Where the device list fails, WMI lists the adapters.
  std::vector<DisplayDevice> devices;
  for (const auto& [pnp_id, row] : unlisted) devices.push_back({pnp_id});
  for (const Adapter& adapter : DescribeAdapters(system, std::move(devices))) {
    AddRow(*unlisted[adapter.pnp_id], adapter,
           reports.emplace_back(ListingReport(adapter, Source::kWmi)));
  }
  return reports;
}

class WmiBackend : public Backend {
 public:
  WmiBackend(std::shared_ptr<System> system, std::chrono::milliseconds retry_after)
      : system_(std::move(system)),
        probe_([this](const auto& present) { return Query(present); }, retry_after) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    return probe_.Get(*system_);
  }

  std::vector<Finding> Diagnose() override {
    const auto probes = Discover();
    if (!probes.ok()) {
      return {{kName, Finding::State::kProblem, std::string(probes.status().message()),
               "as an administrator: net start winmgmt, then winmgmt /verifyrepository"}};
    }
    const size_t count = probes->front()->Describe().size();
    return {{kName, count > 0 ? Finding::State::kFound : Finding::State::kNotNeeded,
             absl::StrCat("Win32_VideoController lists ", count, count == 1 ? " GPU" : " GPUs")}};
  }

 private:
  absl::StatusOr<std::shared_ptr<Probe>> Query(const std::vector<Adapter>& present) {
    const auto rows = system_->QueryWmi("Win32_VideoController", kProperties);
    if (!rows.ok()) return rows.status();
    return std::make_shared<FixedProbe>(Reports(*system_, *rows, present));
  }

  const std::shared_ptr<System> system_;
  CachedProbe probe_;
};

}  // namespace

std::shared_ptr<Backend> MakeWmiBackend(std::shared_ptr<System> system,
                                        std::chrono::milliseconds retry_after) {
  return std::make_shared<WmiBackend>(std::move(system), retry_after);
}

}  // namespace gpukit::windows
