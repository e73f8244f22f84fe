#include "broker/worker/shared_counters.h"

#include <algorithm>
#include <bit>

namespace gpukit::broker {
namespace {

using Words = std::array<uint64_t, sizeof(TenantUsage) / sizeof(uint64_t)>;

}  // namespace

void SharedCounters::Post(const TenantUsage& usage) {
  const auto words = std::bit_cast<Words>(usage);
  for (size_t i = 0; i < words.size(); ++i) usage_[i].store(words[i], std::memory_order_release);
}

TenantUsage SharedCounters::Usage() const {
  Words words;
  std::ranges::copy(usage_, words.begin());
  return std::bit_cast<TenantUsage>(words);
}

void SharedCounters::Post(const Holders& holders) {
  ++sequence_;
  bytes_by_gpu_ = holders.bytes_by_gpu;
  const size_t jobs = std::min(holders.jobs.size(), kMostJobs);
  const size_t holdings = std::min(holders.holdings.size(), kMostHoldings);
  std::copy_n(holders.jobs.begin(), jobs, jobs_.begin());
  std::copy_n(holders.holdings.begin(), holdings, holdings_.begin());
  job_count_.store(jobs, std::memory_order_relaxed);
  holding_count_.store(holdings, std::memory_order_relaxed);
  ++sequence_;
}

SharedCounters::Holders SharedCounters::ReadHolders() const {
  constexpr int kTries = 50;  // A worker may have stopped halfway.
  Holders holders;
  for (int tries = 0; tries < kTries; ++tries) {
    const uint32_t before = sequence_;
    holders.bytes_by_gpu = bytes_by_gpu_;
    holders.jobs.assign(jobs_.begin(), jobs_.begin() + std::min<size_t>(job_count_, kMostJobs));
    holders.holdings.assign(holdings_.begin(),
                            holdings_.begin() + std::min<size_t>(holding_count_, kMostHoldings));
    std::atomic_thread_fence(std::memory_order_acquire);
    if (before % 2 == 0 && sequence_ == before) break;
  }
  return holders;
}

}  // namespace gpukit::broker
