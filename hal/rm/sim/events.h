// OS events, after rmapi/event.c and osapi.c. Functions that return uint32_t return an NV_STATUS.

#ifndef GPUKIT_HAL_RM_SIM_EVENTS_H_
#define GPUKIT_HAL_RM_SIM_EVENTS_H_

#include <cstdint>
#include <memory>

#include "hal/rm/sim/machine.h"
#include "platform/file.h"

namespace gpukit::rm::simulated {

// An object of the class NV01_EVENT_OS_EVENT.
struct Event {
  std::weak_ptr<Descriptor> signal;
  uint32_t source_client = 0;
  uint32_t source = 0;
  uint32_t index = 0;
  bool non_stall = false;
};

// Returns -errno or 0.
int LendEvents(File& file, Descriptor& events);

uint32_t AllocOsEvent(Machine& machine, int file, Params& call);
uint32_t FreeOsEvent(Machine& machine, Params& call);
uint32_t ConstructEvent(Machine& machine, Client& client, Params& params, Object& object);
uint32_t SetNotification(Machine& machine, Object& subdevice, Params& params);

// A non-stall interrupt of an NV2080_ENGINE_TYPE. As on hardware, every client hears of it.
void PostInterrupt(Machine& machine, uint32_t gpu, uint32_t engine);

// Wakes whoever waits for the group's errors, or for work that will now never end.
void PostError(Machine& machine, uint32_t gpu, const ChannelGroup& group);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_EVENTS_H_
