#include "broker/engine/engine.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "broker/engine/account.h"
#include "broker/engine/exchange.h"
#include "broker/engine/guest.h"
#include "broker/engine/host.h"
#include "broker/engine/rulebook.h"
#include "broker/engine/rules.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

struct Shared {
  void Refuse(const Refusal& refusal) {
    refusals.fetch_add(1, std::memory_order_relaxed);
    if (refusal.by_quota) quota_refusals.fetch_add(1, std::memory_order_relaxed);
    if (on_refusal) on_refusal(refusal);
  }

  Tenancy tenancy;
  const Rulebook rules;
  const Engine::RefusalHandler on_refusal;
  std::atomic<uint64_t> calls = 0;
  std::atomic<uint64_t> refusals = 0;
  std::atomic<uint64_t> quota_refusals = 0;
};

class GuestSession final : public Session {
 public:
  GuestSession(Shared& shared, const Narrowing& wish, Reach reach, uint32_t job)
      : shared_(shared), guest_(shared.tenancy, wish, reach, job) {}

  int Open(rm::Node node) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    if (node.kind == rm::Node::Kind::kControl || node.kind == rm::Node::Kind::kUvm) {
      node.minor = 0;
    } else if (node.kind != rm::Node::Kind::kGpu ||
               std::ranges::count(guest_.gpus, node.minor, &rm::GpuInfo::minor) == 0) {
      shared_.Refuse({"open", node.minor, 0, "it is not a GPU of this tenant"});
      return -ENODEV;
    }
    Charge charge = guest_.Take({Resource::Kind::kDescriptors});
    if (charge == nullptr) {
      shared_.Refuse({"open", node.minor, 0, "too many descriptors", true});
      return -EMFILE;
    }
    const int opened = guest_.host.driver().Open(node);
    if (opened < 0) return opened;
    auto file = std::make_shared<File>(guest_.host, node, opened, std::move(charge));
    const MutexLock lock(guest_.tenancy.mutex);
    return guest_.AddFile(std::move(file));
  }

  int Close(int number) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    MutexLock lock(guest_.tenancy.mutex);
    auto entry = guest_.files.extract(number);
    if (!entry) return -EBADF;
    guest_.adopted.erase(number);
    const bool shared = entry.mapped()->shared;
    std::vector<std::shared_ptr<Client>> clients = guest_.RemoveClients(entry.mapped().get());
    lock.unlock();
    clients.clear();
    entry = {};
    if (shared) guest_.tenancy.Sweep();
    return 0;
  }

  int Ioctl(const Request& request) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    Exchange exchange(guest_, request);
    Verdict verdict = exchange.Load();
    if (!verdict) verdict = shared_.rules.Screen(exchange.walk(), guest_.reach);
    if (!verdict) verdict = exchange.walk().Check();
    if (!verdict) verdict = exchange.Translate();
    if (!verdict) verdict = shared_.rules.Serve(exchange);
    if (Verdict audit = exchange.Audit()) verdict = std::move(audit);
    if (verdict && !verdict->as_driver) shared_.Refuse(exchange.Describe(*verdict));
    return exchange.Finish(verdict);
  }

  int Map(int number, uint32_t pid, uint64_t offset, uint64_t length, Mapping& mapping) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    const std::shared_ptr<File> file = Find(number);
    if (file == nullptr) return -EBADF;
    Verdict verdict;
    if (guest_.reach == Reach::kNone) {
      verdict = OutOfReach();
    } else if (length == 0 || (offset | length) % kPageBytes != 0 || length > UINT64_MAX - offset) {
      verdict = Denial{"the range is not whole pages"};
    } else if (file->uvm != nullptr) {
      verdict = MapUvmFile(guest_, file, pid, offset, length, mapping);
    } else {
      verdict = MapArmedFile(guest_, *file, offset, length, mapping);
    }
    if (!verdict) return 0;
    const auto size = static_cast<uint32_t>(std::min<uint64_t>(length, UINT32_MAX));
    shared_.Refuse({"mmap", static_cast<uint32_t>(number), size, verdict->why, verdict->by_quota});
    return -verdict->error;
  }

  int Events(int number, Descriptor& events) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    const std::shared_ptr<File> file = Find(number);
    if (file == nullptr) return -EBADF;
    if (const MutexLock lock(guest_.tenancy.mutex); file->events.empty()) return -EINVAL;
    return guest_.host.driver().Events(file->number, events);
  }

  int Share(int number, uint64_t key, std::function<bool()> in_use) override {
    const std::shared_ptr<File> file = Find(number);
    if (file == nullptr) return -EBADF;
    {
      const MutexLock lock(guest_.tenancy.mutex);
      if (file->use != File::Use::kExport || std::exchange(file->shared, true)) return -EINVAL;
      auto& shared_files = guest_.tenancy.shared_files;
      absl::erase_if(shared_files, [](const auto& entry) { return entry.second.expired(); });
      shared_files[key] = file;
    }
    guest_.tenancy.Watch(std::move(in_use), file);
    return 0;
  }

  int Adopt(uint64_t key) override {
    Charge charge = guest_.Take({Resource::Kind::kDescriptors});
    if (charge == nullptr) return -EMFILE;
    const MutexLock lock(guest_.tenancy.mutex);
    const auto found = guest_.tenancy.shared_files.find(key);
    std::shared_ptr<File> file;
    if (found != guest_.tenancy.shared_files.end()) file = found->second.lock();
    if (file == nullptr) return -EBADF;
    const int number = guest_.AddFile(std::move(file));
    guest_.adopted[number] = std::move(charge);
    return number;
  }

 private:
  std::shared_ptr<File> Find(int number) {
    const MutexLock lock(guest_.tenancy.mutex);
    const auto found = guest_.files.find(number);
    return found == guest_.files.end() ? nullptr : found->second;
  }

  Shared& shared_;
  Guest guest_;
};

class TenantEngine final : public Engine {
 public:
  TenantEngine(rm::Driver& driver, const rm::Abi& abi, Grant grant, RefusalHandler on_refusal)
      : shared_{Tenancy(driver, abi, grant,
                        [this](const Refusal& refusal) { shared_.Refuse(refusal); }),
                Rulebook(abi), std::move(on_refusal)},
        gpus_(std::move(grant.gpus)) {}

  std::unique_ptr<Session> Connect(const Narrowing& wish, Reach reach, uint32_t job) override {
    Narrowing granted = {{}, wish.memory_bytes, wish.pinned_bytes, wish.compute};
    MutexLock lock(shared_.tenancy.mutex);
    for (const rm::GpuInfo& gpu : gpus_) {
      if (wish.gpus.empty() || std::ranges::count(wish.gpus, gpu) != 0) granted.gpus.push_back(gpu);
    }
    lock.unlock();
    return std::make_unique<GuestSession>(shared_, granted, reach, job);
  }

  void SetGpus(std::vector<rm::GpuInfo> gpus) override {
    const MutexLock lock(shared_.tenancy.mutex);
    gpus_ = std::move(gpus);
  }

  void SetLimits(const TenantLimits& limits) override { shared_.tenancy.account.SetLimits(limits); }

  void SetSchedule(const Schedule& schedule) override { shared_.tenancy.scheduler.Set(schedule); }

  std::optional<std::chrono::microseconds> Reschedule(const Clock& now) override {
    return shared_.tenancy.scheduler.Tick(now);
  }

  bool IsPaused() override { return shared_.tenancy.scheduler.IsPaused(); }

  TenantUsage Usage() const override {
    TenantUsage usage = shared_.tenancy.account.Usage();
    usage.calls = shared_.calls.load(std::memory_order_relaxed);
    usage.refusals = shared_.refusals.load(std::memory_order_relaxed);
    return usage;
  }

  uint64_t QuotaRefusals() const override { return shared_.quota_refusals; }

  bool ChangedHoldings(std::vector<Holding>& holdings) override {
    return shared_.tenancy.account.ChangedHoldings(holdings);
  }

  bool Sweep() override { return shared_.tenancy.Sweep(); }
  bool CopyReadings() override { return shared_.tenancy.CopyReadings(); }

 private:
  Shared shared_;
  std::vector<rm::GpuInfo> gpus_;  // Under the tenancy's lock.
};

}  // namespace

std::unique_ptr<Engine> Engine::Create(rm::Driver& driver, const rm::Abi& abi, Grant grant,
                                       RefusalHandler on_refusal) {
  return std::make_unique<TenantEngine>(driver, abi, std::move(grant), std::move(on_refusal));
}

}  // namespace gpukit::broker
