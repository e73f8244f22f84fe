#include "hal/linux/card_probe.h"

#include <algorithm>
#include <cerrno>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "hal/linux/amdgpu.h"
#include "hal/linux/attribute.h"
#include "hal/linux/drm_query.h"
#include "hal/linux/intel_sysfs.h"
#include "hal/linux/soc.h"
#include "hal/pci.h"

namespace gpukit {
namespace {

std::string Vendor(const Card& card) {
  if (card.vendor_id != 0) return VendorName(card.vendor_id);
  constexpr std::pair<std::string_view, std::string_view> kByDriver[] = {
      {"amdgpu", "amd"},       {"radeon", "amd"},       {"i915", "intel"},
      {"xe", "intel"},         {"asahi", "apple"},      {"panfrost", "arm"},
      {"panthor", "arm"},      {"lima", "arm"},         {"v3d", "broadcom"},
      {"msm", "qualcomm"},     {"msm_dpu", "qualcomm"}, {"adreno", "qualcomm"},
      {"nouveau", "nvidia"},   {"etnaviv", "vivante"},  {"powervr", "imagination"},
      {"gk20a", "nvidia"},     {"nvgpu", "nvidia"},     {"mali", "arm"},
      {"vc4-drm", "broadcom"},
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
  const auto is_the_cards = [&](const std::string& port) {
    // The switches of Vega 10, the MI200 and the MI300 have the vendor id of AMD's processors.
    constexpr uint32_t kOwnSwitches[] = {0x1470, 0x1471, 0x14c7, 0x14c8, 0x1500, 0x1501};
    const std::optional<uint32_t> vendor = SysfsFile(device, port + "vendor").Hex();
    return vendor == card.vendor_id ||
           (!intel && vendor == 0x1022 &&
            std::ranges::count(kOwnSwitches, SysfsFile(device, port + "device").Hex()) > 0);
  };
  const bool behind_switch =
      (intel || card.vendor_id == kAmdVendorId) && is_the_cards("../") && is_the_cards("../../");
  if (intel && !behind_switch) return std::nullopt;
  return behind_switch ? "../../" : "";
}

// Unknown unless both ends say. All ones, or 0, is a port that is not real.
std::optional<uint64_t> MostLanes(const Directory& device, const std::string& port) {
  const uint64_t own = SysfsFile(device, port + "max_link_width").Count().value_or(0);
  const uint64_t slot = SysfsFile(device, port + "../max_link_width").Count().value_or(0);
  return own == 0 || slot == 0 || own > 32 || slot > 32 ? std::nullopt
                                                        : std::optional(std::min(own, slot));
}

// The kernel keeps the folder of such a card, whose registers are all ones.
void CheckIfOffTheBus(const Directory& device, DeviceReport& report) {
  if (!device.Read("config", 8).text.starts_with("\xff\xff\xff\xff\xff\xff")) return;
  report.state = DeviceState::kLost;
  report.reason = "the GPU has fallen off the bus";
}

void ReadLink(KeptFiles& device, const std::string& port, DeviceReport& report) {
  const ReadingSink sink(Source::kSysfs, report);
  const SysfsFile speed(device, port + "current_link_speed");
  if (double gts = 0; absl::SimpleAtod(speed.text().substr(0, speed.text().find(' ')), &gts)) {
    sink.Add(Metric::kPcieSpeed, gts);
  }
  const SysfsFile width(device, port + "current_link_width");
  sink.Add(Metric::kPcieWidth, width);
  constexpr uint64_t kAllOnes = 63;
  if (width.Count() == kAllOnes) CheckIfOffTheBus(device.folder(), report);
}

}  // namespace

CardProbe::CardProbe(std::string root, const Directory::Observer* observer, Card card,
                     std::string name)
    : root_(std::move(root)),
      observer_(observer),
      card_(std::move(card)),
      identity_{
          .id = card_.id, .vendor = Vendor(card_), .name = std::move(name), .driver = card_.driver},
      files_(root_, observer_, card_.device_path),
      amdgpu_(card_.device_id) {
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
  const uint64_t shortages = DescriptorShortages();
  const IdlePause::Clock::time_point now = IdlePause::Clock::now();
  files_.BeginSample();
  const Directory& device = files_.folder();

  if (device.error() != 0) {
    report.state = DeviceState::kLost;
  } else if (IsSuspended(SysfsFile(files_, kRuntimeStatus).text())) {
    report.state = DeviceState::kSuspended;
    pause_.NoteAsleep();
  } else if (std::optional<DeviceReport> last = pause_.StandIn(now)) {
    report = *std::move(last);
  } else {
    report = ReadAfresh();
    pause_.Note(report, now, [&]() -> std::optional<IdlePause::Clock::duration> {
      const std::optional<uint64_t> delay_ms =
          SysfsFile(device, "power/autosuspend_delay_ms").Count();
      if (!delay_ms || *delay_ms > 60'000 || !Dozes(Directory(root_, observer_), card_))
        return std::nullopt;
      return std::chrono::milliseconds(*delay_ms + 2'000);
    });
  }
  // A file that could not be opened says nothing about the card.
  if (DescriptorShortages() != shortages) report = {.reason = ErrorText(EMFILE)};
  report.source = Source::kSysfs;
  report.identity = identity_;
  return reports;
}

DeviceReport CardProbe::ReadAfresh() {
  DeviceReport report;
  report.readings.reserve(48);
  const Directory& device = files_.folder();
  if (card_.driver.empty() && card_.drm_path.empty()) {
    report.reason = "no driver is bound";
    CheckIfOffTheBus(device, report);
  } else if (card_.driver.find("vfio") != std::string::npos || card_.driver == "pci-stub") {
    report.reason = "bound to " + card_.driver + ", for a virtual machine";
  } else if (card_.driver == "i915" || card_.driver == "xe") {
    ReadIntel(Directory(root_, observer_), device, report);
  } else if (card_.driver == "amdgpu" || card_.vendor_id == kAmdVendorId) {
    amdgpu_.Read(files_, report, identity_);
  } else if (card_.vendor_id == 0) {
    identity_.unified_memory = true;
    ReadSocGpu(Directory(root_, observer_), card_, report);
  }

  if (report.state == DeviceState::kActive && report.reason.empty()) {
    if (!std::exchange(described_, true)) {
      ReadIdentityDetails(device, identity_);
      link_folder_ = LinkFolder(device, card_);
      if (link_folder_) most_lanes_ = MostLanes(device, *link_folder_);
    }
    hwmon_.Read(files_, report);
    if (link_folder_) ReadLink(files_, *link_folder_, report);
    if (most_lanes_)
      ReadingSink(Source::kSysfs, report)
          .Add(Metric::kPcieWidthMax, static_cast<double>(*most_lanes_));
  }
  return report;
}

}  // namespace gpukit
