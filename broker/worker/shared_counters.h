// Where a worker posts its numbers. It lies in memory shared with the supervisor, which can thus
// read them while the worker is stalled and after it has crashed, and which trusts none of them.

#ifndef GPUKIT_BROKER_WORKER_SHARED_COUNTERS_H_
#define GPUKIT_BROKER_WORKER_SHARED_COUNTERS_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "broker/wire/protocol.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// Why a worker gets no more orders.
enum class Retirement : uint8_t { kNone, kTenantRemoved, kGpuWithdrawn };

// One thread at a time posts. Its lists cost no memory beyond what is in use.
class SharedCounters {
 public:
  // A GPU is named by its place among all that the worker has been given, in that order.
  struct Holders {
    std::array<uint64_t, GPUKIT_MAX_GPUS> bytes_by_gpu = {};
    std::vector<gpukit_job> jobs;
    std::vector<gpukit_holding> holdings;
  };

  static constexpr size_t kMostJobs = 2048;
  static constexpr size_t kMostHoldings = 4096;

  void Post(const TenantUsage& usage);
  TenantUsage Usage() const;

  // What is past the limits is left out.
  void Post(const Holders& holders);
  Holders ReadHolders() const;

  std::atomic<uint32_t> guests;
  std::atomic<uint64_t> quota_refusals;
  std::atomic<bool> paused;
  std::atomic<bool> scheduling;  // While it is set, heartbeats must grow several times a second.
  std::atomic<uint64_t> heartbeats;
  std::atomic<Retirement> retirement;  // The supervisor's to write.

 private:
  static_assert(std::atomic<uint64_t>::is_always_lock_free);

  std::array<std::atomic<uint64_t>, sizeof(TenantUsage) / sizeof(uint64_t)> usage_;
  std::atomic<uint32_t> sequence_;  // Odd while the rest changes.
  std::atomic<uint32_t> job_count_;
  std::atomic<uint32_t> holding_count_;
  std::array<uint64_t, GPUKIT_MAX_GPUS> bytes_by_gpu_ = {};
  std::array<gpukit_job, kMostJobs> jobs_;
  std::array<gpukit_holding, kMostHoldings> holdings_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_SHARED_COUNTERS_H_
