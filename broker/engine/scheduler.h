// Applies a tenant's Schedule and its jobs' limits to its channels: shares through the time slices
// of its channel groups, and ceilings and pauses by holding (disabling) its channels.

#ifndef GPUKIT_BROKER_ENGINE_SCHEDULER_H_
#define GPUKIT_BROKER_ENGINE_SCHEDULER_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "broker/engine/engine.h"
#include "broker/engine/host.h"
#include "broker/engine/objects.h"
#include "platform/mutex.h"
#include "policy/shares.h"

namespace gpukit::broker {

// Scheduler::mutex guards what is not const or atomic in these three.
struct ScheduledJob {
  const ComputeLimits limits;
  std::optional<Gate> gate;
  bool held = false;
};

struct ChannelGroup {
  const bool hidden;           // The driver made it for one channel. No handle can set its slice.
  std::atomic<bool> graphics;  // It takes turns on the engine that runs kernels.
  std::optional<std::chrono::microseconds> own_slice;  // What it has when we set none.
  std::optional<std::chrono::microseconds> our_slice;
};

// Of a channel, or of one handle of a group.
struct RunState {
  const bool is_channel;
  bool held = false;
  bool disabled_by_guest = false;

  // A GPFIFO_SCHEDULE that came during a hold. It would have enabled the channels.
  uint32_t deferred_control = 0;
  std::vector<uint8_t> deferred_params;
};

// Thread-safe. Its lock is held across calls to the driver.
class Scheduler {
 public:
  using Complaint = std::function<void(const Refusal&)>;

  Scheduler(const Host& host, Mutex& objects_mutex, Complaint complain)
      : host_(host), objects_mutex_(objects_mutex), complain_(std::move(complain)) {}

  std::shared_ptr<ScheduledJob> AddJob(const ComputeLimits& limits);

  // Before a client's first group or channel. It is followed for as long as the driver has it.
  void AddClient(Client& client, std::shared_ptr<ScheduledJob> job);

  // As Engine's.
  void Set(const Schedule& schedule);
  std::optional<std::chrono::microseconds> Tick(const Engine::Clock& now);
  bool IsPaused();

  // After a call that has made a group or a channel, or may have enabled one that is held.
  void Reassert();

  // Whether anything is set for the tenant or any of its jobs.
  bool active() const { return active_; }

  // Whether one more group of that kind leaves each a useful slice.
  bool HasRoomFor(uint32_t gpu, bool graphics, bool hidden);

  Mutex mutex;

 private:
  class Pinned;
  using Objects = std::span<Object* const>;

  struct Followed {
    std::weak_ptr<Client> client;
    std::shared_ptr<ScheduledJob> job;
  };

  std::vector<std::shared_ptr<ScheduledJob>> Jobs() REQUIRES(mutex);
  void Apply(bool again) REQUIRES(mutex);
  void SetSlices(const Pinned& pinned) REQUIRES(mutex);
  void SetSlice(const Object& group, std::optional<std::chrono::microseconds> slice)
      REQUIRES(mutex);
  void Hold(rm::Target device, rm::Target subdevice, Objects channels, bool held) REQUIRES(mutex);
  void ScheduleDeferred(const Object& object) REQUIRES(mutex);
  void Complain(const Object& object, uint32_t control, uint32_t status) REQUIRES(mutex);

  const Host& host_;
  Mutex& objects_mutex_;  // The tenancy's, which guards `clients_` too.
  const Complaint complain_;
  std::atomic<bool> active_ = false;
  absl::flat_hash_map<const Client*, Followed> clients_;

  Schedule schedule_ GUARDED_BY(mutex);
  std::optional<Gate> gate_ GUARDED_BY(mutex);
  std::optional<std::chrono::microseconds> jobs_period_ GUARDED_BY(mutex);
  bool held_ GUARDED_BY(mutex) = false;
  bool failed_ GUARDED_BY(mutex) = false;  // In the last Apply.
  std::vector<std::weak_ptr<ScheduledJob>> jobs_ GUARDED_BY(mutex);
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_SCHEDULER_H_
