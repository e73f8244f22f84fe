#include "hal/rm/sim/exports.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

constexpr std::string_view kOneObject = "object.data.rmObject.hObject";

// The form for one object names its type, which must be NV0000_CTRL_OS_UNIX_EXPORT_OBJECT_TYPE_RM.
bool IsWellFormed(const Params& params) {
  if (params.Has("objects")) return params.Get("numObjects") <= params.Count("objects");
  return params.Get("object.type") == 1;
}

uint32_t Export(Client& client, File& file, Params& params) {
  const bool many = params.Has("objects");
  if (file.exports && !many) return NV_ERR_STATE_IN_USE;
  std::shared_ptr<Exports> exports = file.exports;
  if (!exports) {
    exports = std::make_shared<Exports>(Exports{many ? params.Get("maxObjects") : 1});
    const Object* device =
        client.Find(params.Get(many ? "hDevice" : "object.data.rmObject.hDevice"));
    if (exports->places == 0 || (device != nullptr && device->class_id != NV01_DEVICE_0)) {
      return NV_ERR_INVALID_PARAMETER;
    }
    if (device != nullptr) exports->gpu = device->gpu;
    if (many)
      exports->metadata.assign(params.Bytes("metadata").begin(), params.Bytes("metadata").end());
  }
  const uint32_t first = many ? params.Get("index") : 0,
                 count = many ? params.Get("numObjects") : 1;
  if (first + count > exports->places) return NV_ERR_OUT_OF_RANGE;
  std::map<uint32_t, Object> copies;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t handle = params.Get(many ? "objects" : kOneObject, i);
    if (handle == 0 && many) continue;
    const Object* object = client.Find(handle);
    if (object == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
    std::optional<Object> copy = Machine::CopyOf(*object);
    if (!copy || (!copy->memory && !copy->attached)) return NV_ERR_INVALID_ARGUMENT;
    if (many && copy->gpu != exports->gpu) return NV_ERR_INVALID_PARAMETER;
    copies.emplace(first + i, *std::move(copy));
  }
  for (uint32_t i = 0; i < count; ++i) exports->objects.erase(first + i);
  exports->objects.merge(copies);
  file.exports = std::move(exports);
  return NV_OK;
}

uint32_t ImportOne(Client& client, const Exports& exports, Params& params) {
  if (!exports.objects.contains(0)) return NV_ERR_INVALID_PARAMETER;
  uint32_t handle = params.Get(kOneObject);
  const uint32_t status = Machine::AddCopy(client, params.Get("object.data.rmObject.hParent"),
                                           handle, exports.objects.at(0));
  params.Set(kOneObject, handle);
  return status;
}

uint32_t ImportMany(Machine& machine, Client& client, const Exports& exports, Params& params) {
  enum Type : uint8_t { kNone, kVideo, kSystem, kFabric };
  const uint32_t first = params.Get("index"), count = params.Get("numObjects");
  if (first + count > exports.places) return NV_ERR_OUT_OF_RANGE;
  for (uint32_t i = 0; i < count; ++i) {
    params.Set("objectTypes", kNone, i);
    const auto found = exports.objects.find(first + i);
    if (found == exports.objects.end()) continue;
    const Object& copy = found->second;
    uint32_t handle = params.Get("objects", i);
    if (const uint32_t status = Machine::AddCopy(client, params.Get("hParent"), handle, copy)) {
      // Undo the earlier entries, including the empty ones, as the driver does.
      while (i-- > 0) {
        if (params.Get("objects", i) != client.handle)
          machine.Free(client, params.Get("objects", i));
      }
      return status;
    }
    params.Set("objects", handle, i);
    params.Set("objectTypes", copy.attached ? kFabric : copy.memory->video() ? kVideo : kSystem, i);
  }
  return NV_OK;
}

void Describe(const Machine& machine, const Exports& exports, Params& params) {
  constexpr uint32_t kNoDevice = 32;  // NV_MAX_DEVICES.
  params.Set("maxObjects", exports.places);
  params.Set("deviceInstance",
             exports.gpu ? machine.profile().gpus[*exports.gpu].device_instance : kNoDevice);
  if (params.Has("gpuInstanceId")) params.Set("gpuInstanceId", UINT32_MAX);
  std::ranges::fill(params.Bytes("metadata"), 0);
  std::ranges::copy(exports.metadata, params.Bytes("metadata").begin());
}

}  // namespace

std::optional<uint32_t> ControlExports(Machine& machine, Client& client, std::string_view control,
                                       Params& params) {
  if (!control.starts_with("NV0000_CTRL_CMD_OS_UNIX_")) return std::nullopt;
  const bool describes = control.ends_with("_INFO");
  File* file = machine.FindFile(static_cast<int>(params.Get("fd")));
  if (file == nullptr || file->node.kind != Node::Kind::kControl ||
      (!describes && !IsWellFormed(params))) {
    return NV_ERR_INVALID_PARAMETER;
  }
  if (control.ends_with("_TO_FD")) return Export(client, *file, params);
  if (!file->exports) return NV_ERR_INVALID_PARAMETER;
  if (describes) {
    Describe(machine, *file->exports, params);
    return NV_OK;
  }
  return params.Has("objects") ? ImportMany(machine, client, *file->exports, params)
                               : ImportOne(client, *file->exports, params);
}

}  // namespace gpukit::rm::simulated
