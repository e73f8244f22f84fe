#include "broker/engine/exchange.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

using rm::Direction;
using rm::Role;

constexpr size_t kMaxBuffers = 64;
constexpr size_t kMaxKeptBytes = 128 << 10;  // So that one huge call does not cost for ever.
constexpr uint32_t kNoSuchGpu = 0xfffffffe;
constexpr uint32_t kUuidBytes = 16;

bool IsZero(const uint8_t* bytes, size_t size) {
  return std::all_of(bytes, bytes + size, [](uint8_t byte) { return byte == 0; });
}

// NV_PROCESSOR_UUID_CPU_DEFAULT: where UVM takes a GPU, it may take the CPU.
constexpr Uuid kCpuUuid = {0xa6, 0x5e, 0x0f, 0x4e, 0xd7, 0xd4, 0x7b, 0xa2,
                           0x50, 0x47, 0x41, 0x2c, 0x14, 0x2a, 0x77, 0x73};

// The driver takes the others only on the file that made their client, or one linked to it.
bool TakesAnyClient(const rm::Call& call) {
  return call.kind != rm::CallKind::kEscape || call.number == rm::NV_ESC_ALLOC_OS_EVENT ||
         call.number == rm::NV_ESC_FREE_OS_EVENT;
}

Denial Bad(const rm::Field& field, std::string_view what, uint32_t status) {
  return {std::string(field.name) + " " + std::string(what), status};
}

}  // namespace

Exchange::Scratch& Exchange::Spare() {
  thread_local Scratch spare;
  return spare;
}

Exchange::Exchange(Guest& guest, const Request& request)
    : guest_(guest), request_(request), scratch_(std::move(Spare())) {}

Exchange::~Exchange() {
  if (!scratch_.pinned.empty()) {
    const MutexLock lock(guest_.tenancy.mutex);
    for (Object* object : scratch_.pinned) object->client->Unpin(*object);
  }
  scratch_.pinned.clear();
  scratch_.named.clear();
  scratch_.slots.clear();
  scratch_.starts.clear();
  scratch_.walk.buffers.clear();
  scratch_.clients.clear();
  scratch_.files.clear();
  if (scratch_.arena.size() <= kMaxKeptBytes) Spare() = std::move(scratch_);
}

Verdict Exchange::Load() {
  {
    const MutexLock lock(guest_.tenancy.mutex);
    const auto found = guest_.files.find(request_.file);
    if (found != guest_.files.end()) scratch_.files.push_back(found->second);
  }
  const Verdict verdict =
      scratch_.files.empty() ? Denial{"the file is not open", 0, EBADF} : Copy();
  const bool uvm = !scratch_.files.empty() && file()->uvm != nullptr;
  scratch_.walk.Run(guest_.host.abi(), uvm, request_.request);
  return verdict;
}

// The guest's memory may change under us, so each byte of it is read once.
Verdict Exchange::Copy() {
  if (request_.buffers.size() > kMaxBuffers) return Denial{"it has more than 64 buffers"};
  size_t total = 0;
  for (const Buffer& buffer : request_.buffers) {
    if (buffer.bytes.size() > rm::kMostCallBytes) return Denial{"a buffer is larger than 1 MiB"};
    scratch_.starts.push_back(total);
    total += (buffer.bytes.size() + 7) & ~size_t{7};
  }
  half_ = total;
  scratch_.arena.assign(2 * total, 0);
  for (size_t i = 0; i < request_.buffers.size(); ++i) {
    const Buffer& buffer = request_.buffers[i];
    uint8_t* const copy = sent(scratch_.starts[i]);
    std::ranges::copy(buffer.bytes, copy);
    scratch_.walk.buffers.push_back(
        {buffer.parent, buffer.pointer_offset, {copy, buffer.bytes.size()}});
  }
  std::copy_n(sent(0), total, working(0));
  return {};
}

Exchange::Whose Exchange::Reaches() const {
  return call().rule == "duplicate" ? Whose::kTenants : Whose::kGuests;
}

Verdict Exchange::Translate() {
  {
    const MutexLock lock(guest_.tenancy.mutex);
    const auto first = std::ranges::find_if(walk().slots, [](const rm::Walk::Slot& slot) {
      return slot.buffer == 0 && slot.field->role == Role::kClient;
    });
    if (first != walk().slots.end() && !walk().MakesClient()) {
      client_ = HoldClient(walk().ValueOf(*first));
      const bool ours =
          client_ != nullptr && (client_->file == file() || client_->file == file()->control);
      if (!ours && !TakesAnyClient(call())) {
        return Bad(*first->field, "is not a client of this file", rm::NV_ERR_INVALID_CLIENT);
      }
    }
    for (const rm::Walk::Slot& found : walk().slots) {
      Slot& slot = scratch_.slots.emplace_back();
      slot = {scratch_.starts[found.buffer] + found.offset, found.field};
      if (Verdict verdict = TranslateIn(found, slot)) return verdict;
      slot.given = LoadValue(working(slot.offset), slot.field->size);
    }
  }
  for (const Named& named : scratch_.named) {
    if (!named.object->is.parts.empty() && !named.field->creates && call().rule != "free" &&
        call().rule != "heap" && call().rule != "map_external") {
      return Bad(*named.field, "is pinned in parts, which only UVM can map",
                 rm::NV_ERR_NOT_SUPPORTED);
    }
  }
  for (const Slot& slot : scratch_.slots) {
    const rm::Field& field = *slot.field;
    if (field.role == Role::kDeviceInstance && field.direction != Direction::kOut &&
        !GpuOfInstance(slot.given)) {
      return Bad(field, "is not a GPU of this tenant", rm::NV_ERR_INVALID_DEVICE);
    }
  }
  return {};
}

// The unused end of an array may hold anything. There, what is not the guest's becomes a number
// that names nothing, and the driver fails the call if it reads that far.
Verdict Exchange::TranslateIn(const rm::Walk::Slot& found, Slot& slot) {
  const rm::Field& field = *slot.field;
  uint8_t* const at = working(slot.offset);
  const uint64_t value = LoadValue(sent(slot.offset), field.size);
  std::memset(at, 0, field.size);
  if (found.child != 0) {
    StoreValue(at, field.size, reinterpret_cast<uintptr_t>(working(scratch_.starts[found.child])));
  }
  // The walk has refused one that the driver reads. Where it only writes, callers leave anything.
  if (field.role == Role::kBounded && value <= field.limit) StoreValue(at, field.size, value);
  if (walk().MakesClient()) return {};
  if (field.role == Role::kObject) TranslateObject(found, slot, value);
  if (field.direction == Direction::kOut || field.ignored) return {};

  switch (field.role) {
    case Role::kClient:
      return TranslateClient(slot, value);
    case Role::kDescriptor: {
      const auto number = static_cast<int>(value);
      const auto open = guest_.files.find(number);
      if (open == guest_.files.end()) {
        StoreValue(at, field.size, UINT64_MAX);
        if (number == -1 || field.count > 1) return {};
        return Bad(field, "is not an open file of this tenant", rm::NV_ERR_INVALID_ARGUMENT);
      }
      scratch_.files.push_back(open->second);
      StoreValue(at, field.size, static_cast<uint64_t>(open->second->number));
      return {};
    }
    case Role::kGpuId: {
      const bool fine =
          value == 0 || value == rm::NV0000_CTRL_GPU_INVALID_ID || guest_.HasGpu(value);
      StoreValue(at, field.size, fine ? value : kNoSuchGpu);
      if (fine || field.count > 1) return {};
      return Bad(field, "is not a GPU of this tenant", rm::NV_ERR_INVALID_ARGUMENT);
    }
    case Role::kGpuUuid:
      if (field.size >= kUuidBytes &&
          (guest_.HasGpuUuid(sent(slot.offset)) ||
           std::memcmp(sent(slot.offset), kCpuUuid.data(), kUuidBytes) == 0)) {
        std::memcpy(at, sent(slot.offset), kUuidBytes);
      } else if (field.count == 1 && !IsZero(sent(slot.offset), field.size)) {
        return Bad(field, "is not a GPU of this tenant", rm::NV_ERR_INVALID_DEVICE);
      }
      return {};
    case Role::kDeviceInstance:
      StoreValue(at, field.size, value);
      return {};
    case Role::kAddress:  // It stays 0 unless a rule fills it in.
    case Role::kBounded:
    case Role::kData:
    case Role::kObject:
    case Role::kPointer:
    case Role::kProcessId:
      break;
  }
  return {};
}

Verdict Exchange::TranslateClient(Slot& slot, uint64_t handle) {
  if (handle == 0) return {};
  const Client* client = HoldClient(handle, Reaches());
  StoreValue(working(slot.offset), slot.field->size, client == nullptr ? 0 : client->root->host);
  if (client != nullptr || slot.field->count > 1) return {};
  return Bad(*slot.field, "is not a client of this guest", rm::NV_ERR_INVALID_CLIENT);
}

// An unknown object is left to the driver to refuse, since it ignores many such fields.
void Exchange::TranslateObject(const rm::Walk::Slot& found, Slot& slot, uint64_t handle) {
  const rm::Field& field = *slot.field;
  slot.client = found.client == 0 ? client_ : HoldClient(found.client, Reaches());
  if (field.direction == Direction::kOut || handle == 0) return;

  uint32_t host = handle == kSentinelHandle ? kSentinelHandle : kNoSuchHandle;
  if (Object* object =
          slot.client == nullptr ? nullptr : slot.client->Find(static_cast<uint32_t>(handle))) {
    ++object->pins;
    HoldPinned(*object);
    scratch_.named.push_back({object, &field, found.buffer == 0, found.index});
    host = object->host;
  }
  StoreValue(working(slot.offset), field.size, host);
}

bool Exchange::IsCallers(const Client& client) const {
  return client.owner == guest_.id && (client.user == request_.user || client.pid == pid() ||
                                       client.file == file() || client.file == file()->control);
}

Client* Exchange::HoldClient(uint64_t handle, Whose whose) {
  const auto suits = [&](const std::shared_ptr<Client>& client) REQUIRES(guest_.tenancy.mutex) {
    return client->root->guest == handle && (whose == Whose::kTenants || IsCallers(*client));
  };
  const auto held = std::ranges::find_if(scratch_.clients, suits);
  if (held != scratch_.clients.end()) return held->get();
  const auto found = guest_.tenancy.clients.find(static_cast<uint32_t>(handle));
  if (found == guest_.tenancy.clients.end() || !suits(found->second)) return nullptr;
  return scratch_.clients.emplace_back(found->second).get();
}

std::optional<uint32_t> Exchange::GpuOfInstance(uint64_t instance) {
  if (client_ == nullptr) return std::nullopt;
  for (const rm::GpuInfo& gpu : guest_.gpus) {
    if (guest_.host.DeviceInstance(client_->InDriver(*client_->root), gpu.gpu_id) == instance) {
      return gpu.gpu_id;
    }
  }
  return std::nullopt;
}

void Exchange::Forward() {
  CallDriver();
  TranslateReply();
}

uint32_t Exchange::ForwardForClient() {
  CallDriver();
  const uint32_t host = Working(Part::kArgument).Get("hObjectNew");
  for (Slot& slot : scratch_.slots) slot.substituted = true;
  TranslateReply();
  return host;
}

uint64_t Exchange::ForwardForAddress(std::string_view name) {
  CallDriver();
  const uint64_t address = Working(Part::kArgument).Get64(name);
  TranslateReply();
  return address;
}

void Exchange::CallDriver() {
  const rm::Field* status = walk().status;
  if (status == nullptr && call().params != nullptr && call().number < rm::NV_ESC_CARD_INFO) {
    broken_ = true;
  }
  if (broken_) return;
  result_ = Send(Bytes(Part::kArgument));
  succeeded_ =
      result_ == 0 && (status == nullptr || LoadValue(working(status->offset), 4) == rm::NV_OK);
}

int Exchange::Send(std::span<uint8_t> argument) const {
  const auto size = static_cast<uint32_t>(argument.size());
  const uint32_t request =
      call().kind == rm::CallKind::kUvm ? call().number : rm::EscapeRequest(call().number, size);
  return guest_.host.driver().Ioctl(file()->number, request, size == 0 ? nullptr : argument.data());
}

uint32_t Exchange::Repeat(std::span<uint8_t> argument) {
  if (broken_ || walk().status == nullptr || Send(argument) != 0)
    return rm::NV_ERR_OPERATING_SYSTEM;
  return static_cast<uint32_t>(LoadValue(&argument[walk().status->offset], 4));
}

void Exchange::TranslateReply() {
  const MutexLock lock(guest_.tenancy.mutex);
  for (const Slot& slot : scratch_.slots) TranslateOut(slot);
}

void Exchange::TranslateOut(const Slot& slot) {
  const rm::Field& field = *slot.field;
  uint8_t* const at = working(slot.offset);
  const uint64_t value = LoadValue(at, field.size);
  const bool untouched = value == slot.given && (!succeeded_ || field.direction != Direction::kOut);
  // The headers do not say which counts the driver writes back, and a count gives nothing away.
  if (field.role == Role::kBounded && !slot.substituted && !untouched) return;
  if (slot.substituted || field.direction == Direction::kIn || untouched ||
      field.role == Role::kPointer || field.role == Role::kAddress ||
      field.role == Role::kDescriptor) {
    std::memcpy(at, sent(slot.offset), field.size);
    return;
  }

  uint64_t shown = 0;
  switch (field.role) {
    case Role::kClient:
      for (const auto& [handle, client] : guest_.tenancy.clients) {
        if (client->root->host == value && IsCallers(*client)) shown = handle;
      }
      break;
    case Role::kObject:
      if (const Object* object = slot.client == nullptr
                                     ? nullptr
                                     : slot.client->FindByHost(static_cast<uint32_t>(value))) {
        shown = object->guest;
      }
      break;
    case Role::kGpuId:
      if (value == 0 || value == rm::NV0000_CTRL_GPU_INVALID_ID || guest_.HasGpu(value)) return;
      shown = rm::NV0000_CTRL_GPU_INVALID_ID;
      if (field.count == 1 && !call().repeats && succeeded_) foreign_gpu_ = true;
      break;
    case Role::kGpuUuid:
      if (field.size >= kUuidBytes && guest_.HasGpuUuid(at)) return;
      break;
    case Role::kDeviceInstance:  // Of a GPU that the call named, and that was checked.
      return;
    default:
      break;
  }
  std::memset(at, 0, field.size);
  StoreValue(at, field.size, shown);
}

void Exchange::Answer() {
  std::copy_n(sent(0), half_, working(0));
  if (const rm::Field* status = walk().status) StoreValue(working(status->offset), 4, rm::NV_OK);
  succeeded_ = true;
}

Verdict Exchange::Audit() const {
  if (broken_) return Denial{"the ABI table lacks a field of it", rm::NV_ERR_NOT_SUPPORTED};
  if (foreign_gpu_) return Denial{"it is about another's GPU", rm::NV_ERR_OBJECT_NOT_FOUND};
  return {};
}

int Exchange::Finish(const Verdict& verdict) {
  if (!verdict || verdict->has_reply) {
    for (uint32_t i = 0; i < walk().buffers.size(); ++i) {
      std::ranges::copy(WorkingBytes(i), request_.buffers[i].bytes.data());
    }
  }
  if (!verdict) return result_;
  const rm::Field* status = verdict->status == 0 ? nullptr : walk().status;
  if (status == nullptr) return -verdict->error;
  StoreValue(request_.buffers[0].bytes.data() + status->offset, 4, verdict->status);
  return 0;
}

Refusal Exchange::Describe(const Denial& denial) const {
  return {rm::CallName(walk().kind, walk().number), walk().number, walk().size, denial.why,
          denial.by_quota};
}

std::optional<uint32_t> Exchange::BufferOf(Part part) const {
  if (part == Part::kArgument ? walk().buffers.empty() : walk().params == 0) return std::nullopt;
  return part == Part::kArgument ? 0 : walk().params;
}

Params Exchange::ViewOf(Part part, size_t shift) {
  const std::optional<uint32_t> buffer = BufferOf(part);
  if (!buffer) return ViewOf(nullptr, nullptr);
  return ViewOf(walk().buffers[*buffer].layout, working(scratch_.starts[*buffer] + shift));
}

std::span<uint8_t> Exchange::WorkingBytes(uint32_t buffer) {
  return {working(scratch_.starts[buffer]), walk().buffers[buffer].bytes.size()};
}

std::span<uint8_t> Exchange::Bytes(Part part) {
  const std::optional<uint32_t> buffer = BufferOf(part);
  return buffer ? WorkingBytes(*buffer) : std::span<uint8_t>();
}

std::span<uint8_t> Exchange::BytesBehind(const rm::Field& pointer_in_params) {
  const auto found = std::ranges::find(walk().slots, &pointer_in_params, &rm::Walk::Slot::field);
  if (found == walk().slots.end() || found->child == 0) return {};
  return WorkingBytes(found->child);
}

void Exchange::Substitute(Part part, std::string_view name, uint64_t value, uint32_t index) {
  const Params view = Working(part);
  const rm::Field& field = view.FieldOf(name);
  if (index >= field.count) return;
  uint8_t* const at = view.Element(name, index).data();
  StoreValue(at, field.size, value);
  const auto offset = static_cast<size_t>(at - working(0));
  for (Slot& slot : scratch_.slots) slot.substituted |= slot.offset == offset;
  scratch_.slots.push_back({.offset = offset, .field = &field, .substituted = true});
}

Object* Exchange::ObjectIn(std::string_view name, Part part, uint32_t index) const {
  for (const Named& named : scratch_.named) {
    if (named.in_argument == (part == Part::kArgument) && named.index == index &&
        named.field->name == name) {
      return named.object;
    }
  }
  return nullptr;
}

std::shared_ptr<File> Exchange::NamedFile() const {
  return scratch_.files.size() > 1 ? scratch_.files.back() : nullptr;
}

}  // namespace gpukit::broker
