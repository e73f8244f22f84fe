#include "hal/linux/card_probe.h"

#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "hal/linux/amdgpu.h"
#include "hal/linux/attribute.h"
#include "hal/linux/drm_query.h"
#include "hal/linux/intel_sysfs.h"
#include "hal/pci.h"

namespace gpukit {
namespace {

std::string Vendor(const Card& card) {
  if (card.vendor_id != 0) return VendorName(card.vendor_id);
  constexpr std::pair<std::string_view, std::string_view> kByDriver[] = {
      {"amdgpu", "amd"},     {"radeon", "amd"},       {"i915", "intel"},
      {"xe", "intel"},       {"asahi", "apple"},      {"panfrost", "arm"},
      {"panthor", "arm"},    {"lima", "arm"},         {"v3d", "broadcom"},
      {"msm", "qualcomm"},   {"msm_dpu", "qualcomm"}, {"adreno", "qualcomm"},
      {"nouveau", "nvidia"}, {"etnaviv", "vivante"},  {"powervr", "imagination"},
  };
  for (const auto& [driver, vendor] : kByDriver) {
    if (driver == card.driver) return std::string(vendor);
  }
  return "unknown";
}

void ReadIdentityDetails(const Directory& device, Identity& identity) {
  // ROCm spells it this way.
  if (const SysfsFile id(device, "unique_id"); id.text().size() == 16) {
    identity.uuid = "GPU-" + std::string(id.text());
  }
  if (const SysfsFile vbios(device, "vbios_version"); !vbios.text().empty()) {
    identity.properties["vbios_version"] = vbios.text().substr(0, 64);
  }
}

// Arc and recent Radeon cards hold a PCIe switch. The link to the slot is at its upper port, two
// levels up; the GPU's own is internal, and on Arc always reads 2.5 GT/s x1.
std::optional<std::string> LinkFolder(const Directory& device, const Card& card) {
  const bool intel = card.vendor_id == kIntelVendorId;
  const bool behind_switch = (intel || card.vendor_id == kAmdVendorId) &&
                             SysfsFile(device, "../vendor").Hex() == card.vendor_id &&
                             SysfsFile(device, "../../vendor").Hex() == card.vendor_id;
  if (intel && !behind_switch) return std::nullopt;
  return behind_switch ? "../../" : "";
}

void ReadLink(KeptFiles& device, const std::string& port, DeviceReport& report) {
  const ReadingSink sink(Source::kSysfs, report);
  const SysfsFile speed(device, port + "current_link_speed");
  if (double gts = 0; absl::SimpleAtod(speed.text().substr(0, speed.text().find(' ')), &gts)) {
    sink.Add(Metric::kPcieSpeed, gts);
  }
  sink.Add(Metric::kPcieWidth, SysfsFile(device, port + "current_link_width"));
}

}  // namespace

CardProbe::CardProbe(std::string root, const Directory::Observer* observer, Card card,
                     std::string name)
    : root_(std::move(root)),
      observer_(observer),
      card_(std::move(card)),
      identity_{
          .id = card_.id, .vendor = Vendor(card_), .name = std::move(name), .driver = card_.driver},
      files_(root_, observer_, card_.device_path) {
  if (card_.vendor_id != 0)
    identity_.properties["pci_id"] = PciId(card_.vendor_id, card_.device_id);
}

std::vector<DeviceReport> CardProbe::Describe() const {
  return {{.source = Source::kSysfs, .identity = identity_}};
}

void CardProbe::ReadIntel(const Directory& root, const Directory& device, DeviceReport& report) {
  const bool clock_runs = ReadIntelSysfs(root, card_, report);
  pmu_.Read(root, card_, clock_runs, report);

  // Only discrete cards have hwmon, and in a VM one may sit at the integrated GPU's address.
  identity_.unified_memory |= card_.id == "0000:00:02.0" && !device.Has("hwmon");
  RawValue total = Missing{"an integrated GPU has no dedicated memory"};
  RawValue used = total;
  if (!identity_.unified_memory) {
    const absl::StatusOr<DedicatedMemory> memory = QueryMemory(root, card_);
    if (!memory.ok()) {
      used = total = Missing{std::string(memory.status().message())};
    } else if (memory->total_bytes == 0) {
      identity_.unified_memory = true;
    } else {
      total = static_cast<double>(memory->total_bytes);
      used = Missing{"the used memory needs CAP_PERFMON"};
      if (memory->used_bytes) used = static_cast<double>(*memory->used_bytes);
    }
  }
  const ReadingSink sink(Source::kDrmQuery, report);
  sink.Add(Metric::kMemoryTotal, std::move(total));
  sink.Add(Metric::kMemoryUsed, std::move(used));
}

std::vector<DeviceReport> CardProbe::Read() {
  std::vector<DeviceReport> reports(1);
  DeviceReport& report = reports.front();
  report.readings.reserve(48);
  files_.BeginSample();
  const Directory& device = files_.folder();

  if (device.error() != 0) {
    report.state = DeviceState::kLost;
  } else if (IsSuspended(SysfsFile(files_, kRuntimeStatus).text())) {
    report.state = DeviceState::kSuspended;
  } else if (card_.driver.empty() && card_.drm_path.empty()) {
    report.reason = "no driver is bound";
  } else if (card_.driver.find("vfio") != std::string::npos || card_.driver == "pci-stub") {
    report.reason = "bound to " + card_.driver + ", for a virtual machine";
  } else if (card_.driver == "i915" || card_.driver == "xe") {
    ReadIntel(Directory(root_, observer_), device, report);
  } else if (card_.driver == "amdgpu" || card_.vendor_id == kAmdVendorId) {
    ReadAmdgpu(files_, report);
  }

  if (report.state == DeviceState::kActive && report.reason.empty()) {
    if (!std::exchange(described_, true)) {
      ReadIdentityDetails(device, identity_);
      link_folder_ = LinkFolder(device, card_);
    }
    hwmon_.Read(files_, report);
    if (link_folder_) ReadLink(files_, *link_folder_, report);
  }
  report.identity = identity_;
  return reports;
}

}  // namespace gpukit
