#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

constexpr uint32_t kInvalidId = rm::NV0000_CTRL_GPU_INVALID_ID;

// ctrl2080fb.h
constexpr uint32_t kLargestFreeRegionBase = 0x13;
constexpr uint32_t kProtectedTotal = 0x33;
constexpr uint32_t kProtectedFree = 0x34;

// Moves the entries of the guest's GPUs to the front of the array `ids` and of those that run
// beside it, and blanks the rest. Returns how many there are.
uint32_t KeepOwn(Exchange& exchange, std::string_view ids, uint64_t count,
                 std::initializer_list<std::string_view> beside) {
  const Params params = exchange.Working(kParams);
  const uint32_t capacity = params.FieldOf(ids).count;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < capacity; ++i) {
    const uint64_t id = params.Get64(ids, i);
    const bool own = i < count && exchange.guest().HasGpu(id);
    params.Set(ids, kInvalidId, i);
    if (own) params.Set(ids, id, kept);
    for (const std::string_view name : beside) {
      const uint64_t value = params.Get64(name, i);
      params.Set(name, 0, i);
      if (own) params.Set(name, value, kept);
    }
    if (own) ++kept;
  }
  return kept;
}

std::optional<uint64_t> HeapBytes(Guest& guest, const Object& subdevice) {
  {
    const MutexLock lock(guest.tenancy.mutex);
    const auto found = guest.tenancy.heap_bytes.find(*subdevice.is.gpu);
    if (found != guest.tenancy.heap_bytes.end()) return found->second;
  }
  const std::optional<uint64_t> bytes = guest.host.HeapBytes(subdevice.client->InDriver(subdevice));
  const MutexLock lock(guest.tenancy.mutex);
  if (bytes) guest.tenancy.heap_bytes[*subdevice.is.gpu] = *bytes;
  return bytes;
}

Verdict NeedSubdevice(const Object& object) {
  if (object.is.object_class == rm::NV20_SUBDEVICE_0 && object.is.gpu) return {};
  return Denial{"hObject is not a subdevice", rm::NV_ERR_NOT_SUPPORTED};
}

}  // namespace

Verdict CardInfo(Exchange& exchange) {
  const std::span<uint8_t> cards = exchange.Bytes(kArgument);
  const rm::Field& id = exchange.Working(kArgument).FieldOf("gpu_id");
  const size_t size = exchange.call().params->size;
  exchange.Forward();
  size_t kept = 0;
  for (size_t at = 0; at < cards.size() && exchange.succeeded(); at += size) {
    if (!exchange.guest().HasGpu(LoadValue(&cards[at + id.offset], id.size))) continue;
    std::memmove(&cards[kept], &cards[at], size);
    kept += size;
  }
  std::ranges::fill(cards.subspan(kept), 0);
  return {};
}

Verdict ListGpuIds(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params params = exchange.Working(kParams);
  if (params.Has("gpuFlags")) {
    KeepOwn(exchange, "gpuIds", UINT32_MAX, {"gpuFlags"});
  } else {
    KeepOwn(exchange, "gpuIds", UINT32_MAX, {});
  }
  if (params.Has("excludedGpuIds")) KeepOwn(exchange, "excludedGpuIds", UINT32_MAX, {});
  return {};
}

Verdict ListActiveDevices(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params params = exchange.Working(kParams);
  params.Set("numDevices", KeepOwn(exchange, "devices[].gpuId", params.Get64("numDevices"),
                                   {"devices[].gpuInstanceId", "devices[].computeInstanceId"}));
  return {};
}

Verdict DeviceMask(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Client& client = *exchange.client();
  uint32_t own = 0;
  for (const rm::GpuInfo& gpu : exchange.guest().gpus) {
    const auto instance =
        exchange.guest().host.DeviceInstance(client.InDriver(*client.root), gpu.gpu_id);
    if (instance && *instance < 32) own |= 1U << *instance;
  }
  const Params params = exchange.Working(kParams);
  params.Set("deviceIds", params.Get("deviceIds") & own);
  return {};
}

// Callers that see this class count on it. A list that is only counted is one too long, at no harm.
Verdict ListClasses(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params params = exchange.Working(kParams);
  const rm::Field& field = params.FieldOf("classList");
  const std::span<uint8_t> list =
      field.role == rm::Role::kPointer ? exchange.BytesBehind(field) : params.Bytes(field.name);
  const size_t size = std::min<size_t>(list.size(), 4 * params.Get64("numClasses"));
  for (size_t at = 0; at < size; at += 4) {
    if (LoadValue(&list[at], 4) != rm::NV_MEMORY_MULTICAST_FABRIC) continue;
    std::memmove(&list[at], &list[at] + 4, size - at - 4);
    StoreValue(&list[size - 4], 4, 0);
    params.Set("numClasses", size / 4 - 1);
    break;
  }
  return {};
}

Verdict FabricInfo(Exchange& exchange) {
  constexpr uint64_t kMulticast = 1;  // NV2080_CTRL_GPU_FABRIC_PROBE_CAP_MC_SUPPORTED.
  exchange.Forward();
  const Params params = exchange.Working(kParams);
  params.Set("fabricCaps", params.Get64("fabricCaps") & ~kMulticast);
  return {};
}

// A link to another's GPU looks like one that the chip does not have.
Verdict NvlinkStatus(Exchange& exchange) {
  constexpr uint64_t kGpu = 2;  // NV2080_CTRL_NVLINK_DEVICE_INFO_DEVICE_TYPE_GPU.
  exchange.Forward();
  const Params params = exchange.Working(kParams);
  const rm::Field& links = params.FieldOf("linkInfo[].capsTbl");
  for (uint32_t i = 0; i < links.count; ++i) {
    if (params.Get("linkInfo[].remoteDeviceInfo.deviceType", i) != kGpu) continue;
    const std::string slot =
        absl::StrFormat("%04x:%02x:%02x.", params.Get("linkInfo[].remoteDeviceInfo.domain", i),
                        params.Get("linkInfo[].remoteDeviceInfo.bus", i),
                        params.Get("linkInfo[].remoteDeviceInfo.device", i));
    const auto is_there = [&](const rm::GpuInfo& gpu) { return gpu.pci_address.starts_with(slot); };
    if (std::ranges::any_of(exchange.guest().gpus, is_there)) continue;
    const std::span<uint8_t> link =
        exchange.Bytes(kParams).subspan(links.offset + i * links.stride);
    std::ranges::fill(link.first(std::min<size_t>(link.size(), links.stride)), 0);
    for (const std::string_view mask : {"enabledLinkMask", "enabledLinks.masks"}) {
      if (params.Has(mask)) params.Set(mask, params.Get64(mask) & ~(uint64_t{1} << i % 64));
    }
  }
  return {};
}

Verdict AttachOrDetach(Exchange& exchange) {
  const Guest& guest = exchange.guest();
  const Params sent = exchange.Sent(kParams);
  const uint32_t capacity = sent.FieldOf("gpuIds").count;
  const bool all = sent.Get64("gpuIds") == rm::NV0000_CTRL_GPU_ATTACH_ALL_PROBED_IDS;
  bool ended = false;
  for (uint32_t i = 0; i < capacity; ++i) {
    uint32_t id = sent.Get("gpuIds", i);
    if (all) id = i < guest.gpus.size() ? guest.gpus[i].gpu_id : kInvalidId;
    ended |= id == kInvalidId;
    if (!ended && id != 0 && !guest.HasGpu(id)) {
      exchange.Answer();
      if (sent.Has("failedId")) exchange.Working(kParams).Set("failedId", id);
      return Denial{.why = "gpuIds holds what is not a GPU of this tenant",
                    .status = rm::NV_ERR_INVALID_ARGUMENT,
                    .has_reply = true};
    }
    exchange.Substitute(kParams, "gpuIds", ended ? kInvalidId : id, i);
  }
  exchange.Forward();
  return {};
}

Verdict MemoryInfo(Exchange& exchange) {
  const Object& subdevice = *exchange.ObjectIn("hObject");
  if (Verdict verdict = NeedSubdevice(subdevice)) return verdict;
  const Params params = exchange.Working(kParams);
  std::span<uint8_t> list;  // Pairs of an index and its value.
  if (params.Has("fbInfoList")) {
    list = exchange.BytesBehind(params.FieldOf("fbInfoList"));
  } else {
    list = {params.Element("fbInfoList[].index").data(), params.Get64("fbInfoListSize") * 8};
  }
  exchange.Forward();

  // A list that fails halfway may be partly filled, so it is rewritten then too.
  const uint64_t heap = HeapBytes(exchange.guest(), subdevice).value_or(0);
  if (heap == 0 && exchange.succeeded()) {
    return Denial{"the driver does not tell the size of its heap", rm::NV_ERR_NOT_SUPPORTED};
  }
  exchange.guest().tenancy.Sweep();
  const auto [limit, free] = exchange.guest().account->VideoMemory(*subdevice.is.gpu, heap);
  for (size_t at = 0; at + 8 <= list.size(); at += 8) {
    uint64_t kib = LoadValue(&list[at + 4], 4);
    switch (LoadValue(&list[at], 4)) {
      case rm::NV2080_CTRL_FB_INFO_INDEX_RAM_SIZE:
      case rm::NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE:
      case rm::NV2080_CTRL_FB_INFO_INDEX_USABLE_RAM_SIZE:
      case rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE:
      case rm::NV2080_CTRL_FB_INFO_INDEX_MAPPABLE_HEAP_SIZE:
      case kProtectedTotal:
        kib = std::min(kib, limit / 1024);
        break;
      case rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE:
      case rm::NV2080_CTRL_FB_INFO_INDEX_LARGEST_FREE_REGION_SIZE_KB:
        kib = free / 1024;
        break;
      case kProtectedFree:
        kib = std::min(kib, free / 1024);
        break;
      case kLargestFreeRegionBase:
        kib = 0;
        break;
      default:
        break;
    }
    StoreValue(&list[at + 4], 4, kib);
  }
  return {};
}

Verdict HeapInfo(Exchange& exchange) {
  const Object* device = exchange.ObjectIn("hObjectParent");
  if (device == nullptr || !device->is.gpu) {
    return Denial{"hObjectParent is not a device", rm::NV_ERR_INVALID_OBJECT_HANDLE};
  }
  exchange.Forward();
  const Params argument = exchange.Working(kArgument);
  const uint64_t heap = argument.Get64("total");
  exchange.guest().tenancy.Sweep();
  const auto [limit, free] = exchange.guest().account->VideoMemory(*device->is.gpu, heap);
  argument.Set("total", std::min(heap, limit));
  argument.Set("free", free);
  argument.Set("data.Info.size", free);
  argument.Set("data.Info.offset", 0);
  return {};
}

// To the driver, all of a tenant is one process, so these two are answered from the tree.
Verdict ListProcesses(Exchange& exchange) {
  const Object& subdevice = *exchange.ObjectIn("hObject");
  if (Verdict verdict = NeedSubdevice(subdevice)) return verdict;
  constexpr uint64_t kByClass = 0;
  constexpr uint64_t kByVirtualGpu = 1;
  constexpr uint32_t kMpsCompute = 0x900e;
  exchange.Answer();
  const Params params = exchange.Working(kParams);
  const uint64_t id_type = params.Get64("idType");
  if (id_type > kByVirtualGpu) return Denial{"idType is unknown", rm::NV_ERR_INVALID_ARGUMENT};
  const uint32_t wanted = params.Get("id");

  // As the driver's gpuGetProcWithObject.
  std::vector<uint32_t> pids;
  if (id_type == kByClass) {
    const MutexLock lock(exchange.guest().tenancy.mutex);
    for (const auto& [client_handle, client] : exchange.guest().tenancy.clients) {
      if (client->owner != exchange.guest().id) continue;
      bool uses_gpu = false;
      bool has_class = false;
      for (const auto& [handle, object] : client->by_guest) {
        if (object->state != Object::State::kLive) continue;
        const bool here = object->is.gpu == subdevice.is.gpu;
        uses_gpu |= here;
        has_class |= object->is.object_class == wanted && (here || wanted == kMpsCompute);
      }
      if (uses_gpu && has_class) pids.push_back(client->pid);
    }
  }
  std::ranges::sort(pids);
  pids.erase(std::unique(pids.begin(), pids.end()), pids.end());
  pids.resize(std::min<size_t>(pids.size(), params.FieldOf("pidTbl").count));
  for (uint32_t i = 0; i < pids.size(); ++i) params.Set("pidTbl", pids[i], i);
  params.Set("pidTblCount", pids.size());
  return {};
}

Verdict ProcessInfo(Exchange& exchange) {
  const Object& subdevice = *exchange.ObjectIn("hObject");
  if (Verdict verdict = NeedSubdevice(subdevice)) return verdict;
  exchange.Answer();
  const Params params = exchange.Working(kParams);
  const uint64_t count = params.Get64("pidInfoListCount");
  if (count == 0) return Denial{"pidInfoListCount is 0", rm::NV_ERR_INVALID_ARGUMENT};
  for (uint32_t i = 0; i < count; ++i) {
    params.Set("pidInfoList[].smcSubscription.computeInstanceId", UINT32_MAX, i);  // No MIG.
    params.Set("pidInfoList[].smcSubscription.gpuInstanceId", UINT32_MAX, i);
    if (params.Get64("pidInfoList[].index", i) != 0) {  // Only VIDEO_MEMORY_USAGE is defined.
      params.Set("pidInfoList[].result", rm::NV_ERR_INVALID_ARGUMENT, i);
      continue;
    }
    params.Set("pidInfoList[].result", rm::NV_OK, i);
    for (const rm::Field& field : exchange.selected()->params->data) {
      if (field.name.starts_with("pidInfoList[].data.")) params.Set(field.name, 0, i);
    }
    params.Set("pidInfoList[].data.vidMemUsage.memPrivate",
               exchange.guest().account->VideoMemoryOf(params.Get("pidInfoList[].pid", i),
                                                       *subdevice.is.gpu),
               i);
  }
  return {};
}

// The roles of the fields have cleared the processes' ids.
Verdict UtilizationSamples(Exchange& exchange) {
  exchange.Forward();
  const Params params = exchange.Working(kParams);
  for (const rm::Field& field : exchange.selected()->params->data) {
    if (!field.name.ends_with(".subProcessName")) continue;
    for (uint32_t i = 0; i < field.count; ++i) std::ranges::fill(params.Element(field.name, i), 0);
  }
  return {};
}

}  // namespace gpukit::broker
