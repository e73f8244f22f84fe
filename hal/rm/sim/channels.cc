#include "hal/rm/sim/channels.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <set>
#include <vector>

#include "hal/rm/sim/chip.h"
#include "hal/rm/sim/events.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// Not from 0, so that a token which was never asked for rings nothing.
constexpr uint32_t kFirstChannel = 8;
constexpr uint32_t kChannelLimit = 2048;

// clc361.h, and Nvc56fControl.
constexpr uint64_t kUsermodeSize = 0x10000;
constexpr uint64_t kNotifyChannelPending = 0x90;
constexpr uint64_t kUserdSize = 0x200;
constexpr uint64_t kUserdReference = 0x48;
constexpr uint64_t kUserdGpGet = 0x88;
constexpr uint64_t kUserdGpPut = 0x8c;
constexpr uint32_t kSilent = UINT32_MAX;  // What the doorbell holds between two rings.

uint32_t* WordOf(Memory* memory, uint64_t offset) {
  return memory == nullptr ? nullptr : reinterpret_cast<uint32_t*>(memory->From(offset).data());
}

// Fills an NvNotification. Its status comes last.
void Notify(const Channel& channel, uint64_t index, uint32_t info32, uint32_t info16) {
  const std::shared_ptr<Memory> memory = channel.error_notifier.lock();
  uint32_t* words = memory && memory->writable() ? WordOf(memory.get(), index * 16) : nullptr;
  if (words == nullptr) return;
  const uint64_t time = GpuTime();
  std::memcpy(words, &time, sizeof(time));
  words[2] = info32;
  __atomic_store_n(&words[3], 0xffff0000 | info16, __ATOMIC_RELEASE);
}

std::vector<std::shared_ptr<Channel>> ChannelsOf(Fifo& fifo, const ChannelGroup* group = nullptr) {
  std::erase_if(fifo.channels, [](const auto& entry) { return entry.second.expired(); });
  std::vector<std::shared_ptr<Channel>> channels;
  for (const auto& [id, weak] : fifo.channels) {
    if (group == nullptr || weak.lock()->group.get() == group) channels.push_back(weak.lock());
  }
  return channels;
}

uint32_t ConstructDoorbell(Fifo& fifo, Object& object) {
  if (!fifo.doorbell) {
    auto page = std::make_shared<Memory>(Memory::Kind::kRegisters, *object.gpu, kUsermodeSize);
    uint32_t* word = WordOf(page.get(), kNotifyChannelPending);
    if (word == nullptr) return NV_ERR_INSUFFICIENT_RESOURCES;
    *word = kSilent;
    fifo.doorbell = std::move(page);
  }
  object.memory = fifo.doorbell;
  return NV_OK;
}

// Leaves `notifier` alone if the field is 0.
uint32_t FindNotifier(Client& client, Params& params, std::weak_ptr<Memory>& notifier) {
  const Object* object = client.Find(params.Get("hObjectError"));
  if (object == nullptr) return NV_OK;
  if (!object->memory) return object->claim ? NV_ERR_NOT_SUPPORTED : NV_ERR_INVALID_STATE;
  notifier = object->memory;
  return NV_OK;
}

// kchangrpapiConstruct.
uint32_t ConstructGroup(Client& client, Params& params, Object& object) {
  const uint32_t engine = params.Get("engineType");
  if (engine > NV2080_ENGINE_TYPE_GRAPHICS && !IsCopyEngine(engine)) return NV_ERR_INVALID_ARGUMENT;
  object.space = client.FindSpace(object.parent, params.Get("hVASpace"));
  if (!object.space) return NV_ERR_INVALID_OBJECT_HANDLE;
  object.group = std::make_shared<ChannelGroup>();
  object.group->engine = std::max(engine, NV2080_ENGINE_TYPE_GRAPHICS);
  return FindNotifier(client, params, object.group->error_notifier);
}

// A channel that hangs from a device gets a group of its own.
uint32_t JoinGroup(Client& client, Params& params, Object& object) {
  const Object& parent = *client.Find(object.parent);
  const Object* share = client.Find(params.Get("hContextShare"));
  if (!parent.group)
    return share ? NV_ERR_INVALID_ARGUMENT : ConstructGroup(client, params, object);
  if (params.Get("hVASpace") != 0) return NV_ERR_INVALID_ARGUMENT;
  if (share && (share->class_id != FERMI_CONTEXT_SHARE_A || share->group != parent.group)) {
    return NV_ERR_INVALID_OBJECT_HANDLE;
  }
  object.group = parent.group;
  object.space = share ? share->space : parent.space;
  return NV_OK;
}

// kchannelConstruct.
uint32_t ConstructChannel(Fifo& fifo, Client& client, Params& params, Object& object) {
  const uint32_t entries = params.Get("gpFifoEntries");
  const uint64_t ring = params.Get64("gpFifoOffset");
  if (entries < 2 || !std::has_single_bit(entries) || ring % 8 != 0) return NV_ERR_INVALID_ARGUMENT;
  if (const uint32_t status = JoinGroup(client, params, object); status != NV_OK) return status;
  Channel channel = {.pushbuffer = Pushbuffer(ring, entries),
                     .gpu = *object.gpu,
                     .id = kFirstChannel,
                     .group = object.group,
                     .space = object.space,
                     .error_notifier = object.group->error_notifier};
  if (const uint32_t status = FindNotifier(client, params, channel.error_notifier);
      status != NV_OK) {
    return status;
  }
  if (const Object* userd = client.Find(params.Get("hUserdMemory"))) {
    channel.userd = userd->memory;
    channel.userd_offset = params.Get64("userdOffset");
    if (!userd->memory || !userd->memory->writable()) return NV_ERR_INVALID_OBJECT_HANDLE;
    if (channel.userd_offset % kUserdSize != 0 ||
        !Within(channel.userd_offset, kUserdSize, userd->memory->size())) {
      return NV_ERR_INVALID_ARGUMENT;
    }
  } else {
    // The caller then maps the channel itself.
    channel.userd = object.memory =
        std::make_shared<Memory>(Memory::Kind::kRegisters, channel.gpu, kPage);
  }
  uint32_t* userd = WordOf(channel.userd.lock().get(), channel.userd_offset);
  while (channel.id < kChannelLimit && !fifo.channels[channel.id].expired()) ++channel.id;
  if (userd == nullptr || channel.id == kChannelLimit) return NV_ERR_INSUFFICIENT_RESOURCES;
  std::memset(userd, 0, kUserdSize);
  fifo.last_token = std::max(fifo.last_token, channel.id);
  params.Set("cid", channel.id);
  object.channel = std::make_shared<Channel>(std::move(channel));
  fifo.channels[object.channel->id] = object.channel;
  return NV_OK;
}

// kchannelIsSchedulable.
uint32_t Schedule(const std::vector<std::shared_ptr<Channel>>& channels, bool enable) {
  for (const auto& channel : channels) {
    if (channel->space->external && !IsCopyEngine(channel->group->engine) && !channel->bound) {
      return NV_ERR_INVALID_STATE;
    }
  }
  for (const auto& channel : channels) {
    channel->scheduled = enable;
    if (enable) channel->disabled = false;
  }
  return NV_OK;
}

uint32_t ListChannels(Client& client, Params& params) {
  const auto* handles = static_cast<const uint8_t*>(params.GetPointer("pChannelHandleList"));
  auto* ids = static_cast<uint8_t*>(params.GetPointer("pChannelList"));
  const uint32_t count = params.Get("numChannels");
  if (count == 0 || handles == nullptr || ids == nullptr) return NV_ERR_INVALID_ARGUMENT;
  for (size_t i = 0; i < count; ++i) {
    uint32_t handle = 0;
    std::memcpy(&handle, handles + (4 * i), 4);
    const Object* object = client.Find(handle);
    const uint32_t id = object != nullptr && object->channel ? object->channel->id : UINT32_MAX;
    std::memcpy(ids + (4 * i), &id, 4);
  }
  return NV_OK;
}

uint32_t DisableChannels(Machine& machine, Params& params) {
  const uint32_t count = params.Get("numChannels");
  if (params.Get64("pRunlistPreemptEvent") != 0) return NV_ERR_INSUFFICIENT_PERMISSIONS;
  if (count > params.Count("hChannelList")) return NV_ERR_INVALID_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    Object* object = nullptr;
    const uint32_t status =
        machine.Borrow(params.Get("hClientList", i), params.Get("hChannelList", i), object);
    if (status != NV_OK) return status;
    if (!object->channel) return NV_ERR_INVALID_CHANNEL;
    object->channel->disabled = params.Get("bDisable") != 0;
  }
  return NV_OK;
}

uint32_t DescribeEngineObject(Client& client, const Object& channel, Params& params) {
  const Object* object = client.Find(params.Get("hObject"));
  if (object == nullptr || client.Find(object->parent) != &channel) return NV_ERR_OBJECT_NOT_FOUND;
  const uint32_t engine = channel.group->engine;
  params.Set("classEngineID", object->class_id);
  params.Set("classID", object->class_id);
  params.Set("engineID",
             IsCopy(object->class_id) && !IsCopyEngine(engine) ? NV2080_ENGINE_TYPE_COPY0 : engine);
  return NV_OK;
}

// No multiprocessor ever runs, so only a bad address is there to report.
uint32_t ReadErrorStates(Client& client, Params& params) {
  const uint32_t handle = params.Get("hTargetChannel"), count = params.Get("numSMsToRead");
  const Object* target = client.Find(handle);
  if (target == nullptr || !target->group) return NV_ERR_INVALID_CHANNEL;
  std::memset(params.data(), 0, params.layout()->size);
  params.Set("hTargetChannel", handle);
  params.Set("numSMsToRead", count);
  params.Set("mmuFault.valid",
             target->channel && target->channel->xid == ROBUST_CHANNEL_FIFO_ERROR_MMU_ERR_FLT);
  return NV_OK;
}

// As on hardware, the whole group goes.
void Stop(Machine& machine, const Channel& culprit, const Failure& failure) {
  std::fprintf(stderr, "gpukit: simulated GPU %u stops channel %u (Xid %u) at %s\n", culprit.gpu,
               culprit.id, failure.xid, failure.cause.c_str());
  for (const auto& channel : ChannelsOf(machine.fifo(culprit.gpu), culprit.group.get())) {
    channel->xid = failure.xid;
    Notify(*channel, 0, failure.xid, channel->group->engine);
  }
  PostError(machine, culprit.gpu, *culprit.group);
}

bool Run(Machine& machine, Channel& channel) {
  const std::shared_ptr<Memory> memory = channel.userd.lock();
  uint32_t* userd = WordOf(memory.get(), channel.userd_offset);
  if (userd == nullptr || channel.xid != 0 || !channel.scheduled || channel.disabled) return false;
  if (std::exchange(channel.rung, false)) {
    channel.put = __atomic_load_n(&userd[kUserdGpPut / 4], __ATOMIC_ACQUIRE);
  }
  ChannelGroup& group = *channel.group;
  const uint32_t copy_class = CopyClass(machine.profile().gpus[channel.gpu]);
  Mmu mmu(*channel.space, copy_class >= HOPPER_DMA_COPY_A);
  channel.pushbuffer.Run(channel.put, {IsCopyEngine(group.engine), copy_class, group.compute_class},
                         mmu);
  group.slice_left -= static_cast<int64_t>(mmu.spent());
  if (mmu.worked()) {
    __atomic_store_n(&userd[kUserdReference / 4], channel.pushbuffer.reference(), __ATOMIC_RELEASE);
    __atomic_store_n(&userd[kUserdGpGet / 4], channel.pushbuffer.get(), __ATOMIC_RELEASE);
  }
  if (mmu.interrupted()) PostInterrupt(machine, channel.gpu, group.engine);
  if (mmu.failure()) Stop(machine, channel, *mmu.failure());
  return mmu.worked();
}

Progress RunRound(Machine& machine, uint32_t gpu, bool rung) {
  bool worked = false, wants_time = false;
  std::set<ChannelGroup*> groups;
  for (const auto& channel : ChannelsOf(machine.fifo(gpu))) {
    channel->rung = channel->rung || rung;
    groups.insert(channel->group.get());
    if (channel->group->slice_left > 0) {
      worked = Run(machine, *channel) || worked;
    } else if (channel->scheduled && !channel->disabled && channel->group->time_slice != 0) {
      wants_time = true;
    }
  }
  machine.run_list().SetBusy(gpu, worked || wants_time);
  if (worked || !wants_time) return worked ? Progress::kWorks : Progress::kIdle;
  if (!machine.run_list().NextRound(gpu)) return Progress::kWaits;
  for (ChannelGroup* const group : groups) {
    const auto slice = static_cast<int64_t>(std::min<uint64_t>(group->time_slice, UINT32_MAX));
    group->slice_left = std::min<int64_t>(group->slice_left, 0) + (slice * kBytesPerMicrosecond);
  }
  return Progress::kWorks;
}

}  // namespace

uint32_t ConstructForChannels(Machine& machine, Client& client, Params& params, Object& object) {
  Fifo& fifo = machine.fifo(*object.gpu);
  const Object& parent = *client.Find(object.parent);
  if (IsUsermode(object.class_id)) return ConstructDoorbell(fifo, object);
  if (IsChannel(object.class_id)) return ConstructChannel(fifo, client, params, object);
  if (IsCompute(object.class_id)) {
    if (IsCopyEngine(parent.group->engine)) return NV_ERR_INVALID_ARGUMENT;
    constexpr uint64_t kContextBytes = 0x52f000;  // As an H100 reports with driver 580.
    if (!parent.group->context)
      parent.group->context = machine.TakeVideo(*object.gpu, kContextBytes);
    if (!parent.group->context) return NV_ERR_NO_MEMORY;
    parent.group->compute_class = object.class_id;
    return NV_OK;
  }
  switch (object.class_id) {
    case KEPLER_CHANNEL_GROUP_A:
      return ConstructGroup(client, params, object);
    case FERMI_CONTEXT_SHARE_A:
      object.group = parent.group;
      object.space = client.FindSpace(parent.parent, params.Get("hVASpace"));
      return object.space ? NV_OK : NV_ERR_INVALID_OBJECT_HANDLE;
    case GT200_DEBUGGER: {
      Object* target = nullptr;
      const uint32_t owner = params.Get("hAppClient");
      const uint32_t status =
          machine.Borrow(owner == 0 ? client.handle : owner, params.Get("hClass3dObject"), target);
      if (status != NV_OK) return status;
      return IsCompute(target->class_id) ? NV_OK : NV_ERR_INVALID_OBJECT;
    }
    default:
      return NV_OK;
  }
}

std::optional<uint32_t> ControlChannels(Machine& machine, Client& client, Object& object,
                                        std::string_view control, Params& params) {
  // Work can be preempted anywhere, so these have nothing to change.
  constexpr std::string_view kWithoutEffect[] = {
      "NV0080_CTRL_CMD_GR_SET_TPC_PARTITION_MODE",
      "NV2080_CTRL_CMD_GR_SET_CTXSW_PREEMPTION_MODE",
      "NV83DE_CTRL_CMD_DEBUG_CLEAR_ALL_SM_ERROR_STATES",
      "NV83DE_CTRL_CMD_DEBUG_SET_EXCEPTION_MASK",
      "NV83DE_CTRL_CMD_DEBUG_SET_MODE_ERRBAR_DEBUG",
      "NV83DE_CTRL_CMD_DEBUG_SET_MODE_MMU_DEBUG",
      "NVA06C_CTRL_CMD_PREEMPT",
  };
  if (std::ranges::count(kWithoutEffect, control) != 0) return NV_OK;
  if (control == "NV0080_CTRL_CMD_FIFO_GET_CHANNELLIST") return ListChannels(client, params);
  if (control == "NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS") return DisableChannels(machine, params);
  if (control == "NV83DE_CTRL_CMD_DEBUG_READ_ALL_SM_ERROR_STATES") {
    return ReadErrorStates(client, params);
  }
  if (control == "NV2080_CTRL_CMD_GR_GET_CTX_BUFFER_SIZE") {
    const Object* channel = client.Find(params.Get("hChannel"));
    if (channel == nullptr || !channel->channel) return NV_ERR_INVALID_CHANNEL;
    params.Set("totalBufferSize", channel->group->context ? channel->group->context->size() : 0);
    return NV_OK;
  }
  if (!object.group) return std::nullopt;
  if (control.ends_with("_TIMESLICE")) {
    if (control == "NVA06C_CTRL_CMD_SET_TIMESLICE")
      object.group->time_slice = params.Get64("timesliceUs");
    params.Set("timesliceUs", object.group->time_slice);
    return NV_OK;
  }
  if (control == "NVA06C_CTRL_CMD_GPFIFO_SCHEDULE") {
    return Schedule(ChannelsOf(machine.fifo(*object.gpu), object.group.get()),
                    params.Get("bEnable") != 0);
  }
  if (control == "NVA06C_CTRL_CMD_BIND" || control == "NVA06F_CTRL_CMD_BIND") {
    const uint32_t engine = params.Get("engineType");
    if (engine != NV2080_ENGINE_TYPE_GRAPHICS && !IsCopyEngine(engine)) {
      return NV_ERR_INVALID_ARGUMENT;
    }
    object.group->engine = engine;
    return NV_OK;
  }
  if (!object.channel) return std::nullopt;
  if (control == "NVA06F_CTRL_CMD_GPFIFO_SCHEDULE") {
    return Schedule({object.channel}, params.Get("bEnable") != 0);
  }
  if (control == "NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN") {
    params.Set("workSubmitToken", object.channel->id);
    Notify(*object.channel, 1, object.channel->id, 0);  // kchannelNotifyWorkSubmitToken
    return NV_OK;
  }
  if (control.ends_with("_GET_CLASS_ENGINEID")) return DescribeEngineObject(client, object, params);
  return std::nullopt;
}

Progress RunChannels(Machine& machine) {
  Progress progress = Progress::kIdle;
  for (uint32_t gpu = 0; gpu < machine.profile().gpus.size(); ++gpu) {
    Fifo& fifo = machine.fifo(gpu);
    uint32_t* doorbell = WordOf(fifo.doorbell.get(), kNotifyChannelPending);
    if (doorbell == nullptr) continue;
    // A token may have overwritten others since the last look, so it stands for every channel.
    const uint32_t token = __atomic_exchange_n(doorbell, kSilent, __ATOMIC_ACQ_REL);
    const bool rung = token >= kFirstChannel && token <= fifo.last_token;
    progress = std::max(progress, RunRound(machine, gpu, rung));
  }
  return progress;
}

bool HasChannels(Machine& machine) {
  for (uint32_t gpu = 0; gpu < machine.profile().gpus.size(); ++gpu) {
    for (const auto& [id, channel] : machine.fifo(gpu).channels) {
      if (!channel.expired()) return true;
    }
  }
  return false;
}

}  // namespace gpukit::rm::simulated
