#include "hal/rm/sim/machine.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "hal/rm/sim/channels.h"
#include "hal/rm/sim/chip.h"
#include "hal/rm/sim/events.h"
#include "hal/rm/sim/mappings.h"
#include "hal/rm/sim/numbers.h"
#include "hal/rm/sim/nvlink.h"
#include "hal/rm/sim/shared_data.h"
#include "hal/rm/sim/uvm.h"

namespace gpukit::rm::simulated {
namespace {

constexpr uint32_t kSubdeviceDiag = 0x208f;    // NV20_SUBDEVICE_DIAG
constexpr uint32_t kSubdeviceMaster = 0x90e6;  // GF100_SUBDEVICE_MASTER
constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kAny = kNone - 1;

// The simulated part of resource_list.h.
struct ClassRule {
  uint32_t class_id;
  uint32_t parent;
  uint32_t other_parent = kNone;
  bool needs_params = false;
  bool single = false;  // One to a parent.
  bool copyable = false;
};
constexpr ClassRule kClasses[] = {
    {NV01_DEVICE_0, NV01_ROOT_CLIENT},
    {NV20_SUBDEVICE_0, NV01_DEVICE_0},
    {NV2081_BINAPI, NV20_SUBDEVICE_0},
    {kSubdeviceMaster, NV20_SUBDEVICE_0},
    {.class_id = kSubdeviceDiag, .parent = NV20_SUBDEVICE_0, .single = true},
    {.class_id = NV04_DISPLAY_COMMON, .parent = NV01_DEVICE_0, .single = true},
    {NV01_MEMORY_LOCAL_USER, NV01_DEVICE_0, NV20_SUBDEVICE_0, true, false, true},
    {NV01_MEMORY_SYSTEM, NV01_DEVICE_0, kNone, true, false, true},
    {NV50_MEMORY_VIRTUAL, NV01_DEVICE_0, kNone, true, false, true},
    {NV01_MEMORY_VIRTUAL, NV01_DEVICE_0, kNone, true, false, true},
    {.class_id = RM_USER_SHARED_DATA, .parent = NV20_SUBDEVICE_0, .copyable = true},
    {FERMI_VASPACE_A, NV01_DEVICE_0, NV20_SUBDEVICE_0, true, false, true},
    {KEPLER_CHANNEL_GROUP_A, NV01_DEVICE_0, kNone, true, false, true},
    {FERMI_CONTEXT_SHARE_A, KEPLER_CHANNEL_GROUP_A, kNone, true, false, true},
    {.class_id = NV01_MEMORY_SYSTEM_OS_DESCRIPTOR, .parent = NV01_DEVICE_0, .copyable = true},
    {.class_id = AMPERE_USERMODE_A, .parent = NV20_SUBDEVICE_0, .copyable = true},
    {AMPERE_CHANNEL_GPFIFO_A, NV01_DEVICE_0, KEPLER_CHANNEL_GROUP_A, true},
    {AMPERE_DMA_COPY_B, AMPERE_CHANNEL_GPFIFO_A},
    {ADA_COMPUTE_A, AMPERE_CHANNEL_GPFIFO_A},
    {GT200_DEBUGGER, NV01_DEVICE_0, kNone, true},
    {NV01_EVENT, kAny, kNone, true},
    {NV01_EVENT_OS_EVENT, kAny, kNone, true},
    {NV50_P2P, NV01_ROOT_CLIENT, kNone, true},
    {NV_MEMORY_FABRIC, NV01_DEVICE_0, NV20_SUBDEVICE_0, true, false, true},
};

// Whether each chip has its own class of this kind. A rule for one of them holds for all.
bool VariesByChip(uint32_t id) {
  return IsUsermode(id) || IsChannel(id) || IsCopy(id) || IsCompute(id);
}

bool Matches(uint32_t class_id, uint32_t in_rule) {
  return class_id == in_rule || in_rule == kAny ||
         (VariesByChip(in_rule) && IsOfKind(class_id, in_rule));
}

const ClassRule* RuleFor(uint32_t class_id) {
  const auto* rule = std::ranges::find_if(
      kClasses, [&](const ClassRule& each) { return Matches(class_id, each.class_id); });
  return rule == std::end(kClasses) ? nullptr : rule;
}

bool Fits(const ClassRule& rule, const Object& parent) {
  return Matches(parent.class_id, rule.parent) || Matches(parent.class_id, rule.other_parent);
}

bool HasChild(Client& client, const Object& parent, uint32_t class_id) {
  return std::ranges::any_of(
      parent.children, [&](uint32_t child) { return client.Find(child)->class_id == class_id; });
}

// clientAssignResourceHandle.
uint32_t AssignHandle(Client& client, uint32_t& handle) {
  if (handle == client.handle) return NV_ERR_INVALID_OBJECT_HANDLE;
  if (handle != 0) return client.Find(handle) == nullptr ? NV_OK : NV_ERR_INSERT_DUPLICATE_NAME;
  while (client.Find(client.next_handle) != nullptr) ++client.next_handle;
  handle = client.next_handle++;
  return NV_OK;
}

void Insert(Client& client, uint32_t handle, Object object) {
  client.Find(object.parent)->children.insert(handle);
  client.objects.emplace(handle, std::move(object));
}

// memmgrDeterminePageSize, which lets large allocations of video memory have large pages.
uint64_t PageSize(uint32_t attr, uint64_t size, bool video) {
  constexpr uint64_t kSmall = 4 << 10, kBig = 64 << 10, kHuge = 2 << 20;
  const uint32_t asked = (attr >> 23) & 3;  // NVOS32_ATTR_PAGE_SIZE
  if (asked != 0) return std::array{kSmall, kBig, kHuge}[asked - 1];
  if (!video || size < kBig) return kSmall;
  return size < kHuge ? kBig : kHuge;
}

std::vector<Share> SharesOf(Client& client, uint32_t handle) {
  for (const Object* object = client.Find(handle); object != nullptr;
       object = client.Find(object->parent)) {
    if (object->shares) return *object->shares;
  }
  return {{RS_SHARE_TYPE_PID}};  // serverInitGlobalSharePolicies
}

// rmresShareCallback. All callers are one user, and foreign processes are another.
bool Admits(const Share& share, const Client& owner, const Client& other) {
  switch (share.type) {
    case RS_SHARE_TYPE_ALL:
    case RS_SHARE_TYPE_GPU:
    case RS_SHARE_TYPE_SMC_PARTITION:
      return true;
    case RS_SHARE_TYPE_OS_SECURITY_TOKEN:
      return owner.foreign() == other.foreign();
    case RS_SHARE_TYPE_CLIENT:
      return share.target == other.handle;
    case RS_SHARE_TYPE_PID:
      return owner.pid == other.pid;
    default:
      return false;
  }
}

bool MayDuplicate(Client& owner, uint32_t handle, const Client& other) {
  if (&owner == &other) return true;
  bool granted = false;
  for (const Share& share : SharesOf(owner, handle)) {
    const bool admits = Admits(share, owner, other);
    if (share.required && !admits) return false;
    granted = granted || (admits && !share.required);
  }
  return granted;
}

uint32_t WordAt(const Params& params, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, static_cast<const uint8_t*>(params.data()) + offset, sizeof(word));
  return word;
}

}  // namespace

Object* Client::Find(uint32_t object) {
  const auto found = objects.find(object);
  return found == objects.end() ? nullptr : &found->second;
}

std::shared_ptr<AddressSpace> Client::FindSpace(uint32_t device, uint32_t space) {
  const Object* object = Find(space != 0 ? space : device);
  while (space == 0 && object->class_id != NV01_DEVICE_0) object = Find(object->parent);
  const bool fits = space == 0 || (object != nullptr && object->class_id == FERMI_VASPACE_A &&
                                   object->gpu == Find(device)->gpu);
  return fits ? object->space : nullptr;
}

std::string UuidBytes(const SimGpu& gpu) {
  std::string bytes;
  const bool valid =
      absl::HexStringToBytes(absl::StrReplaceAll(gpu.uuid, {{"GPU", ""}, {"-", ""}}), &bytes);
  return valid ? bytes : "";
}

Machine::Machine(SimProfile profile, const Abi& abi)
    : profile_(std::move(profile)), abi_(abi), fifos_(profile_.gpus.size()) {
  for (uint32_t gpu = 0; gpu < profile_.gpus.size(); ++gpu) {
    for (const SimProcess& process : profile_.gpus[gpu].processes) AddProcess(gpu, process);
  }
}

uint64_t Machine::HeapBytes(uint32_t gpu) const {
  return profile_.gpus[gpu].memory_bytes - profile_.gpus[gpu].reserved_bytes;
}

SimUsage Machine::Usage() const {
  SimUsage usage = {.files = files_.size()};
  std::set<const Memory*> held;
  const auto hold = [&](const std::map<uint32_t, Object>& objects) {
    for (const auto& [name, object] : objects) {
      if (object.memory) held.insert(object.memory.get());
      if (!object.attached) continue;
      for (const auto& [offset, memory] : *object.attached) held.insert(memory.get());
    }
  };
  for (const auto& [handle, client] : clients_) {
    if (client.foreign()) continue;
    ++usage.clients;
    usage.objects += client.objects.size() - 1;
    hold(client.objects);
  }
  for (const auto& [number, file] : files_) {
    usage.objects += file.os_events.size();
    if (file.exports) {
      usage.objects += file.exports->objects.size();
      hold(file.exports->objects);
    }
    if (!file.uvm) continue;
    for (const Memory* memory : file.uvm->Held()) held.insert(memory);
    usage.uvm_bytes += file.uvm->OwnBytes();
  }
  for (const Memory* memory : held) {
    if (memory->kind() == Memory::Kind::kVideo) usage.video_bytes += memory->size();
    if (memory->kind() == Memory::Kind::kSystem) usage.system_bytes += memory->size();
    if (memory->kind() == Memory::Kind::kPinned) usage.pinned_bytes += memory->size();
  }
  return usage;
}

int Machine::Open(Node node) {
  File file = {.node = node};
  if (node.kind == Node::Kind::kGpu) {
    file.gpu = GpuWith(&SimGpu::minor, node.minor);
    if (!file.gpu) return -ENODEV;
  }
  files_.emplace(next_file_, std::move(file));
  return next_file_++;
}

void Machine::Close(int file) {
  if (File* open = FindFile(file)) {
    open->closed = true;
    ReleaseIfUnused(file);
  }
}

void Machine::ReleaseIfUnused(int file) {
  for (int next = file; next != 0;) {
    const auto found = files_.find(next);
    if (!found->second.closed || std::ranges::any_of(files_, [&](const auto& other) {
          return other.second.control == next;
        })) {
      return;
    }
    std::erase_if(clients_, [&](const auto& client) { return client.second.file == next; });
    next = found->second.control;
    files_.erase(found);
  }
}

File* Machine::FindFile(int file) {
  const auto found = files_.find(file);
  return found == files_.end() || found->second.closed ? nullptr : &found->second;
}

File* Machine::FindOsEvent(OsEventName name) {
  for (auto& [number, file] : files_) {
    if (file.os_events.contains(name)) return &file;
  }
  return nullptr;
}

bool Machine::IsGpuOpen(uint32_t gpu) const {
  return std::ranges::any_of(
      files_, [&](const auto& file) { return !file.second.closed && file.second.gpu == gpu; });
}

uint32_t Machine::NewClient(int file, uint32_t pid) {
  const uint32_t handle = next_client_++;
  clients_[handle] = {handle, file, pid, {{handle, Object{.class_id = NV01_ROOT_CLIENT}}}};
  return handle;
}

SimHandles Machine::AddProcess(uint32_t gpu, const SimProcess& process) {
  if (gpu >= profile_.gpus.size() || process.memory_bytes > FreeBytes(gpu)) return {};
  const SimHandles handles = {NewClient(0, process.pid), 0x5c000001, 0x5c000002, 0x5c000003};
  Client& client = clients_[handles.client];
  if (process.shares_with_all) client.Find(client.handle)->shares = {Share{RS_SHARE_TYPE_ALL}};
  Insert(client, handles.device, {NV01_DEVICE_0, handles.client, gpu});
  Insert(client, handles.subdevice, {NV20_SUBDEVICE_0, handles.device, gpu});
  Insert(client, handles.memory,
         {NV01_MEMORY_LOCAL_USER, handles.device, gpu,
          std::make_shared<Memory>(Memory::Kind::kVideo, gpu, process.memory_bytes)});
  pools_.SetAside(gpu, process.memory_bytes);
  return handles;
}

Client* Machine::FindClient(uint32_t handle) {
  const auto found = clients_.find(handle);
  return found == clients_.end() ? nullptr : &found->second;
}

uint32_t Machine::Authorize(int file, uint32_t handle, Client*& client) {
  Client* found = FindClient(handle);
  if (found == nullptr) return NV_ERR_INVALID_OBJECT_HANDLE;
  const int control = FindFile(file)->control;
  if (found->file != (control != 0 ? control : file)) return NV_ERR_INVALID_CLIENT;
  client = found;
  return NV_OK;
}

uint32_t Machine::CheckReferences(Client& client, const Params& params) {
  if (params.layout() == nullptr) return NV_OK;
  for (const Field& field : params.layout()->special) {
    if (field.direction == Direction::kOut || field.creates) continue;
    if (field.role != Role::kClient && field.role != Role::kObject) continue;
    if (field.when_offset != kNoOffset && WordAt(params, field.when_offset) != field.when_value) {
      continue;
    }
    const uint32_t named =
        field.client_offset == kNoOffset ? 0 : WordAt(params, field.client_offset);
    Client* owner = named == 0 ? &client : FindClient(named);
    for (size_t i = 0; i < field.count; ++i) {
      const uint32_t handle = WordAt(params, field.offset + (i * field.stride));
      // All ones stands for a special address space or for no sharing.
      if (handle == 0 || handle == UINT32_MAX) continue;
      if (field.role == Role::kClient ? FindClient(handle) == nullptr : owner == nullptr) {
        return NV_ERR_INVALID_CLIENT;
      }
      if (field.role == Role::kObject && owner->Find(handle) == nullptr) {
        return NV_ERR_OBJECT_NOT_FOUND;
      }
    }
  }
  return NV_OK;
}

// deviceConstruct.
uint32_t Machine::ConstructDevice(const Client& client, Params& params, Object& object) const {
  const uint32_t instance = params.data() == nullptr ? 0 : params.Get("deviceId");
  if (instance >= 32) return NV_ERR_INVALID_CLASS;
  object.gpu = GpuWith(&SimGpu::device_instance, instance);
  if (!object.gpu) return NV_ERR_INVALID_ARGUMENT;
  object.space = std::make_shared<AddressSpace>();
  const bool one_to_a_client = abi_.version() < "551";
  if (one_to_a_client && std::ranges::any_of(client.objects, [&](const auto& other) {
        return other.second.gpu == object.gpu;
      })) {
    return NV_ERR_INSUFFICIENT_RESOURCES;
  }
  return IsGpuOpen(*object.gpu) ? NV_OK : NV_ERR_INSUFFICIENT_PERMISSIONS;  // osIsGpuAccessible
}

// vidmemConstruct, sysmemConstruct, virtmemConstruct and stdmemValidateParams.
uint32_t Machine::ConstructMemory(Client& client, Params& params, Object& object) {
  const uint32_t attr = params.Get("attr");
  const bool video = object.class_id == NV01_MEMORY_LOCAL_USER;
  const bool backed = object.class_id != NV50_MEMORY_VIRTUAL;
  const uint64_t asked = params.Get64("size");
  if (asked == 0 || backed == ((params.Get("flags") & NVOS32_ALLOC_FLAGS_VIRTUAL) != 0) ||
      (backed && video != (AttrLocation(attr) == NVOS32_ATTR_LOCATION_VIDMEM))) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  if (const uint32_t owner = params.Get("owner"); owner == 0 || owner == UINT32_MAX) {
    return NV_ERR_INVALID_OWNER;
  }
  const uint32_t gpu = object.gpu.value_or(0);
  const uint64_t host_room = backed ? profile_.system_memory_bytes : kAddressLimit;
  const uint64_t room = video ? HeapBytes(gpu) : host_room;
  const uint64_t page = PageSize(attr, asked, video);
  if (asked > room / page * page) return NV_ERR_NO_MEMORY;
  const uint64_t size = RoundUp(asked, page);
  if (backed && !pools_.Take(video ? gpu : Pools::kSystem, size, room)) return NV_ERR_NO_MEMORY;
  params.Set("size", size);
  params.Set("limit", size - 1);
  params.Set("address", 0);
  if (!backed) return ReserveAddresses(client, params, page, object);
  object.memory = std::make_shared<Memory>(video ? Memory::Kind::kVideo : Memory::Kind::kSystem,
                                           gpu, size, &pools_);
  return NV_OK;
}

uint32_t Machine::Allocate(Client& client, uint32_t parent_handle, uint32_t& handle,
                           uint32_t class_id, Params& params) {
  const ClassRule* rule = RuleFor(class_id);
  // The caller's own pages come only through AddPinned.
  if (rule == nullptr || abi_.Find(CallKind::kClass, class_id) == nullptr) {
    return CallName(CallKind::kClass, class_id).empty() ? NV_ERR_INVALID_CLASS
                                                        : NV_ERR_NOT_SUPPORTED;
  }
  if (rule->needs_params && params.data() == nullptr) return NV_ERR_INVALID_ARGUMENT;
  if (parent_handle == 0) parent_handle = client.handle;
  const Object* parent = client.Find(parent_handle);
  if (parent == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  uint32_t assigned = handle;
  if (const uint32_t status = AssignHandle(client, assigned); status != NV_OK) return status;
  if (!Fits(*rule, *parent)) return NV_ERR_INVALID_OBJECT_PARENT;
  if (VariesByChip(class_id) && !HasClass(profile_.gpus[parent->gpu.value_or(0)], class_id)) {
    return NV_ERR_INVALID_CLASS;
  }
  if (rule->single && HasChild(client, *parent, class_id)) return NV_ERR_STATE_IN_USE;
  uint32_t status = CheckReferences(client, params);
  if (status != NV_OK) return status;

  Object object = {class_id, parent_handle, parent->gpu};
  switch (class_id) {
    case NV01_DEVICE_0:
      status = ConstructDevice(client, params, object);
      break;
    case NV20_SUBDEVICE_0:
      if (params.data() != nullptr && params.Get("subDeviceId") != 0) return NV_ERR_INVALID_CLASS;
      if (HasChild(client, *parent, class_id)) return NV_ERR_INSUFFICIENT_RESOURCES;
      break;
    case NV01_MEMORY_LOCAL_USER:
    case NV01_MEMORY_SYSTEM:
    case NV50_MEMORY_VIRTUAL:
      status = ConstructMemory(client, params, object);
      break;
    case NV01_MEMORY_VIRTUAL:
      status = ConstructWindow(client, params, object);
      break;
    case FERMI_VASPACE_A:
      status = ConstructSpace(client, params, object);
      break;
    case RM_USER_SHARED_DATA:
      status = ConstructSharedData(*this, object);
      break;
    case NV50_P2P:
      status = ConstructPeers(*this, client, params);
      break;
    case NV_MEMORY_FABRIC:
      status = ConstructFabricMemory(*this, client, params, object);
      break;
    case NV01_EVENT:
    case NV01_EVENT_OS_EVENT:
      status = ConstructEvent(*this, client, params, object);
      break;
    default:
      status = ConstructForChannels(*this, client, params, object);
      break;
  }
  if (!params.ok()) return NV_ERR_NOT_SUPPORTED;
  if (status != NV_OK) return status;
  handle = assigned;
  Insert(client, handle, std::move(object));
  return NV_OK;
}

// serverCopyResource.
uint32_t Machine::Duplicate(Client& client, uint32_t parent_handle, uint32_t& handle,
                            uint32_t source_client, uint32_t source) {
  Client* owner = FindClient(source_client);
  if (owner == nullptr) return NV_ERR_INVALID_OBJECT_HANDLE;
  const Object* original = owner->Find(source);
  if (original == nullptr || client.Find(parent_handle) == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  std::optional<Object> copy = CopyOf(*original);
  if (!copy) return NV_ERR_INVALID_ARGUMENT;
  if (!MayDuplicate(*owner, source, client)) return NV_ERR_INSUFFICIENT_PERMISSIONS;
  return AddCopy(client, parent_handle, handle, *std::move(copy));
}

// Memory stays where it is, whichever device the copy hangs from.
std::optional<Object> Machine::CopyOf(const Object& original) {
  const ClassRule* rule = RuleFor(original.class_id);
  if (rule == nullptr || !rule->copyable) return std::nullopt;
  return Object{.class_id = original.class_id,
                .gpu = original.gpu,
                .memory = original.memory,
                .duplicate = true,
                .attached = original.attached,
                .space = original.space,
                .claim = original.claim,
                .group = original.group};
}

uint32_t Machine::AddCopy(Client& client, uint32_t parent_handle, uint32_t& handle, Object copy) {
  const Object* parent = client.Find(parent_handle);
  if (parent == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  uint32_t assigned = handle;
  if (const uint32_t status = AssignHandle(client, assigned); status != NV_OK) return status;
  if (!Fits(*RuleFor(copy.class_id), *parent)) return NV_ERR_INVALID_OBJECT_PARENT;
  handle = assigned;
  copy.parent = parent_handle;
  Insert(client, handle, std::move(copy));
  return NV_OK;
}

uint32_t Machine::AddPinned(Client& client, uint32_t parent_handle, uint32_t& handle,
                            std::shared_ptr<Memory> memory) {
  const Object* parent = client.Find(parent_handle);
  if (parent == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  if (parent->class_id != NV01_DEVICE_0) return NV_ERR_INVALID_OBJECT_PARENT;
  if (const uint32_t status = AssignHandle(client, handle); status != NV_OK) return status;
  Insert(client, handle,
         {NV01_MEMORY_SYSTEM_OS_DESCRIPTOR, parent_handle, parent->gpu, std::move(memory)});
  return NV_OK;
}

uint32_t Machine::Borrow(uint32_t client, uint32_t handle, Object*& object) {
  Client* owner = FindClient(client);
  if (owner == nullptr) return NV_ERR_INVALID_OBJECT_HANDLE;
  object = owner->Find(handle);
  if (object == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  const Client caller = {.file = -1, .pid = static_cast<uint32_t>(getpid())};
  return !owner->foreign() || MayDuplicate(*owner, handle, caller)
             ? NV_OK
             : NV_ERR_INSUFFICIENT_PERMISSIONS;
}

void Machine::Free(Client& client, uint32_t handle) {
  if (handle == client.handle) {
    clients_.erase(handle);
    return;
  }
  const Object* object = client.Find(handle);
  if (object == nullptr) return;
  client.Find(object->parent)->children.erase(handle);
  for (std::vector<uint32_t> doomed = {handle}; !doomed.empty();) {
    const auto node = client.objects.extract(doomed.back());
    doomed.pop_back();
    if (node.mapped().claim) {
      for (auto& [name, other] : client.objects) other.dma_mappings.erase(node.key());
    }
    doomed.insert(doomed.end(), node.mapped().children.begin(), node.mapped().children.end());
  }
}

// clientShareResource.
uint32_t Machine::SetShare(Client& client, uint32_t handle, Params& params) {
  Object* object = client.Find(handle);
  if (object == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  const uint32_t action = params.Get("sharePolicy.action");
  const uint32_t type = params.Get("sharePolicy.type");
  const Share share = {type, type == RS_SHARE_TYPE_CLIENT ? params.Get("sharePolicy.target") : 0,
                       (action & RS_SHARE_ACTION_FLAG_REQUIRE) != 0};
  if (type >= RS_SHARE_TYPE_MAX) return NV_ERR_INVALID_ARGUMENT;
  std::vector<Share> shares;
  if ((action & RS_SHARE_ACTION_FLAG_COMPOSE) != 0) shares = SharesOf(client, handle);
  if ((params.Get("sharePolicy.accessMask.limbs") & (1U << RS_ACCESS_DUP_OBJECT)) != 0) {
    std::erase(shares, share);
    if ((action & RS_SHARE_ACTION_FLAG_REVOKE) == 0) shares.push_back(share);
  }
  object->shares = std::move(shares);
  return NV_OK;
}

}  // namespace gpukit::rm::simulated
