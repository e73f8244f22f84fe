#include "broker/engine/exchange.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

using rm::Direction;
using rm::Role;

constexpr size_t kMaxBuffers = 64;
constexpr size_t kMaxBufferBytes = 1 << 20;  // RMAPI_PARAM_COPY_MAX_PARAMS_SIZE.
constexpr size_t kMaxKeptBytes = 128 << 10;  // So that one huge call does not cost for ever.
constexpr uint32_t kIoctlType = 'F';
constexpr uint32_t kNoSuchGpu = 0xfffffffe;
constexpr uint32_t kUuidBytes = 16;

bool IsZero(const uint8_t* bytes, size_t size) {
  return std::all_of(bytes, bytes + size, [](uint8_t byte) { return byte == 0; });
}

// Callers leave anything in these, so they are cleared and not checked. The driver never reads the
// first, and the rule for sharing sets the second.
bool IsOftenIgnored(const rm::Field& field) {
  return field.name == "szName" || field.name == "sharePolicy.target";
}

// NV_PROCESSOR_UUID_CPU_DEFAULT: where UVM takes a GPU, it may take the CPU.
constexpr Uuid kCpuUuid = {0xa6, 0x5e, 0x0f, 0x4e, 0xd7, 0xd4, 0x7b, 0xa2,
                           0x50, 0x47, 0x41, 0x2c, 0x14, 0x2a, 0x77, 0x73};

// The rules of these put an address of the host's in the place of the guest's.
bool TranslatesAddresses(const rm::Call& call) {
  return call.kind == rm::CallKind::kEscape &&
         (call.number == rm::NV_ESC_RM_UNMAP_MEMORY ||
          call.number == rm::NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO ||
          call.number == rm::NV_ESC_RM_VID_HEAP_CONTROL);
}

// The driver takes the others only on the file that made their client, or one linked to it.
bool TakesAnyClient(const rm::Call& call) {
  return call.kind != rm::CallKind::kEscape || call.number == rm::NV_ESC_ALLOC_OS_EVENT ||
         call.number == rm::NV_ESC_FREE_OS_EVENT;
}

uint32_t ValueSize(const rm::Field& field) { return std::min<uint32_t>(field.size, 8); }

Denial Bad(const rm::Field& field, std::string_view what, uint32_t status) {
  return {std::string(field.name) + " " + std::string(what), status};
}

Denial Malformed() { return {"its buffers are not those that the ABI table describes"}; }

}  // namespace

Exchange::Scratch& Exchange::Spare() {
  thread_local Scratch spare;
  return spare;
}

Exchange::Exchange(Guest& guest, const Request& request)
    : guest_(guest), request_(request), scratch_(std::move(Spare())) {}

Exchange::~Exchange() {
  if (!scratch_.pinned.empty()) {
    const std::lock_guard lock(guest_.mutex);
    for (Object* object : scratch_.pinned) object->client->Unpin(*object);
  }
  scratch_.pinned.clear();
  scratch_.named.clear();
  scratch_.slots.clear();
  scratch_.blocks.clear();
  scratch_.clients.clear();
  scratch_.files.clear();
  if (scratch_.arena.size() <= kMaxKeptBytes) Spare() = std::move(scratch_);
}

Verdict Exchange::Identify() {
  number_ = rm::EscapeNumber(request_.request);
  size_ = rm::EscapeSize(request_.request);
  {
    const std::lock_guard lock(guest_.mutex);
    const auto found = guest_.files.find(request_.file);
    if (found == guest_.files.end()) return Denial{"the file is not open", 0, EBADF};
    scratch_.files.push_back(found->second);
  }
  const rm::Abi& abi = guest_.host.abi();
  const size_t given = request_.buffers.empty() ? 0 : request_.buffers[0].bytes.size();
  if (file()->node.kind == rm::Node::Kind::kUvm) {
    kind_ = rm::CallKind::kUvm;
    number_ = request_.request;
    size_ = static_cast<uint32_t>(given);
    call_ = abi.Find(kind_, number_);
    if (call_ == nullptr) return Denial{"it is not an allowed call", 0, ENOSYS};
    if (call_->params != nullptr) size_ = call_->params->size;
    if (call_->params == nullptr && given != 0) return Malformed();
  } else {
    // The driver ignores the type, so that it would take a terminal's request for one of its own.
    if (((request_.request >> 8) & 0xff) != kIoctlType) {
      return Denial{"its type is not NVIDIA's", 0, ENOTTY};
    }
    call_ = abi.FindEscape(number_, size_);
    if (call_ == nullptr) return Denial{"it is not an allowed call at this size"};
  }
  if (given == 0 && size_ != 0) return Denial{"it has no argument", 0, EFAULT};
  if (given != size_) return Malformed();
  if (Verdict verdict = Copy()) return verdict;

  if (call_->selector_offset == rm::kNoOffset) return {};
  kind_ = call_->selector;
  number_ = static_cast<uint32_t>(LoadValue(sent(call_->selector_offset), 4));
  size_ = Sent(Part::kArgument).Get32("paramsSize");
  selected_ = abi.Find(kind_, number_);
  if (selected_ != nullptr) return {};
  if (kind_ == rm::CallKind::kClass) {
    return Denial{"it is not an allowed class", rm::NV_ERR_INVALID_CLASS};
  }
  return Denial{"it is not an allowed control", rm::NV_ERR_NOT_SUPPORTED};
}

// The guest's memory may change under us, so each byte of it is read once.
Verdict Exchange::Copy() {
  if (request_.buffers.size() > kMaxBuffers) return Malformed();
  size_t total = 0;
  for (const Buffer& buffer : request_.buffers) {
    if (buffer.bytes.size() > kMaxBufferBytes) return Denial{"a buffer is larger than 1 MiB"};
    scratch_.blocks.push_back({total, buffer.bytes.size()});
    total += (buffer.bytes.size() + 7) & ~size_t{7};
  }
  half_ = total;
  scratch_.arena.assign(2 * total, 0);
  for (size_t i = 0; i < scratch_.blocks.size(); ++i) {
    std::ranges::copy(request_.buffers[i].bytes, sent(scratch_.blocks[i].offset));
  }
  std::copy_n(sent(0), total, working(0));
  if (!scratch_.blocks.empty()) {
    scratch_.blocks[0].layout = call_->params;
    scratch_.blocks[0].expected = true;
  }
  return {};
}

Verdict Exchange::Load() {
  for (uint32_t block = 0; block < scratch_.blocks.size(); ++block) {
    if (!scratch_.blocks[block].expected) return Malformed();
    if (Verdict verdict = Walk(block)) return verdict;
  }
  return {};
}

Verdict Exchange::Walk(uint32_t block) {
  const auto [start, size, layout, expected] = scratch_.blocks[block];
  if (layout == nullptr || layout->special.empty()) return {};
  if (size % layout->size != 0) return Malformed();
  for (size_t base = start; base < start + size; base += layout->size) {
    for (const rm::Field& field : layout->special) {
      if (field.when_offset != rm::kNoOffset &&
          LoadValue(sent(base + field.when_offset), 4) != field.when_value) {
        continue;
      }
      for (uint32_t i = 0; i < field.count; ++i) {
        scratch_.slots.push_back(
            {base + field.offset + size_t{i} * field.stride, base, &field, block, i});
        if (field.role != Role::kPointer) continue;
        if (Verdict verdict = Follow(scratch_.slots.back())) return verdict;
      }
    }
  }
  return {};
}

uint32_t Exchange::BufferAt(uint32_t parent, size_t pointer_offset) const {
  for (uint32_t i = parent + 1; i < request_.buffers.size(); ++i) {
    const Buffer& buffer = request_.buffers[i];
    if (buffer.parent == parent && buffer.pointer_offset == pointer_offset) return i;
  }
  return 0;
}

Verdict Exchange::Follow(const Slot& pointer) {
  const rm::Field& field = *pointer.field;
  const bool null = LoadValue(sent(pointer.offset), field.size) == 0;
  const rm::Layout* layout = field.target;
  uint64_t size = field.element_size;
  if (field.element_size != 0) {
    if (field.length_offset != rm::kNoOffset) {
      size *= LoadValue(sent(pointer.base + field.length_offset), 4);
    }
  } else if (selected_ == nullptr || pointer.block != 0) {
    return Malformed();
  } else {
    // The driver takes the size of a class's parameters from the class, whatever the caller says.
    layout = selected_->params;
    size = selected_->flat ? size_ : layout == nullptr ? 0 : layout->size;
    if (kind_ == rm::CallKind::kControl && size != 0 && (null || size != size_)) {
      return Denial{"its parameters have " + std::to_string(size) + " bytes in this driver",
                    null ? rm::NV_ERR_INVALID_ARGUMENT : rm::NV_ERR_INVALID_PARAM_STRUCT};
    }
  }

  StoreValue(working(pointer.offset), field.size, 0);
  if (null || size == 0) return {};
  const uint32_t child =
      BufferAt(pointer.block, pointer.offset - scratch_.blocks[pointer.block].offset);
  if (child == 0 || scratch_.blocks[child].size != size) {
    return Bad(field, "does not come with its " + std::to_string(size) + " bytes",
               rm::NV_ERR_INVALID_ARGUMENT);
  }
  Block& block = scratch_.blocks[child];
  block.layout = layout;
  block.expected = true;
  if (field.element_size == 0) params_block_ = child;
  StoreValue(working(pointer.offset), field.size,
             reinterpret_cast<uintptr_t>(working(block.offset)));
  return {};
}

bool Exchange::makes_client() const {
  return kind_ == rm::CallKind::kClass &&
         (number_ == rm::NV01_ROOT || number_ == rm::NV01_ROOT_NON_PRIV ||
          number_ == rm::NV01_ROOT_CLIENT);
}

Verdict Exchange::Translate() {
  {
    const std::lock_guard lock(guest_.mutex);
    const auto first = std::ranges::find_if(scratch_.slots, [](const Slot& slot) {
      return slot.block == 0 && slot.field->role == Role::kClient;
    });
    if (first != scratch_.slots.end() && !makes_client()) {
      client_ = HoldClient(LoadValue(sent(first->offset), 4));
      const bool ours =
          client_ != nullptr && (client_->file == file() || client_->file == file()->control);
      if (!ours && !TakesAnyClient(*call_)) {
        return Bad(*first->field, "is not a client of this file", rm::NV_ERR_INVALID_CLIENT);
      }
    }
    for (Slot& slot : scratch_.slots) {
      if (Verdict verdict = TranslateIn(slot)) return verdict;
      slot.given = LoadValue(working(slot.offset), ValueSize(*slot.field));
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
Verdict Exchange::TranslateIn(Slot& slot) {
  const rm::Field& field = *slot.field;
  if (field.role == Role::kPointer) return {};
  uint8_t* const at = working(slot.offset);
  const uint64_t value = LoadValue(sent(slot.offset), ValueSize(field));
  std::memset(at, 0, field.size);
  if (makes_client()) return {};
  if (field.role == Role::kObject) TranslateObject(slot, value);
  if (field.direction == Direction::kOut || IsOftenIgnored(field)) return {};

  switch (field.role) {
    case Role::kClient:
      return TranslateClient(slot, value);
    case Role::kAddress:
      // It stays 0 unless a rule fills it in.
      if (value != 0 && field.direction == Direction::kIn && !TranslatesAddresses(*call_)) {
        return Bad(field, "is an address in the guest", rm::NV_ERR_NOT_SUPPORTED);
      }
      return {};
    case Role::kDescriptor: {
      const auto number = static_cast<int>(value);
      const auto found = guest_.files.find(number);
      if (found == guest_.files.end()) {
        StoreValue(at, field.size, UINT64_MAX);
        if (number == -1 || field.count > 1) return {};
        return Bad(field, "is not an open file", rm::NV_ERR_INVALID_ARGUMENT);
      }
      scratch_.files.push_back(found->second);
      StoreValue(at, field.size, static_cast<uint64_t>(found->second->number));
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
    case Role::kData:
    case Role::kObject:
    case Role::kPointer:
    case Role::kProcessId:
      return {};
  }
  return Malformed();
}

Verdict Exchange::TranslateClient(Slot& slot, uint64_t handle) {
  if (handle == 0) return {};
  const Client* client = HoldClient(handle);
  StoreValue(working(slot.offset), slot.field->size, client == nullptr ? 0 : client->root->host);
  if (client != nullptr || slot.field->count > 1) return {};
  return Bad(*slot.field, "is not a client of this guest", rm::NV_ERR_INVALID_CLIENT);
}

// An unknown object is left to the driver to refuse, since it ignores many such fields.
void Exchange::TranslateObject(Slot& slot, uint64_t handle) {
  const rm::Field& field = *slot.field;
  slot.client = client_;
  if (field.client_offset != rm::kNoOffset) {
    const auto& special = scratch_.blocks[slot.block].layout->special;
    const auto owner = std::ranges::find(special, field.client_offset, &rm::Field::offset);
    const size_t step = owner != special.end() && slot.index < owner->count ? owner->stride : 0;
    const uint64_t client = LoadValue(sent(slot.base + field.client_offset + slot.index * step), 4);
    if (client != 0) slot.client = HoldClient(client);
  }
  if (field.direction == Direction::kOut || handle == 0) return;

  uint32_t host = handle == kSentinelHandle ? kSentinelHandle : kNoSuchHandle;
  if (Object* object =
          slot.client == nullptr ? nullptr : slot.client->Find(static_cast<uint32_t>(handle))) {
    ++object->pins;
    HoldPinned(*object);
    scratch_.named.push_back({object, &field, slot.block == 0});
    host = object->host;
  }
  StoreValue(working(slot.offset), field.size, host);
}

Client* Exchange::HoldClient(uint64_t handle) {
  for (const auto& client : scratch_.clients) {
    if (client->root->guest == handle) return client.get();
  }
  const auto found = guest_.clients.find(static_cast<uint32_t>(handle));
  if (found == guest_.clients.end()) return nullptr;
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
  const uint32_t host = Working(Part::kArgument).Get32("hObjectNew");
  for (Slot& slot : scratch_.slots) slot.substituted = true;
  TranslateReply();
  return host;
}

uint64_t Exchange::ForwardForAddress(std::string_view name) {
  CallDriver();
  const uint64_t address = Working(Part::kArgument).Get(name);
  TranslateReply();
  return address;
}

void Exchange::CallDriver() {
  const rm::Field* status = StatusField();
  if (status == nullptr && call_->params != nullptr && call_->number < rm::NV_ESC_CARD_INFO) {
    broken_ = true;
  }
  if (broken_) return;
  const auto size = static_cast<uint32_t>(Bytes(Part::kArgument).size());
  const uint32_t request =
      call_->kind == rm::CallKind::kUvm ? call_->number : rm::EscapeRequest(call_->number, size);
  result_ = guest_.host.driver().Ioctl(file()->number, request, size == 0 ? nullptr : working(0));
  succeeded_ =
      result_ == 0 && (status == nullptr || LoadValue(working(status->offset), 4) == rm::NV_OK);
}

void Exchange::TranslateReply() {
  const std::lock_guard lock(guest_.mutex);
  for (const Slot& slot : scratch_.slots) TranslateOut(slot);
}

void Exchange::TranslateOut(const Slot& slot) {
  const rm::Field& field = *slot.field;
  uint8_t* const at = working(slot.offset);
  const uint64_t value = LoadValue(at, ValueSize(field));
  const bool untouched = value == slot.given && (!succeeded_ || field.direction != Direction::kOut);
  if (slot.substituted || field.direction == Direction::kIn || untouched ||
      field.role == Role::kPointer || field.role == Role::kAddress ||
      field.role == Role::kDescriptor) {
    std::memcpy(at, sent(slot.offset), field.size);
    return;
  }

  uint64_t shown = 0;
  switch (field.role) {
    case Role::kClient:
      for (const auto& [handle, client] : guest_.clients) {
        if (client->root->host == value) shown = handle;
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
      if (field.count == 1 && !call_->repeats && succeeded_) foreign_gpu_ = true;
      break;
    case Role::kGpuUuid:
      if (field.size >= kUuidBytes && guest_.HasGpuUuid(at)) return;
      break;
    case Role::kDeviceInstance:
      return;  // Of a GPU that the call named, and that was checked.
    default:
      break;
  }
  std::memset(at, 0, field.size);
  StoreValue(at, ValueSize(field), shown);
}

void Exchange::Answer() {
  std::copy_n(sent(0), half_, working(0));
  if (const rm::Field* status = StatusField()) StoreValue(working(status->offset), 4, rm::NV_OK);
  succeeded_ = true;
}

Verdict Exchange::Audit() const {
  if (broken_) return Denial{"the ABI table lacks a field of it", rm::NV_ERR_NOT_SUPPORTED};
  if (foreign_gpu_) return Denial{"it is about another's GPU", rm::NV_ERR_OBJECT_NOT_FOUND};
  return {};
}

int Exchange::Finish(const Verdict& verdict) {
  if (!verdict || verdict->has_reply) {
    for (size_t i = 0; i < scratch_.blocks.size(); ++i) {
      const Block& block = scratch_.blocks[i];
      std::copy_n(working(block.offset), block.size, request_.buffers[i].bytes.data());
    }
  }
  if (!verdict) return result_;
  const rm::Field* status = verdict->status == 0 ? nullptr : StatusField();
  if (status == nullptr) return -verdict->error;
  StoreValue(request_.buffers[0].bytes.data() + status->offset, 4, verdict->status);
  return 0;
}

Refusal Exchange::Describe(const Denial& denial) const {
  return {rm::CallName(kind_, number_), number_, size_, denial.why};
}

const rm::Field* Exchange::StatusField() const {
  const Block* block = BlockOf(Part::kArgument);
  if (block == nullptr || block->layout == nullptr) return nullptr;
  if (call_->kind == rm::CallKind::kUvm) return block->layout->Find("rmStatus");
  // The escapes from here on are the kernel module's own, and fail with an errno.
  if (call_->number >= rm::NV_ESC_CARD_INFO) return nullptr;
  const rm::Field* status = block->layout->Find("status");
  return status != nullptr ? status : block->layout->Find("params.status");
}

const Exchange::Block* Exchange::BlockOf(Part part) const {
  if (part == Part::kArgument) return scratch_.blocks.empty() ? nullptr : scratch_.blocks.data();
  return params_block_ == 0 ? nullptr : &scratch_.blocks[params_block_];
}

View Exchange::ViewOf(Part part, size_t shift) {
  const Block* block = BlockOf(part);
  if (block == nullptr || block->size == 0) return {nullptr, working(0), broken_};
  return {block->layout, working(block->offset + shift), broken_};
}

std::span<uint8_t> Exchange::Bytes(Part part) {
  const Block* block = BlockOf(part);
  if (block == nullptr) return {};
  return {working(block->offset), block->size};
}

std::span<uint8_t> Exchange::BytesBehind(const rm::Field& pointer_in_params) {
  const uint32_t child = params_block_ == 0 ? 0 : BufferAt(params_block_, pointer_in_params.offset);
  if (child == 0) return {};
  return {working(scratch_.blocks[child].offset), scratch_.blocks[child].size};
}

void Exchange::Substitute(Part part, std::string_view name, uint64_t value, uint32_t index) {
  const View view = Working(part);
  const rm::Field& field = view.Field(name);
  if (index >= field.count) return;
  uint8_t* const at = view.At(field, index);
  StoreValue(at, field.size, value);
  const auto offset = static_cast<size_t>(at - working(0));
  for (Slot& slot : scratch_.slots) slot.substituted |= slot.offset == offset;
  scratch_.slots.push_back({.offset = offset, .field = &field, .substituted = true});
}

Object* Exchange::ObjectIn(std::string_view name) const {
  for (const Named& named : scratch_.named) {
    if (named.in_argument && named.field->name == name) return named.object;
  }
  return nullptr;
}

std::shared_ptr<File> Exchange::NamedFile() const {
  return scratch_.files.size() > 1 ? scratch_.files.back() : nullptr;
}

}  // namespace gpukit::broker
