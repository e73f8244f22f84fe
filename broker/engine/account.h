// Quota that is taken and given back by owning it. Thread-safe, and takes no other lock.

#ifndef GPUKIT_BROKER_ENGINE_ACCOUNT_H_
#define GPUKIT_BROKER_ENGINE_ACCOUNT_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "policy/ledger.h"
#include "policy/tenant.h"

namespace gpukit::broker {

struct TenantAccount {
  explicit TenantAccount(const TenantLimits& limits) : ledger(limits) {}

  mutable std::mutex mutex;  // Also guards the accounts of its sessions.
  Ledger ledger;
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
    bool Resize(uint64_t amount) {
      const std::lock_guard lock(account_->tenant_.mutex);
      if (amount > amount_ && amount - amount_ > account_->Room(resource_, UINT64_MAX))
        return false;
      for (Ledger* ledger : {&account_->tenant_.ledger, &account_->own_}) {
        ledger->Give(resource_, amount_);
        ledger->Take(resource_, amount);
      }
      if (resource_.kind == Resource::Kind::kVideoMemory) {
        const std::pair key(pid_, resource_.gpu);
        if ((account_->by_process_[key] += amount - amount_) == 0) account_->by_process_.erase(key);
      }
      amount_ = amount;
      return true;
    }

    // `pages` are what is charged for, and so last as long. Call it before the charge is shared.
    void Keep(std::shared_ptr<const void> pages) { pages_ = std::move(pages); }

   private:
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

  Account(TenantAccount& tenant, std::optional<uint64_t> memory_bytes)
      : tenant_(tenant),
        own_({.memory_bytes = memory_bytes,
              .pinned_bytes = UINT64_MAX,
              .objects = UINT32_MAX,
              .descriptors = UINT32_MAX}) {}

  // Null if the quota has no room.
  std::shared_ptr<Charge> Take(Resource resource, uint64_t amount = 1, uint32_t pid = 0) {
    auto charge = std::make_shared<Charge>(shared_from_this(), resource, pid);
    return charge->Resize(amount) ? charge : nullptr;
  }

  // `capacity` is the size of the GPU's heap.
  MemoryView VideoMemory(uint32_t gpu, uint64_t capacity) const {
    const Resource resource{Resource::Kind::kVideoMemory, gpu};
    const std::lock_guard lock(tenant_.mutex);
    return {std::min(tenant_.ledger.Limit(resource), own_.Limit(resource)),
            Room(resource, capacity)};
  }

  uint64_t VideoMemoryOf(uint32_t pid, uint32_t gpu) const {
    const std::lock_guard lock(tenant_.mutex);
    const auto found = by_process_.find({pid, gpu});
    return found == by_process_.end() ? 0 : found->second;
  }

 private:
  uint64_t Room(Resource resource, uint64_t capacity) const {
    return std::min(tenant_.ledger.Room(resource, capacity), own_.Room(resource, capacity));
  }

  TenantAccount& tenant_;
  Ledger own_;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> by_process_;
};

using Charge = std::shared_ptr<Account::Charge>;

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_ACCOUNT_H_
