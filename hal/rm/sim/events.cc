#include "hal/rm/sim/events.h"

#include <fcntl.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "hal/rm/sim/channels.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// NV2080_CTRL_EVENT_SET_NOTIFICATION_ACTION_*
enum Action : uint8_t { kDisable, kSingle, kRepeat };

int MakeSignal(File& file) {
  if (file.signal) return 0;
  Descriptor signal(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (signal.get() < 0) return -signal.error();
  file.signal = std::make_shared<Descriptor>(std::move(signal));
  return 0;
}

Object* SourceOf(Machine& machine, const Event& event) {
  Client* client = machine.FindClient(event.source_client);
  return client == nullptr ? nullptr : client->Find(event.source);
}

template <typename Predicate>
void Post(Machine& machine, uint32_t gpu, Predicate wanted) {
  std::erase_if(machine.events(), [](const auto& event) { return event.expired(); });
  for (const std::weak_ptr<Event>& weak : machine.events()) {
    const std::shared_ptr<Event> event = weak.lock();
    Object* source = SourceOf(machine, *event);
    const std::shared_ptr<Descriptor> signal = event->signal.lock();
    if (signal && source != nullptr && source->gpu == gpu && wanted(*event, *source)) {
      eventfd_write(signal->get(), 1);
    }
  }
}

// gpuNotifySubDeviceEvent.
bool TakeNotification(Object& subdevice, uint32_t index) {
  const auto found = subdevice.notifications.find(index);
  if (found == subdevice.notifications.end()) return false;
  if (found->second == kSingle) subdevice.notifications.erase(found);
  return true;
}

}  // namespace

int LendEvents(File& file, Descriptor& events) {
  if (file.node.kind == Node::Kind::kUvm) return -EINVAL;
  if (const int error = MakeSignal(file); error != 0) return error;
  events = Descriptor(fcntl(file.signal->get(), F_DUPFD_CLOEXEC, 0));
  return events.get() < 0 ? -events.error() : 0;
}

// The field `fd` is only a name. The event belongs to the file that the call is made on.
uint32_t AllocOsEvent(Machine& machine, int file, Params& call) {
  const std::pair name(call.Get("hClient"), call.Get("fd"));
  File& own = *machine.FindFile(file);
  if (machine.FindOsEvent(name) != nullptr || MakeSignal(own) != 0) {
    return NV_ERR_INSUFFICIENT_RESOURCES;
  }
  // A pointer with a count of its own, so that events which name it see it go.
  own.os_events[name] =
      std::shared_ptr<Descriptor>(own.signal.get(), [keep = own.signal](auto*) {});
  return NV_OK;
}

uint32_t FreeOsEvent(Machine& machine, Params& call) {
  const std::pair name(call.Get("hClient"), call.Get("fd"));
  File* file = machine.FindOsEvent(name);
  if (file == nullptr) return NV_ERR_INVALID_EVENT;
  file->os_events.erase(name);
  return NV_OK;
}

uint32_t ConstructEvent(Machine& machine, Client& client, Params& params, Object& object) {
  const uint32_t owner = params.Get("hParentClient"), index = params.Get("notifyIndex");
  // rmapiFixupAllocParams.
  if (params.Get("hSrcResource") == 0) params.Set("hSrcResource", object.parent);
  Event event = {.source_client = owner == 0 ? client.handle : owner,
                 .source = params.Get("hSrcResource"),
                 .index = Bits(index, 15, 0),
                 .non_stall = (index & NV01_EVENT_NONSTALL_INTR) != 0};
  const Object* source = SourceOf(machine, event);
  const uint32_t id = source == nullptr ? NV01_DEVICE_0 : source->class_id;
  if (id != NV01_ROOT_CLIENT && id != NV20_SUBDEVICE_0 && id != GT200_DEBUGGER && !IsChannel(id) &&
      !IsCopy(id) && !IsCompute(id)) {
    return NV_ERR_INVALID_OBJECT;
  }
  const std::pair name(client.handle, params.Get("data"));
  File* file = machine.FindOsEvent(name);
  if (file == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  if (event.non_stall && (id != NV20_SUBDEVICE_0 || event.source_client != client.handle)) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  event.signal = file->os_events[name];
  object.event = std::make_shared<Event>(std::move(event));
  std::erase_if(machine.events(), [](const auto& other) { return other.expired(); });
  machine.events().push_back(object.event);
  return NV_OK;
}

uint32_t SetNotification(Machine& machine, Object& subdevice, Params& params) {
  const uint32_t index = params.Get("event"), action = params.Get("action");
  if (std::ranges::none_of(machine.events(), [&](const std::weak_ptr<Event>& event) {
        return !event.expired() && SourceOf(machine, *event.lock()) == &subdevice;
      })) {
    return NV_ERR_INVALID_STATE;
  }
  if (index >= NV2080_NOTIFIERS_MAXCOUNT || index == NV2080_NOTIFIERS_TIMER || action > kRepeat) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  if (action == kDisable) {
    subdevice.notifications.erase(index);
    return NV_OK;
  }
  return subdevice.notifications.emplace(index, action).second ? NV_OK : NV_ERR_INVALID_STATE;
}

void PostInterrupt(Machine& machine, uint32_t gpu, uint32_t engine) {
  const uint32_t own = IsCopyEngine(engine)
                           ? NV2080_NOTIFIERS_CE0 + (engine - NV2080_ENGINE_TYPE_COPY0)
                           : NV2080_NOTIFIERS_GRAPHICS;
  Post(machine, gpu, [&](const Event& event, Object&) {
    return event.non_stall &&
           (event.index == own || event.index == NV2080_NOTIFIERS_FIFO_EVENT_MTHD);
  });
}

void PostError(Machine& machine, uint32_t gpu, const ChannelGroup& group) {
  Post(machine, gpu, [&](const Event& event, Object& source) {
    return event.non_stall || source.group.get() == &group ||
           (event.index == NV2080_NOTIFIERS_RC_ERROR && TakeNotification(source, event.index));
  });
}

}  // namespace gpukit::rm::simulated
