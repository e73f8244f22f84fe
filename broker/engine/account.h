// Quota that is taken and given back by owning it. Thread-safe, and takes no other lock.

#ifndef GPUKIT_BROKER_ENGINE_ACCOUNT_H_
#define GPUKIT_BROKER_ENGINE_ACCOUNT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "broker/engine/engine.h"
#include "platform/mutex.h"
#include "policy/ledger.h"
#include "policy/tenant.h"

namespace gpukit::broker {

class TenantAccount {
 public:
  // `spare` may be null.
  TenantAccount(const TenantLimits& limits, SpareMemory* spare) : ledger_(limits), spare_(spare) {}

  void SetLimits(const TenantLimits& limits);

  // As Engine's, but without the counts of calls.
  TenantUsage Usage() const;
  bool ChangedHoldings(std::vector<Holding>& holdings);

 private:
  friend class Account;

  uint64_t Room(Resource resource, uint64_t capacity) const REQUIRES(mutex_);

  // From `before` to `after`. False, with no change, if another tenant has taken the room.
  bool Move(Resource resource, uint64_t before, uint64_t after) REQUIRES(mutex_);

  mutable Mutex mutex_;
  Ledger ledger_ GUARDED_BY(mutex_);
  SpareMemory* const spare_;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint64_t> holdings_
      GUARDED_BY(mutex_);  // By job, pid and GPU.
  bool changed_ GUARDED_BY(mutex_) = false;
};

// One session's part of its tenant's quota. It lasts as long as its charges: other guests may keep
// what the session has shared.
class Account : public std::enable_shared_from_this<Account> {
 public:
  // Gives its amount back when it is destroyed.
  class Charge {
   public:
    Charge(std::shared_ptr<Account> account, Resource resource, uint32_t pid)
        : account_(std::move(account)), resource_(resource), pid_(pid) {}
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge() { Resize(0); }

    // False, with no change, if the quota has no room.
    bool Resize(uint64_t amount) { return account_->Resize(*this, amount, false); }
    bool GrowTo(uint64_t amount) { return account_->Resize(*this, amount, true); }

    // `pages` are what is charged for, and so last as long. Call it before the charge is shared.
    void Keep(std::shared_ptr<const void> pages) { pages_ = std::move(pages); }

   private:
    friend class Account;

    const std::shared_ptr<Account> account_;
    const Resource resource_;
    const uint32_t pid_;
    uint64_t amount_ = 0;
    std::shared_ptr<const void> pages_;
  };

  struct MemoryView {
    uint64_t limit = 0;  // UINT64_MAX without one.
    uint64_t free = 0;
  };

  Account(TenantAccount& tenant, const Narrowing& wish, uint32_t job);

  // Null if the quota has no room.
  std::shared_ptr<Charge> Take(Resource resource, uint64_t amount = 1, uint32_t pid = 0) {
    auto charge = std::make_shared<Charge>(shared_from_this(), resource, pid);
    return charge->Resize(amount) ? charge : nullptr;
  }

  // `capacity` is the size of the GPU's heap.
  MemoryView VideoMemory(uint32_t gpu, uint64_t capacity) const;

  uint64_t VideoMemoryOf(uint32_t pid, uint32_t gpu) const;

 private:
  uint64_t Room(Resource resource, uint64_t capacity) const REQUIRES(tenant_.mutex_);
  bool Resize(Charge& charge, uint64_t amount, bool only_grows);

  TenantAccount& tenant_;
  const uint32_t job_;
  Ledger own_ GUARDED_BY(tenant_.mutex_);
};

using Charge = std::shared_ptr<Account::Charge>;

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_ACCOUNT_H_
