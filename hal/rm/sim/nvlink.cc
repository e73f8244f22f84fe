#include "hal/rm/sim/nvlink.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "hal/pci.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// NV0000_CTRL_SYSTEM_GET_P2P_CAPS: writes, reads, NVLink and atomics; and loopback.
constexpr uint32_t kLinkedCaps = 0x1b;
constexpr uint32_t kLoopbackCaps = 0x23;

uint32_t CapsOf(const Machine& machine, uint32_t one, uint32_t other) {
  if (one == other) return kLoopbackCaps;
  return std::ranges::count(machine.profile().gpus[one].nvlinks, other) != 0 ? kLinkedCaps : 0;
}

// Empty if one of them is unknown.
std::vector<uint32_t> GpusIn(const Machine& machine, Params& params, std::string_view ids,
                             std::string_view count) {
  std::vector<uint32_t> gpus;
  for (uint32_t i = 0; i < params.Get(count); ++i) {
    const std::optional<uint32_t> gpu = machine.GpuWith(&SimGpu::gpu_id, params.Get(ids, i));
    if (!gpu) return {};
    gpus.push_back(*gpu);
  }
  return gpus;
}

uint32_t PeerCaps(const Machine& machine, Params& params) {
  constexpr uint32_t kNotSupported = 5;  // NV0000_P2P_CAPS_STATUS.
  const std::vector<uint32_t> gpus = GpusIn(machine, params, "gpuIds", "gpuCount");
  if (gpus.empty()) return NV_ERR_INVALID_ARGUMENT;
  uint32_t caps = gpus.size() == 1 ? kLoopbackCaps : UINT32_MAX;
  std::vector<uint32_t> peer_ids;
  for (size_t i = 0; i < gpus.size(); ++i) {
    for (size_t j = 0; j < gpus.size(); ++j) {
      if (i != j) caps &= CapsOf(machine, gpus[i], gpus[j]);
      peer_ids.push_back(CapsOf(machine, gpus[i], gpus[j]) == kLinkedCaps ? gpus[j] : UINT32_MAX);
    }
  }
  params.Set("p2pCaps", caps);
  std::ranges::fill(params.Bytes("p2pCapsStatus"), kNotSupported);
  // Reads, writes, NVLink, atomics and loopback, by their bits in `caps`.
  for (const auto& [index, bit] : {std::pair(0, 1), {1, 0}, {2, 3}, {3, 4}, {5, 5}}) {
    if (Bit(caps, bit)) params.Set("p2pCapsStatus", 0, index);
  }
  void* const to = params.Count("busPeerIds") > 1 ? params.Bytes("busPeerIds").data()
                                                  : params.GetPointer("busPeerIds");
  if (to != nullptr) std::memcpy(to, peer_ids.data(), peer_ids.size() * sizeof(uint32_t));
  return NV_OK;
}

uint32_t PeerCapsMatrix(const Machine& machine, Params& params) {
  const std::vector<uint32_t> rows = GpusIn(machine, params, "gpuIdGrpA", "grpACount");
  const std::vector<uint32_t> columns =
      params.Get("grpBCount") == 0 ? rows : GpusIn(machine, params, "gpuIdGrpB", "grpBCount");
  if (rows.empty() || columns.empty()) return NV_ERR_INVALID_ARGUMENT;
  for (uint32_t i = 0; i < rows.size(); ++i) {
    for (uint32_t j = 0; j < columns.size(); ++j) {
      params.Set("p2pCaps", CapsOf(machine, rows[i], columns[j]),
                 i * params.Count("gpuIdGrpB") + j);
    }
  }
  return NV_OK;
}

void DescribeEnd(const SimGpu& gpu, const std::string& end, uint32_t link, Params& params) {
  constexpr uint32_t kPciAndUuid = 3, kGpu = 2;
  const std::string prefix = "linkInfo[]." + end;
  params.Set(prefix + ".deviceIdFlags", kPciAndUuid, link);
  params.Set(prefix + ".domain", gpu.pci_domain, link);
  params.Set(prefix + ".bus", gpu.pci_bus, link);
  params.Set(prefix + ".device", gpu.pci_slot, link);
  params.Set(prefix + ".pciDeviceId", (gpu.pci_device_id << 16) | kNvidiaVendorId, link);
  params.Set(prefix + ".deviceType", kGpu, link);
  std::ranges::copy(
      UuidBytes(gpu),
      params.Bytes(absl::StrCat("linkInfo[", link, "].", end, ".deviceUUID")).begin());
}

void DescribeLinks(const Machine& machine, const SimGpu& gpu, Params& params) {
  constexpr uint32_t kActive = 3;  // NV2080_CTRL_NVLINK_STATUS_LINK_STATE.
  std::memset(params.data(), 0, params.layout()->size);
  for (const std::string_view mask : {"enabledLinkMask", "enabledLinks.masks"}) {
    if (params.Has(mask)) params.Set(mask, (1U << gpu.nvlinks.size()) - 1);
  }
  if (params.Has("enabledLinks.lenMasks")) params.Set("enabledLinks.lenMasks", 1);
  for (uint32_t link = 0; link < gpu.nvlinks.size(); ++link) {
    params.Set("linkInfo[].linkState", kActive, link);
    params.Set("linkInfo[].connected", 1, link);
    params.Set("linkInfo[].localDeviceLinkNumber", link, link);
    DescribeEnd(gpu, "localDeviceInfo", link, params);
    DescribeEnd(machine.profile().gpus[gpu.nvlinks[link]], "remoteDeviceInfo", link, params);
  }
}

uint32_t AttachOne(Client& client, Object& fabric, uint64_t offset, uint32_t handle) {
  const Object* object = client.Find(handle);
  if (object == nullptr || !object->memory || !object->memory->video())
    return NV_ERR_INVALID_ARGUMENT;
  return fabric.attached->emplace(offset, object->memory).second ? NV_OK : NV_ERR_IN_USE;
}

uint32_t Attach(Client& client, Object& fabric, Params& params) {
  params.Set("numAttached", 0);
  for (uint32_t i = 0; i < params.Get("numMemInfos"); ++i) {
    const uint32_t status = AttachOne(client, fabric, params.Get64("memInfos[].offset", i),
                                      params.Get("memInfos[].hMemory", i));
    if (status != NV_OK) return status;
    params.Set("numAttached", i + 1);
  }
  return NV_OK;
}

uint32_t Detach(Object& fabric, Params& params) {
  params.Set("numDetached", 0);
  for (uint32_t i = 0; i < params.Get("numOffsets"); ++i) {
    if (fabric.attached->erase(params.Get64("offsets", i)) == 0) return NV_ERR_OBJECT_NOT_FOUND;
    params.Set("numDetached", i + 1);
  }
  return NV_OK;
}

}  // namespace

uint32_t ConstructPeers(const Machine& machine, Client& client, Params& params) {
  const Object* one = client.Find(params.Get("hSubDevice"));
  const Object* other = client.Find(params.Get("hPeerSubDevice"));
  for (const Object* each : {one, other}) {
    if (each == nullptr || each->class_id != NV20_SUBDEVICE_0) return NV_ERR_INVALID_ARGUMENT;
  }
  return CapsOf(machine, one->gpu.value_or(0), other->gpu.value_or(0)) != 0 ? NV_OK
                                                                            : NV_ERR_NOT_SUPPORTED;
}

uint32_t ConstructFabricMemory(const Machine& machine, Client& client, Params& params,
                               Object& object) {
  if (machine.profile().gpus[object.gpu.value_or(0)].nvlinks.empty()) return NV_ERR_NOT_SUPPORTED;
  const uint64_t page = params.Get64("pageSize"), size = params.Get64("allocSize");
  if ((page != 2 << 20 && page != 512 << 20) || size == 0 || size % page != 0)
    return NV_ERR_INVALID_ARGUMENT;
  object.attached = std::make_shared<std::map<uint64_t, std::shared_ptr<Memory>>>();
  const uint32_t mapped = params.Get("map.hVidMem");
  return mapped == 0 ? NV_OK : AttachOne(client, object, UINT64_MAX, mapped);
}

std::optional<uint32_t> ControlLinks(const Machine& machine, Client& client, Object& object,
                                     std::string_view control, Params& params) {
  if (control == "NV0000_CTRL_CMD_SYSTEM_GET_P2P_CAPS_MATRIX")
    return PeerCapsMatrix(machine, params);
  if (control.starts_with("NV0000_CTRL_CMD_SYSTEM_GET_P2P_CAPS")) return PeerCaps(machine, params);
  if (object.attached && control == "NV00F8_CTRL_CMD_ATTACH_MEM")
    return Attach(client, object, params);
  if (object.attached && control == "NV00F8_CTRL_CMD_DETACH_MEM") return Detach(object, params);
  if (!object.gpu || control != "NV2080_CTRL_CMD_NVLINK_GET_NVLINK_STATUS") return std::nullopt;
  DescribeLinks(machine, machine.profile().gpus[*object.gpu], params);
  return NV_OK;
}

}  // namespace gpukit::rm::simulated
