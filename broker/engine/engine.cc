#include "broker/engine/engine.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "broker/engine/account.h"
#include "broker/engine/exchange.h"
#include "broker/engine/guest.h"
#include "broker/engine/host.h"
#include "broker/engine/rules.h"

namespace gpukit::broker {
namespace {

// What the sessions of a tenant have in common.
struct Shared {
  void Refuse(const Refusal& refusal) {
    refusals.fetch_add(1, std::memory_order_relaxed);
    if (on_refusal) on_refusal(refusal);
  }

  const Host host;
  const Engine::RefusalHandler on_refusal;
  TenantAccount account;
  std::atomic<uint64_t> calls = 0;
  std::atomic<uint64_t> refusals = 0;
};

class GuestSession final : public Session {
 public:
  GuestSession(Shared& shared, std::vector<rm::GpuInfo> gpus, std::optional<uint64_t> memory_bytes,
               Reach reach)
      : shared_(shared),
        guest_(shared.host, shared.account, std::move(gpus), memory_bytes, reach) {}

  int Open(rm::Node node) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    if (node.kind == rm::Node::Kind::kControl || node.kind == rm::Node::Kind::kUvm) {
      node.minor = 0;
    } else if (node.kind != rm::Node::Kind::kGpu ||
               std::ranges::count(guest_.gpus, node.minor, &rm::GpuInfo::minor) == 0) {
      shared_.Refuse({"open", node.minor, 0, "it is not a GPU of this tenant"});
      return -ENODEV;
    }
    Charge charge = guest_.account.Take({Resource::Kind::kDescriptors});
    if (charge == nullptr) {
      shared_.Refuse({"open", node.minor, 0, "too many descriptors"});
      return -EMFILE;
    }
    const int opened = shared_.host.driver().Open(node);
    if (opened < 0) return opened;
    auto file = std::make_shared<File>(shared_.host, node, opened, std::move(charge));
    const std::lock_guard lock(guest_.mutex);
    const int number = guest_.NextFile();
    guest_.files[number] = std::move(file);
    return number;
  }

  int Close(int number) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    std::shared_ptr<File> file;  // These two end after the lock.
    std::vector<std::shared_ptr<Client>> clients;
    const std::lock_guard lock(guest_.mutex);
    const auto found = guest_.files.find(number);
    if (found == guest_.files.end()) return -EBADF;
    file = std::move(found->second);
    guest_.files.erase(found);
    file->closed = true;
    absl::erase_if(guest_.clients, [&](const auto& entry) {
      if (entry.second->file == file) clients.push_back(entry.second);
      return entry.second->file == file;
    });
    return 0;
  }

  int Ioctl(const Request& request) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    Exchange exchange(guest_, request);
    Verdict verdict = exchange.Identify();
    if (!verdict) verdict = Screen(exchange);
    if (!verdict) verdict = exchange.Load();
    if (!verdict) verdict = exchange.Translate();
    if (!verdict) verdict = Serve(exchange);
    if (Verdict audit = exchange.Audit()) verdict = std::move(audit);
    if (verdict) shared_.Refuse(exchange.Describe(*verdict));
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
    shared_.Refuse({"mmap", static_cast<uint32_t>(number), size, verdict->why});
    return -verdict->error;
  }

  int Events(int number, Descriptor& events) override {
    shared_.calls.fetch_add(1, std::memory_order_relaxed);
    const std::shared_ptr<File> file = Find(number);
    if (file == nullptr) return -EBADF;
    if (const std::lock_guard lock(guest_.mutex); file->events.empty()) return -EINVAL;
    return shared_.host.driver().Events(file->number, events);
  }

  bool Sweep() override { return guest_.Sweep(); }

 private:
  std::shared_ptr<File> Find(int number) {
    const std::lock_guard lock(guest_.mutex);
    const auto found = guest_.files.find(number);
    return found == guest_.files.end() ? nullptr : found->second;
  }

  Shared& shared_;
  Guest guest_;
};

class TenantEngine final : public Engine {
 public:
  TenantEngine(rm::Driver& driver, const rm::Abi& abi, Grant grant, RefusalHandler on_refusal)
      : shared_{Host(driver, abi), std::move(on_refusal), TenantAccount(grant.limits)},
        gpus_(std::move(grant.gpus)) {}

  std::unique_ptr<Session> Connect(std::vector<rm::GpuInfo> wanted,
                                   std::optional<uint64_t> memory_bytes, Reach reach) override {
    std::vector<rm::GpuInfo> gpus;
    for (const rm::GpuInfo& gpu : gpus_) {
      if (wanted.empty() || std::ranges::count(wanted, gpu) != 0) gpus.push_back(gpu);
    }
    return std::make_unique<GuestSession>(shared_, std::move(gpus), memory_bytes, reach);
  }

  void SetLimits(const TenantLimits& limits) override {
    const std::lock_guard lock(shared_.account.mutex);
    shared_.account.ledger.set_limits(limits);
  }

  TenantUsage Usage() const override {
    const std::lock_guard lock(shared_.account.mutex);
    TenantUsage usage = shared_.account.ledger.Usage();
    usage.calls = shared_.calls.load(std::memory_order_relaxed);
    usage.refusals = shared_.refusals.load(std::memory_order_relaxed);
    return usage;
  }

 private:
  Shared shared_;
  const std::vector<rm::GpuInfo> gpus_;
};

}  // namespace

std::unique_ptr<Engine> Engine::Create(rm::Driver& driver, const rm::Abi& abi, Grant grant,
                                       RefusalHandler on_refusal) {
  return std::make_unique<TenantEngine>(driver, abi, std::move(grant), std::move(on_refusal));
}

}  // namespace gpukit::broker
