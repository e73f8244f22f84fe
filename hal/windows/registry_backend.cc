#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hal/windows/adapters.h"
#include "hal/windows/backends.h"
#include "hal/windows/fixed_probe.h"

namespace gpukit::windows {
namespace {

constexpr char kName[] = "registry";

// Leaves out the PNP id, which can hold the card's serial number.
Finding Examine(const Adapter& adapter) {
  constexpr uint32_t kDisabled = 22;  // CM_PROB_DISABLED
  const Identity& identity = adapter.identity;
  const std::string gpu =
      absl::StrCat(identity.id, identity.name.empty() ? "" : " (" + identity.name + ")");
  if (adapter.problem_code != 0) {
    return {kName, Finding::State::kProblem,
            absl::StrCat(gpu, " has problem code ", adapter.problem_code),
            adapter.problem_code == kDisabled
                ? "enable it in Device Manager (devmgmt.msc)"
                : "read its status in Device Manager (devmgmt.msc), and reinstall its driver"};
  }
  if (identity.driver == "BasicDisplay") {
    return {kName, Finding::State::kProblem, gpu + " runs on Microsoft's basic display driver",
            "install the vendor's driver"};
  }
  return {kName, Finding::State::kFound,
          gpu + (adapter.ordinal ? " has no PCI location, so it is matched by order"
                                 : " is matched by its PCI location")};
}

class RegistryBackend : public Backend {
 public:
  explicit RegistryBackend(std::shared_ptr<System> system) : system_(std::move(system)) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    absl::StatusOr<std::vector<Adapter>> adapters = PresentAdapters(*system_);
    if (!adapters.ok()) return adapters.status();
    if (probe_ == nullptr || *adapters != adapters_) {
      adapters_ = *std::move(adapters);
      std::vector<DeviceReport> reports;
      for (const Adapter& adapter : adapters_) {
        reports.push_back(ListingReport(adapter, Source::kRegistry));
      }
      probe_ = std::make_shared<FixedProbe>(std::move(reports));
    }
    return std::vector{probe_};
  }

  std::vector<Finding> Diagnose() override {
    const absl::StatusOr<std::vector<Adapter>> adapters = PresentAdapters(*system_);
    if (!adapters.ok()) {
      return {{kName, Finding::State::kProblem, std::string(adapters.status().message()),
               "check that the Plug and Play service runs: sc query PlugPlay"}};
    }
    if (adapters->empty()) {
      return {{kName, Finding::State::kNotNeeded, "no display adapter on the PCI bus"}};
    }
    std::vector<Finding> findings;
    for (const Adapter& adapter : *adapters) findings.push_back(Examine(adapter));
    return findings;
  }

 private:
  const std::shared_ptr<System> system_;
  std::vector<Adapter> adapters_;
  std::shared_ptr<Probe> probe_;
};

}  // namespace

std::shared_ptr<Backend> MakeRegistryBackend(std::shared_ptr<System> system) {
  return std::make_shared<RegistryBackend>(std::move(system));
}

std::vector<std::string> AdapterIds(System& system, uint16_t vendor) {
  std::vector<std::string> ids;
  for (const Adapter& adapter : PresentAdapters(system).value_or(std::vector<Adapter>())) {
    if (adapter.model.vendor == vendor) ids.push_back(adapter.identity.id);
  }
  return ids;
}

}  // namespace gpukit::windows
