#include "broker/engine/guest.h"

#include <algorithm>
#include <climits>
#include <string>
#include <utility>

namespace gpukit::broker {
namespace {

// Apart from the driver's 0xc1d00000, so that a missed translation cannot work by luck.
constexpr uint32_t kGuestClients = 0xc1a00000;

uint64_t NextGuest(Tenancy& tenancy) {
  const MutexLock lock(tenancy.mutex);
  return ++tenancy.guests_made;
}

}  // namespace

void Tenancy::Watch(std::function<bool()> in_use, std::shared_ptr<const void> kept) {
  constexpr size_t kFew = 64;
  MutexLock lock(watched_mutex_);
  watched_.push_back({std::move(in_use), std::move(kept)});
  const bool due = watched_.size() > kFew + 2 * left_by_sweep_;
  lock.unlock();
  if (due) Sweep();
}

bool Tenancy::Sweep() {
  const MutexLock lock(watched_mutex_);
  std::erase_if(watched_, [](const Watched& watched) { return !watched.in_use(); });
  left_by_sweep_ = watched_.size();
  return !watched_.empty();
}

void Tenancy::Track(const std::shared_ptr<Readings>& readings) {
  const MutexLock lock(readings_mutex_);
  std::erase_if(readings_, [](const auto& weak) { return weak.expired(); });
  readings_.push_back(readings);
}

bool Tenancy::CopyReadings() {
  const MutexLock lock(readings_mutex_);
  std::erase_if(readings_, [](const auto& weak) {
    const std::shared_ptr<Readings> readings = weak.lock();
    if (readings != nullptr) readings->Copy();
    return readings == nullptr;
  });
  return !readings_.empty();
}

uint32_t Tenancy::NextClient() {
  uint32_t handle = 0;
  while (handle == 0 || handle == kSentinelHandle || clients.contains(handle)) {
    handle = kGuestClients + ++last_client_;
  }
  return handle;
}

Guest::Guest(Tenancy& its_tenancy, const Narrowing& granted, Reach its_reach, uint32_t number)
    : tenancy(its_tenancy),
      host(tenancy.host),
      id(NextGuest(tenancy)),
      gpus(granted.gpus),
      reach(its_reach),
      account(std::make_shared<Account>(tenancy.account, granted, number)),
      job(tenancy.scheduler.AddJob(granted.compute)) {}

Guest::~Guest() {
  MutexLock lock(tenancy.mutex);
  std::vector<std::shared_ptr<Client>> clients = RemoveClients(nullptr);
  lock.unlock();
  clients.clear();
  files.clear();
  tenancy.Sweep();
}

Charge Guest::Take(Resource resource, uint64_t amount, uint32_t pid) const {
  if (Charge charge = account->Take(resource, amount, pid)) return charge;
  tenancy.Sweep();
  return account->Take(resource, amount, pid);
}

bool Guest::HasGpu(uint64_t gpu_id) const {
  return std::ranges::any_of(gpus, [&](const rm::GpuInfo& gpu) { return gpu.gpu_id == gpu_id; });
}

bool Guest::HasGpuUuid(const uint8_t* uuid) const {
  return std::ranges::count(gpus, rm::UuidText(uuid), &rm::GpuInfo::uuid) != 0;
}

int Guest::AddFile(std::shared_ptr<File> file) {
  do {
    last_file_ = last_file_ == INT_MAX ? 1 : last_file_ + 1;
  } while (files.contains(last_file_));
  files[last_file_] = std::move(file);
  return last_file_;
}

std::vector<std::shared_ptr<Client>> Guest::RemoveClients(const File* file) const {
  std::vector<std::shared_ptr<Client>> removed;
  absl::erase_if(tenancy.clients, [&](const auto& entry) {
    const Client& client = *entry.second;
    const bool goes = client.owner == id && (file == nullptr || client.file.get() == file);
    if (goes) removed.push_back(entry.second);
    return goes;
  });
  return removed;
}

}  // namespace gpukit::broker
