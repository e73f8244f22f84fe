// A tenant's guests, as its operator knows them.

#ifndef GPUKIT_BROKER_WORKER_JOBS_H_
#define GPUKIT_BROKER_WORKER_JOBS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "broker/config/plan.h"
#include "broker/engine/engine.h"
#include "broker/wire/protocol.h"
#include "broker/worker/shared_counters.h"

namespace gpukit::broker {

// Not thread-safe.
class Jobs {
 public:
  using Evictor = std::function<void(std::string_view why)>;

  void Add(const Arrival& arrival);
  void SetEvictor(uint32_t job, Evictor evict) { jobs_.at(job).evict = std::move(evict); }
  void Name(uint32_t job, std::string_view program);
  void Name(uint32_t job, const gpukit_process& process);

  // It stays listed for as long as it holds memory.
  void Disconnect(uint32_t job);

  // Of one job, or with 0 of all.
  std::vector<Evictor> Evictors(uint32_t job) const;

  // If anything has changed. `gpus` are those of the shared counters.
  void Post(Engine& engine, std::span<const rm::GpuInfo> gpus, SharedCounters& shared);

 private:
  struct Job {
    gpukit_job record = {};
    Evictor evict;
    std::map<uint32_t, gpukit_process> processes;  // By the guest's pid.
  };

  bool Holds(uint32_t job, const std::function<bool(const Holding&)>& matches) const;

  std::map<uint32_t, Job> jobs_;
  bool changed_ = false;
  std::vector<Holding> holdings_;
  SharedCounters::Holders holders_;  // Kept for its room.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_JOBS_H_
