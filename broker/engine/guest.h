// One session, and what the sessions of a tenant have in common.

#ifndef GPUKIT_BROKER_ENGINE_GUEST_H_
#define GPUKIT_BROKER_ENGINE_GUEST_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "broker/engine/account.h"
#include "broker/engine/engine.h"
#include "broker/engine/host.h"
#include "broker/engine/objects.h"
#include "broker/engine/readings.h"
#include "broker/engine/scheduler.h"
#include "hal/rm/node.h"
#include "platform/mutex.h"

namespace gpukit::broker {

class Tenancy {
 public:
  Tenancy(rm::Driver& driver, const rm::Abi& abi, const Grant& grant, Scheduler::Complaint complain)
      : host(driver, abi),
        account(grant.limits, grant.spare),
        scheduler(host, mutex, std::move(complain)) {}

  // These take locks of their own. Watch keeps `kept` for as long as `in_use` says so, also past
  // the end of its guest: a mapping or a descriptor cannot be taken back.
  void Watch(std::function<bool()> in_use, std::shared_ptr<const void> kept);
  bool Sweep();
  void Track(const std::shared_ptr<Readings>& readings);
  bool CopyReadings();

  // An unused handle.
  uint32_t NextClient() REQUIRES(mutex);

  const Host host;
  TenantAccount account;  // Has a lock of its own.

  // Guards the rest, and the sessions and all that they hold.
  Mutex mutex;
  absl::flat_hash_map<uint32_t, std::shared_ptr<Client>> clients
      GUARDED_BY(mutex);  // Of all its guests.
  absl::flat_hash_map<uint64_t, std::weak_ptr<File>> shared_files GUARDED_BY(mutex);
  absl::flat_hash_map<uint32_t, uint64_t> heap_bytes
      GUARDED_BY(mutex);  // By GPU, once it was asked for.
  absl::flat_hash_map<uint32_t, uint64_t> context_bytes
      GUARDED_BY(mutex);  // By class, once one was measured.
  uint64_t guests_made GUARDED_BY(mutex) = 0;

  Scheduler scheduler;  // Has a lock of its own, which comes first.

 private:
  struct Watched {
    std::function<bool()> in_use;
    std::shared_ptr<const void> kept;
  };

  uint32_t last_client_ GUARDED_BY(mutex) = 0;
  Mutex watched_mutex_;
  std::vector<Watched> watched_ GUARDED_BY(watched_mutex_);
  size_t left_by_sweep_ GUARDED_BY(watched_mutex_) = 0;
  Mutex readings_mutex_;
  std::vector<std::weak_ptr<Readings>> readings_ GUARDED_BY(readings_mutex_);
};

struct Guest {
  Guest(Tenancy& its_tenancy, const Narrowing& granted, Reach its_reach, uint32_t number);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest();

  // As Account::Take, but sweeps before it fails. Not under the lock.
  Charge Take(Resource resource, uint64_t amount = 1, uint32_t pid = 0) const;

  bool HasGpu(uint64_t gpu_id) const;
  bool HasGpuUuid(const uint8_t* uuid) const;

  // Returns its number.
  int AddFile(std::shared_ptr<File> file) REQUIRES(tenancy.mutex);

  // Takes those that were made on `file`, or with null all, out of the tenancy.
  std::vector<std::shared_ptr<Client>> RemoveClients(const File* file) const
      REQUIRES(tenancy.mutex);

  Tenancy& tenancy;
  const Host& host;
  const uint64_t id;
  const std::vector<rm::GpuInfo> gpus;
  const Reach reach;
  const std::shared_ptr<Account> account;
  const std::shared_ptr<ScheduledJob> job;

  absl::flat_hash_map<int, std::shared_ptr<File>> files GUARDED_BY(tenancy.mutex);
  // Another guest's file counts as one more descriptor.
  absl::flat_hash_map<int, Charge> adopted GUARDED_BY(tenancy.mutex);
  uint64_t cpu_mappings_made GUARDED_BY(tenancy.mutex) = 0;

 private:
  int last_file_ GUARDED_BY(tenancy.mutex) = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_GUEST_H_
