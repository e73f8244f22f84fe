#include "hal/scheduler/kubelet.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/scheduler/pod_resources.pb.h"
#include "platform/file.h"
#include "platform/grpc/client.h"

namespace gpukit {
namespace {

constexpr char kFolder[] = "var/lib/kubelet/pod-resources";
constexpr auto kPatience = std::chrono::seconds(2);

// As in Claim.
struct Place {
  std::string device;
  std::optional<uint32_t> gpu_instance;
};

std::string AddressOfCard(const Directory& root, std::string_view card) {
  const std::string uevent = root.Read(absl::StrCat("sys/class/drm/", card, "/device/uevent")).text;
  return std::string(LineAfter(uevent, "PCI_SLOT_NAME="));
}

std::string AddressOfNvidiaNode(const Directory& root, uint32_t minor) {
  const Directory gpus = root.Open("proc/driver/nvidia/gpus");
  for (const Directory::Entry& gpu : gpus.List()) {
    const std::string information = gpus.Read(gpu.name + "/information").text;
    if (NumberAfter(LineAfter(information, "Device Minor:"), "") == minor) return gpu.name;
  }
  return "";
}

// Each device plugin has ids of its own. Unset for what is surely no GPU.
std::optional<Place> Locate(const Directory& root, std::string_view resource, std::string_view id) {
  const std::vector<std::string_view> parts = absl::StrSplit(id, '/');
  const std::string_view first = parts[0];
  const std::string_view second = parts.size() > 1 ? parts[1] : "";
  // Google's: "nvidia0", "nvidia0/gi1" for a MIG instance, and either with "/vgpu2".
  if (const auto minor = NumberAfter(first, "nvidia")) {
    return Place{AddressOfNvidiaNode(root, *minor), NumberAfter(second, "gi")};
  }
  // Intel's: "card0-2".
  if (const std::string_view card = id.substr(0, id.find('-'));
      resource.starts_with("gpu.intel.com/") && NumberAfter(card, "card")) {
    return Place{AddressOfCard(root, card)};
  }
  // AMD's for a compute partition, and NVIDIA's for a MIG instance by number: "0:1".
  const bool nvidia =
      resource.starts_with("nvidia.com/gpu") || resource.starts_with("nvidia.com/mig");
  if (id.starts_with("amdgpu_xcp") || (nvidia && std::ranges::count(id, ':') == 1)) return Place{};
  // Other devices have plain numbers too.
  if (id.empty() || (NumberAfter(id, "") && !nvidia)) return std::nullopt;
  return Place{std::string(id)};
}

void AddClaims(const Directory& root, const Workload& workload, const kubelet::Devices& devices,
               std::vector<Claim>& claims) {
  // Shares of one device are "ID::0", "ID::1" and so on, and there may be thousands.
  std::map<std::string_view, uint32_t> units;
  for (const std::string_view id : devices.ids()) ++units[id.substr(0, id.find("::"))];
  for (const auto& [id, count] : units) {
    std::optional<Place> place = Locate(root, devices.resource(), id);
    if (!place) continue;
    claims.push_back({std::move(place->device),
                      {.workload = workload, .resource = devices.resource(), .units = count},
                      place->gpu_instance});
  }
}

// Only the API server knows which GPU a driver of Dynamic Resource Allocation means by a name.
bool HasDynamicGpu(const kubelet::Container& container) {
  return std::ranges::any_of(container.dynamic_resources(), [](const auto& resource) {
    return std::ranges::any_of(resource.devices(), [](const auto& device) {
      return absl::StrContains(device.driver(), "gpu");
    });
  });
}

}  // namespace

absl::StatusOr<std::vector<Claim>> ListKubeletClaims(const std::string& root) {
  const std::string folder = absl::StrCat(absl::StripSuffix(root, "/"), "/", kFolder);
  if (const int error = Directory(folder).error(); error == EACCES) {
    return absl::PermissionDeniedError(
        absl::StrCat("cannot open ", folder, ": ", ErrorText(error)));
  } else if (error != 0) {
    return absl::NotFoundError("there is no kubelet");
  }
  const absl::StatusOr<std::string> reply = grpc::Call(
      folder + "/kubelet.sock", "/v1.PodResourcesLister/List", "", DeadlineIn(kPatience));
  if (reply.ok()) return ClaimsInPodList(root, *reply);
  return absl::UnavailableError(
      absl::StrCat("the kubelet lists no pods: ", reply.status().message().substr(0, 500)));
}

absl::StatusOr<std::vector<Claim>> ClaimsInPodList(const std::string& root,
                                                   const std::string& reply) {
  kubelet::PodList list;
  if (!list.ParseFromString(reply)) {
    return absl::DataLossError("the kubelet's list of pods is malformed");
  }
  const Directory folder(root);
  std::vector<Claim> claims;
  for (const kubelet::Pod& pod : list.pods()) {
    for (const kubelet::Container& container : pod.containers()) {
      const Workload workload = {pod.pod_namespace(), pod.name(), container.name()};
      for (const kubelet::Devices& devices : container.devices()) {
        AddClaims(folder, workload, devices, claims);
      }
      if (HasDynamicGpu(container)) claims.push_back({"", {workload}});
    }
  }
  return claims;
}

}  // namespace gpukit
