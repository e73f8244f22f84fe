#include "broker/engine/account.h"

#include <algorithm>

namespace gpukit::broker {

void TenantAccount::SetLimits(const TenantLimits& limits) {
  const MutexLock lock(mutex_);
  ledger_.set_limits(limits);
  if (spare_ == nullptr) return;
  for (const auto& [key, bytes] : holdings_) {
    const uint32_t gpu = std::get<2>(key);
    spare_->Hold(gpu, ledger_.Excess(gpu));
  }
}

TenantUsage TenantAccount::Usage() const {
  const MutexLock lock(mutex_);
  return ledger_.Usage();
}

bool TenantAccount::ChangedHoldings(std::vector<Holding>& holdings) {
  const MutexLock lock(mutex_);
  if (!std::exchange(changed_, false)) return false;
  holdings.clear();
  for (const auto& [key, bytes] : holdings_) {
    const auto [job, pid, gpu] = key;
    holdings.push_back({job, pid, gpu, bytes});
  }
  return true;
}

uint64_t TenantAccount::Room(Resource resource, uint64_t capacity) const {
  const uint64_t room = ledger_.Room(resource, capacity);
  if (spare_ == nullptr || resource.kind != Resource::Kind::kVideoMemory) return room;
  const uint64_t left = spare_->Left(resource.gpu);
  if (left == UINT64_MAX) return room;
  const uint64_t spare = left - std::min(left, ledger_.Excess(resource.gpu));
  return std::min(room, ledger_.Unclaimed(resource.gpu) + spare);
}

bool TenantAccount::Move(Resource resource, uint64_t before, uint64_t after) {
  ledger_.Give(resource, before);
  ledger_.Take(resource, after);
  if (spare_ == nullptr || resource.kind != Resource::Kind::kVideoMemory) return true;
  // Each tenant tells the others before it looks at them, so two that race cannot both miss.
  const uint64_t excess = ledger_.Excess(resource.gpu);
  spare_->Hold(resource.gpu, excess);
  if (after <= before || excess <= spare_->Left(resource.gpu)) return true;
  Move(resource, after, before);  // NOLINT(readability-suspicious-call-argument)
  return false;
}

Account::Account(TenantAccount& tenant, const Narrowing& wish, uint32_t job)
    : tenant_(tenant),
      job_(job),
      own_({.memory_bytes = wish.memory_bytes,
            .pinned_bytes = wish.pinned_bytes.value_or(UINT64_MAX),
            .objects = UINT32_MAX,
            .descriptors = UINT32_MAX}) {}

Account::MemoryView Account::VideoMemory(uint32_t gpu, uint64_t capacity) const {
  const Resource resource{Resource::Kind::kVideoMemory, gpu};
  const MutexLock lock(tenant_.mutex_);
  return {std::min(tenant_.ledger_.Limit(resource), own_.Limit(resource)),
          Room(resource, capacity)};
}

uint64_t Account::VideoMemoryOf(uint32_t pid, uint32_t gpu) const {
  const MutexLock lock(tenant_.mutex_);
  const auto found = tenant_.holdings_.find({job_, pid, gpu});
  return found == tenant_.holdings_.end() ? 0 : found->second;
}

uint64_t Account::Room(Resource resource, uint64_t capacity) const {
  return std::min(tenant_.Room(resource, capacity), own_.Room(resource, capacity));
}

bool Account::Resize(Charge& charge, uint64_t amount, bool only_grows) {
  const MutexLock lock(tenant_.mutex_);
  const Resource resource = charge.resource_;
  const uint64_t before = charge.amount_;
  if (amount == before || (only_grows && amount < before)) return true;
  if (amount > before && amount - before > Room(resource, UINT64_MAX)) return false;
  if (!tenant_.Move(resource, before, amount)) return false;
  own_.Give(resource, before);
  own_.Take(resource, amount);
  if (resource.kind == Resource::Kind::kVideoMemory) {
    const std::tuple key(job_, charge.pid_, resource.gpu);
    if ((tenant_.holdings_[key] += amount - before) == 0) tenant_.holdings_.erase(key);
    tenant_.changed_ = true;
  }
  charge.amount_ = amount;
  return true;
}

}  // namespace gpukit::broker
