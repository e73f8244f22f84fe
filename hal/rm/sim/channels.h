// Channel groups, channels and what hangs from them: making them, their controls, and running them.

#ifndef GPUKIT_HAL_RM_SIM_CHANNELS_H_
#define GPUKIT_HAL_RM_SIM_CHANNELS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "hal/rm/sim/machine.h"
#include "hal/rm/sim/pushbuffer.h"

namespace gpukit::rm::simulated {

struct ChannelGroup {
  uint32_t engine = 0;  // An NV2080_ENGINE_TYPE.
  uint32_t compute_class = 0;
  uint64_t time_slice = 1024;  // In microseconds.
  int64_t slice_left = 1;      // In bytes, of this round. An overrun is owed to the next.
  std::weak_ptr<Memory> error_notifier;
  std::shared_ptr<Memory> context;  // From its first compute object on.
};

// A channel keeps no memory alive: pinned pages are released with their object.
struct Channel {
  Pushbuffer pushbuffer;
  uint32_t gpu = 0;
  uint32_t id = 0;  // Also its doorbell's token.
  std::shared_ptr<ChannelGroup> group;
  std::shared_ptr<AddressSpace> space;
  std::weak_ptr<Memory> userd;
  uint64_t userd_offset = 0;
  std::weak_ptr<Memory> error_notifier;

  bool bound = false;  // By UVM_REGISTER_CHANNEL.
  bool scheduled = false;
  bool disabled = false;
  bool rung = false;
  uint32_t put = 0;  // The put pointer when the doorbell last rang.
  uint32_t xid = 0;  // The error that stopped the channel, if any.
};

// For a group, context share, channel, doorbell, engine object or debugger. Returns an NV_STATUS.
uint32_t ConstructForChannels(Machine& machine, Client& client, Params& params, Object& object);

// Unset if `control`, which is NVIDIA's name, is not about channels.
std::optional<uint32_t> ControlChannels(Machine& machine, Client& client, Object& object,
                                        std::string_view control, Params& params);

enum class Progress : uint8_t { kIdle, kWaits, kWorks };  // It waits for other processes' slices.

// Looks at the doorbells, and runs each channel that has work and time for a moment.
Progress RunChannels(Machine& machine);

bool HasChannels(Machine& machine);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_CHANNELS_H_
