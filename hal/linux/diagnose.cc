#include "hal/linux/diagnose.h"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hal/linux/attribute.h"
#include "hal/linux/cards.h"
#include "hal/linux/drm_query.h"
#include "hal/linux/gpu_metrics.h"
#include "hal/linux/intel_pmu.h"
#include "hal/linux/names.h"
#include "hal/pci.h"
#include "platform/file.h"

namespace gpukit {
namespace {

using enum Finding::State;

constexpr char kGrantPerfmon[] = "sudo setcap cap_perfmon+ep \"$(command -v gpukit)\"";

Finding CheckDriver(const Directory& root, const Card& card) {
  if (card.driver.empty()) {
    const char* module = card.vendor_id == kAmdVendorId      ? "amdgpu"
                         : card.vendor_id == kIntelVendorId  ? "-a xe i915"
                         : card.vendor_id == kNvidiaVendorId ? "nvidia"
                                                             : "DRIVER";
    return {"sysfs", kProblem, "no driver is bound", absl::StrCat("sudo modprobe ", module)};
  }
  if (card.driver == "vfio-pci") {
    return {"sysfs", kFound, "bound to vfio-pci, so only its virtual machine can read it"};
  }
  return {"sysfs", kFound,
          absl::StrCat("driver ", card.driver,
                       IsSuspended(root, card) ? "; suspended, so not examined further" : "")};
}

Finding CheckHwmon(const Directory& device, const Card& card) {
  if (!device.Open("hwmon").List().empty()) return {"hwmon", kFound, "has sensors"};
  if (card.driver == "amdgpu" || card.driver == "radeon") {
    return {"hwmon", kProblem, "no sensors, as when power management is off",
            "remove amdgpu.dpm=0 or radeon.dpm=0 from the kernel's command line"};
  }
  return {"hwmon", kNotNeeded, "the driver offers no sensors"};
}

Finding CheckGpuMetrics(const Directory& device) {
  const FileText file = device.Read("gpu_metrics");
  if (file.error != 0) return {"gpu_metrics", kNotNeeded, "this chip has no such table"};
  const auto table = ParseGpuMetrics(file.text);
  if (table.ok()) return {"gpu_metrics", kFound, "its version is known"};
  return {"gpu_metrics", kProblem, std::string(table.status().message()),
          "send a bug report with: gpukit doctor --bundle gpukit-bundle"};
}

Finding CheckDrmQuery(const Directory& root, const Card& card) {
  const auto memory = QueryMemory(root, card);
  if (!memory.ok()) {
    return {"drm_query", kProblem, std::string(memory.status().message()),
            "sudo usermod -aG render \"$USER\"  # in a container, pass /dev/dri"};
  }
  if (memory->total_bytes == 0) return {"drm_query", kNotNeeded, "no dedicated memory"};
  if (memory->used_bytes) return {"drm_query", kFound, "gives total and used memory"};
  return {"drm_query", kProblem, "the used memory needs CAP_PERFMON", kGrantPerfmon};
}

Finding CheckPmu(const Directory& root, const Card& card) {
  const absl::Status status = IntelPmu().Open(root, card);
  if (status.ok()) return {"perf_pmu", kFound, "gives each engine's use"};
  const std::string why(status.message());
  if (absl::IsNotFound(status)) return {"perf_pmu", kNotNeeded, why + "; fdinfo stands in"};
  // Debian's and Ubuntu's kernels have levels above 2, at which CAP_PERFMON is not enough.
  const uint64_t paranoia =
      SysfsFile(root, "proc/sys/kernel/perf_event_paranoid").Count().value_or(0);
  if (absl::IsPermissionDenied(status) && paranoia > 2) {
    return {"perf_pmu", kProblem,
            absl::StrCat(why, ", and kernel.perf_event_paranoid at most 2, not ", paranoia),
            absl::StrCat("sudo sysctl kernel.perf_event_paranoid=2 && ", kGrantPerfmon)};
  }
  return {"perf_pmu", kProblem, why,
          absl::IsPermissionDenied(status) ? kGrantPerfmon : "sudo gpukit"};
}

Finding CheckProc(const Directory& proc, bool any_drm_card) {
  if (!any_drm_card) return {"fdinfo", kNotNeeded, "no GPU has DRM clients to look for"};
  if (proc.error() != 0) {
    return {"fdinfo", kProblem, "cannot read /proc: " + ErrorText(proc.error()),
            "sudo mount -t proc proc /proc  # with --root, mount it below that folder"};
  }
  const bool denied = std::ranges::any_of(proc.List(), [&](const Directory::Entry& entry) {
    return NumberAfter(entry.name, "") && proc.Open(entry.name + "/fd").error() == EACCES;
  });
  if (!denied) return {"fdinfo", kFound, "every process can be inspected"};
  return {"fdinfo", kProblem, "other users' processes are hidden from this user", "sudo gpukit"};
}

std::vector<Finding> CheckCard(const std::string& root_path, const Directory& root,
                               const Card& card) {
  std::vector<Finding> findings = {CheckDriver(root, card)};
  if (card.vendor_id != 0 && MarketingName(root_path, card).empty()) {
    findings.push_back({"pci.ids", kProblem, "no name for " + PciId(card.vendor_id, card.device_id),
                        "sudo update-pciids  # from the package pciutils"});
  }
  if (card.drm_path.empty() || IsSuspended(root, card)) return findings;
  const Directory device = root.Open(card.device_path);
  findings.push_back(CheckHwmon(device, card));
  if (card.driver == "amdgpu") findings.push_back(CheckGpuMetrics(device));
  if (card.driver == "i915" || card.driver == "xe") {
    if (device.Has("hwmon")) findings.push_back(CheckDrmQuery(root, card));
    findings.push_back(CheckPmu(root, card));
  }
  return findings;
}

}  // namespace

std::vector<Finding> DiagnoseLinux(const std::string& root_path) {
  const Directory root(root_path);
  const std::vector<Card> cards = ScanCards(root);
  std::vector<Finding> findings;
  if (!root.Has("sys/class")) {
    findings.push_back({"sysfs", kProblem, "/sys is not mounted",
                        "sudo mount -t sysfs sysfs /sys  # in a container, see --root"});
  } else if (cards.empty()) {
    findings.push_back({"sysfs", kNotNeeded, "neither DRM nor the PCI bus shows a GPU"});
  }
  for (const Card& card : cards) {
    for (Finding& finding : CheckCard(root_path, root, card)) {
      finding.detail = absl::StrCat(card.id, ": ", finding.detail);
      findings.push_back(std::move(finding));
    }
  }
  if (std::ranges::count(cards, "nvidia", &Card::driver) > 0) {
    const int error = root.OpenFile("dev/kmsg").error();
    if (error == 0) {
      findings.push_back({"kernel_log", kFound, "Xid errors are read from /dev/kmsg"});
    } else if (error != ENOENT) {
      findings.push_back({"kernel_log", kProblem,
                          "earlier Xid errors are not known: /dev/kmsg: " + ErrorText(error),
                          "sudo gpukit check"});
    }
  }
  findings.push_back(CheckProc(root.Open("proc"), std::ranges::any_of(cards, HasDrmClients)));
  return findings;
}

}  // namespace gpukit
