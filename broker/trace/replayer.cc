#include "broker/trace/replayer.h"

#include <unistd.h>

#include <cstddef>
#include <string_view>

#include "broker/trace/devices.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

using rm::Role;

constexpr uint32_t kNoSuchHandle = 0xfffffffe;

// Plain data that no two runs need agree on: clocks, and places in video memory.
constexpr std::pair<std::string_view, std::string_view> kUnsteady[] = {
    {"NV2080_CTRL_TIMER_GET_GPU_CPU_TIME_CORRELATION_INFO_PARAMS", "samples[].cpuTime"},
    {"NV2080_CTRL_TIMER_GET_GPU_CPU_TIME_CORRELATION_INFO_PARAMS", "samples[].gpuTime"},
    {"NV2080_CTRL_TIMER_GET_TIME_PARAMS", "time_nsec"},
    {"NV_MEMORY_ALLOCATION_PARAMS", "offset"},
    {"NVOS32_PARAMETERS", "data.AllocSize.offset"},
    {"NVOS32_PARAMETERS", "data.AllocSizeRange.offset"},
};

void Steady(const rm::Layout* layout, Buffer& buffer) {
  for (const auto& [layout_name, field_name] : kUnsteady) {
    if (layout == nullptr || layout->name != layout_name) continue;
    const rm::Field* field = layout->Find(field_name);
    if (field == nullptr || !rm::IsPresent(*field, buffer.before.data())) continue;
    for (uint32_t i = 0; i < field->count; ++i) {
      Store(buffer.after, field->offset + size_t{i} * field->stride, field->size, 0);
    }
  }
}

bool IsHandle(const Slot& slot) {
  return slot.field->role == Role::kClient || slot.field->role == Role::kObject;
}

// A client's handle is also that of an object within it.
uint32_t ScopeOf(const Slot& slot, uint64_t recorded_handle) {
  return slot.field->role == Role::kClient || recorded_handle == slot.client ? 0 : slot.client;
}

bool Pad(const Decoded& decoded, Event& event) {
  const size_t had = event.buffers.size();
  for (const rm::Walk::Gap& gap : decoded.gaps) {
    if (gap.field == nullptr || event.buffers.size() == kMaxBuffers) continue;
    event.buffers.push_back({gap.parent, gap.pointer_offset, Bytes(gap.size), Bytes(gap.size)});
  }
  return event.buffers.size() != had;
}

}  // namespace

Replayer::~Replayer() {
  while (!files_.empty()) Close(files_.begin()->first);
}

Replayed Replayer::Play(const Event& recorded) {
  Replayed out = {.event = recorded};
  if (recorded.op == Event::Op::kOpen) {
    out.event.result = Open(recorded.fd, recorded.node);
    if (recorded.fd < 0) Close(recorded.fd);
  } else if (recorded.op == Event::Op::kClose) {
    Close(recorded.fd);
  } else {
    Ioctl(recorded, out);
  }
  return out;
}

int Replayer::Open(int fd, rm::Node node) {
  Close(fd);
  return files_[fd] = device_.Open(node);
}

void Replayer::Close(int fd) {
  if (const int file = FileOf(fd); file >= 0) device_.Close(file);
  files_.erase(fd);
}

int Replayer::FileOf(int fd) const {
  const auto found = files_.find(fd);
  return found == files_.end() || found->second < 0 ? -1 : found->second;
}

void Replayer::Ioctl(const Event& recorded, Replayed& out) {
  if (recorded.node_is_guessed && !files_.contains(recorded.fd)) {
    rm::Node node = recorded.node;
    const auto& gpus = device_.welcome().gpus;
    if (node.kind == rm::Node::Kind::kGpu && !gpus.empty()) node.minor = gpus[0].minor;
    Open(recorded.fd, node);
  }
  out.decoded = Decode(abi_, out.event);
  out.padded = !recorded.has_reply && Pad(out.decoded, out.event);
  if (out.padded) out.decoded = Decode(abi_, out.event);
  const Decoded& decoded = out.decoded;
  if (!decoded.obstacle.empty()) return;

  const bool makes_client = decoded.makes_client;
  Event live = out.event;
  live.fd = FileOf(recorded.fd);
  for (const Slot& slot : decoded.slots) {
    Bytes& bytes = live.buffers[slot.buffer].before;
    if (!makes_client || !IsHandle(slot)) slot.Set(bytes, ToLive(slot, slot.Get(bytes)));
  }
  Perform(device_, static_cast<uint32_t>(getpid()), live);

  const bool succeeded = Succeeded(decoded, live);
  const bool named = recorded.has_reply && Succeeded(decoded, recorded);
  for (const Slot& slot : decoded.slots) {
    Buffer& buffer = live.buffers[slot.buffer];
    const Buffer& old = out.event.buffers[slot.buffer];
    const Role role = slot.field->role;
    const auto value = static_cast<uint32_t>(slot.Get(buffer.after));
    if (slot.field->creates && succeeded && value != 0) {
      const auto name = static_cast<uint32_t>(slot.Get(named ? old.after : old.before));
      if (name != 0) Bind({makes_client ? 0 : slot.client, name}, value);
      if (name == 0 && makes_client && !recorded.has_reply) unnamed_clients_.push_back(value);
      slot.Set(buffer.after, name != 0 ? name : kNoSuchHandle);
    } else if (IsHandle(slot) && !makes_client &&
               (value != slot.Get(buffer.before) ||
                (succeeded && slot.field->direction == rm::Direction::kOut))) {
      slot.Set(buffer.after, ToRecorded(slot, value));
    } else if (IsHandle(slot) || role == Role::kPointer || role == Role::kAddress ||
               role == Role::kDescriptor) {
      slot.Set(buffer.after, slot.Get(old.before));
    }
  }
  out.event.result = live.result;
  out.event.has_reply = true;
  for (size_t i = 0; i < live.buffers.size(); ++i) {
    out.event.buffers[i].after = std::move(live.buffers[i].after);
    Steady(decoded.layouts[i], out.event.buffers[i]);
  }
}

uint64_t Replayer::ToLive(const Slot& slot, uint64_t value) {
  const Role role = slot.field->role;
  // Perform then points those that have a buffer at it.
  if (role == Role::kPointer || role == Role::kAddress) return 0;
  if (role == Role::kDescriptor) return static_cast<uint64_t>(FileOf(static_cast<int>(value)));
  if (!IsHandle(slot) || value == 0 || slot.field->creates ||
      slot.field->direction == rm::Direction::kOut) {
    return value;
  }
  const Name name = {ScopeOf(slot, value), static_cast<uint32_t>(value)};
  if (name.first == 0 && !live_.contains(name) && !unnamed_clients_.empty()) {
    Bind(name, unnamed_clients_.front());
    unnamed_clients_.pop_front();
  }
  const auto found = live_.find(name);
  return found == live_.end() ? value : found->second;
}

uint64_t Replayer::ToRecorded(const Slot& slot, uint64_t value) const {
  const auto handle = static_cast<uint32_t>(value);
  auto found = recorded_.find({slot.field->role == Role::kClient ? 0 : slot.client, handle});
  if (found == recorded_.end()) found = recorded_.find({0, handle});
  return found == recorded_.end() ? value : found->second;
}

void Replayer::Bind(Name recorded, uint32_t live) {
  // The driver has used a freed handle again, and the old name must not reach the new object.
  const auto former = recorded_.find({recorded.first, live});
  if (former != recorded_.end()) {
    uint32_t& stale = live_[{recorded.first, former->second}];
    if (stale == live) stale = kNoSuchHandle;
  }
  live_[recorded] = live;
  recorded_[{recorded.first, live}] = recorded.second;
}

}  // namespace gpukit::trace
