// The simulated driver's files, clients, objects and memory. Not thread-safe. Functions that return
// uint32_t return an NV_STATUS. Comments name the functions of the driver that are mirrored.

#ifndef GPUKIT_HAL_RM_SIM_MACHINE_H_
#define GPUKIT_HAL_RM_SIM_MACHINE_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/node.h"
#include "hal/rm/sim/address_space.h"
#include "hal/rm/sim/memory.h"
#include "hal/rm/sim/profile.h"
#include "hal/rm/sim/run_list.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::rm::simulated {

struct Channel;
struct ChannelGroup;
struct Event;
struct Exports;
class UvmSpace;

using OsEventName = std::pair<uint32_t, uint32_t>;  // A client, and a number of its choice.

// What RM_MAP_MEMORY has prepared a file for, in whole pages.
struct Armed {
  std::weak_ptr<Memory> memory;
  uint64_t offset = 0;
  uint64_t length = 0;
};

struct File {
  Node node;
  std::optional<uint32_t> gpu;  // An index, here and below.
  int control = 0;              // From NV_ESC_REGISTER_FD. That file lives as long as this one.
  bool closed = false;          // Closed, but kept because another file has registered it.
  std::vector<uint32_t> attached_gpus;
  std::optional<Armed> armed;
  std::shared_ptr<Descriptor> signal;  // An eventfd, made when first needed.
  std::map<OsEventName, std::shared_ptr<Descriptor>> os_events;
  std::shared_ptr<UvmSpace> uvm;  // From UVM_INITIALIZE.
  std::shared_ptr<Exports> exports;
};

// A GPU's channels.
struct Fifo {
  std::shared_ptr<Memory> doorbell;
  std::map<uint32_t, std::weak_ptr<Channel>> channels;  // By id.
  uint32_t last_token = 0;
};

// An RS_SHARE_POLICY for the one right that matters here, to duplicate.
struct Share {
  uint32_t type = 0;
  uint32_t target = 0;
  bool required = false;

  bool operator==(const Share&) const = default;
};

struct Object {
  uint32_t class_id = 0;
  uint32_t parent = 0;
  std::optional<uint32_t> gpu;
  std::shared_ptr<Memory> memory;
  bool duplicate = false;
  std::optional<std::vector<Share>> shares;  // The parent's if unset.
  std::set<uint32_t> children;

  // Each class has some of these. Duplicates share the first four.
  std::shared_ptr<std::map<uint64_t, std::shared_ptr<Memory>>> attached;  // To fabric memory.
  std::shared_ptr<AddressSpace> space;
  std::shared_ptr<Claim> claim;  // The addresses of virtual memory.
  std::shared_ptr<ChannelGroup> group;
  std::shared_ptr<Channel> channel;
  std::shared_ptr<Event> event;
  std::multiset<uint64_t> cpu_mappings;
  std::multimap<uint32_t, std::shared_ptr<Claim>> dma_mappings;  // By the virtual memory's handle.
  std::map<uint32_t, uint32_t> notifications;                    // A subdevice's actions, by index.
};

// What a file holds for others to import.
struct Exports {
  uint32_t places = 0;
  std::optional<uint32_t> gpu;
  std::vector<uint8_t> metadata;
  std::map<uint32_t, Object> objects;  // By place.
};

struct Client {
  uint32_t handle = 0;
  int file = 0;  // 0 for a foreign process.
  uint32_t pid = 0;
  std::map<uint32_t, Object> objects;  // Itself among them.
  uint32_t next_handle = 0xcaf00000;   // RS_UNIQUE_HANDLE_BASE.

  bool foreign() const { return file == 0; }
  Object* Find(uint32_t object);

  // The address space of the FERMI_VASPACE_A `space`, or for 0 of the device at or above `device`.
  // Null if the handle names something else.
  std::shared_ptr<AddressSpace> FindSpace(uint32_t device, uint32_t space);
};

// The 16 bytes.
std::string UuidBytes(const SimGpu& gpu);

class Machine {
 public:
  Machine(SimProfile profile, const Abi& abi);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const SimProfile& profile() const { return profile_; }
  const Abi& abi() const { return abi_; }
  const std::map<uint32_t, Client>& clients() const { return clients_; }

  template <typename T>
  std::optional<uint32_t> GpuWith(T SimGpu::* member, const T& value) const {
    for (uint32_t i = 0; i < profile_.gpus.size(); ++i) {
      if (profile_.gpus[i].*member == value) return i;
    }
    return std::nullopt;
  }
  uint64_t HeapBytes(uint32_t gpu) const;
  uint64_t FreeBytes(uint32_t gpu) const {
    return HeapBytes(gpu) - std::min(HeapBytes(gpu), pools_.Used(gpu));
  }

  // For the driver's own use. Null if the GPU is full.
  std::shared_ptr<Memory> TakeVideo(uint32_t gpu, uint64_t bytes) {
    if (!pools_.Take(gpu, bytes, HeapBytes(gpu))) return nullptr;
    return std::make_shared<Memory>(Memory::Kind::kVideo, gpu, bytes, &pools_);
  }
  SimUsage Usage() const;

  RunList& run_list() { return run_list_; }
  Fifo& fifo(uint32_t gpu) { return fifos_[gpu]; }
  std::vector<std::weak_ptr<Event>>& events() { return events_; }
  uint64_t NewMappingAddress() { return next_mapping_ += uint64_t{1} << 16; }

  int Open(Node node);
  void Close(int file);
  File* FindFile(int file);
  File* FindOsEvent(OsEventName name);

  // Returns its handle.
  uint32_t NewClient(int file, uint32_t pid);
  SimHandles AddProcess(uint32_t gpu, const SimProcess& process);

  // Finds a client without checking who owns it.
  Client* FindClient(uint32_t handle);

  // Sets `client` if a call on `file` may use it (rmclientValidate).
  uint32_t Authorize(int file, uint32_t handle, Client*& client);

  // Fails if a field that the driver reads names a client, object or file that is not there.
  uint32_t CheckReferences(Client& client, const Params& params);

  // Any class but a client's. A `handle` of 0 is replaced by one of the driver's choice.
  uint32_t Allocate(Client& client, uint32_t parent, uint32_t& handle, uint32_t class_id,
                    Params& params);
  uint32_t Duplicate(Client& client, uint32_t parent, uint32_t& handle, uint32_t source_client,
                     uint32_t source);
  // The two halves of that: a copy that is in no client, and its way into one.
  static std::optional<Object> CopyOf(const Object& original);
  static uint32_t AddCopy(Client& client, uint32_t parent, uint32_t& handle, Object copy);
  static uint32_t AddPinned(Client& client, uint32_t parent, uint32_t& handle,
                            std::shared_ptr<Memory> memory);

  // Sets `object` if the calling process could duplicate it, as UVM does.
  uint32_t Borrow(uint32_t client, uint32_t handle, Object*& object);

  void Free(Client& client, uint32_t handle);

  // Applies the field `sharePolicy` of `params`.
  static uint32_t SetShare(Client& client, uint32_t handle, Params& params);

  // As Driver::NoteLastingView has them.
  std::map<const void*, std::vector<std::span<uint8_t>>> lasting_views;

 private:
  bool IsGpuOpen(uint32_t gpu) const;
  uint32_t ConstructDevice(const Client& client, Params& params, Object& object) const;
  uint32_t ConstructMemory(Client& client, Params& params, Object& object);
  void ReleaseIfUnused(int file);

  SimProfile profile_;
  const Abi& abi_;
  Pools pools_;  // Before the files and clients, whose memory refers to it.
  RunList run_list_;
  std::vector<Fifo> fifos_;
  std::vector<std::weak_ptr<Event>> events_;
  std::map<int, File> files_;
  std::map<uint32_t, Client> clients_;
  // Far from a guest's numbers and never reused, so that one that was not translated fails.
  int next_file_ = 70001;
  uint32_t next_client_ = 0xc1d5a001;
  uint64_t next_mapping_ = 0x5a0000000000;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_MACHINE_H_
