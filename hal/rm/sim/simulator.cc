#include "hal/rm/sim/simulator.h"

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "hal/pci.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/sim/escapes.h"
#include "hal/rm/sim/events.h"
#include "hal/rm/sim/executor.h"
#include "hal/rm/sim/faults.h"
#include "hal/rm/sim/machine.h"
#include "hal/rm/sim/mappings.h"
#include "hal/rm/sim/uvm.h"
#include "platform/mutex.h"

namespace gpukit::rm {
namespace simulated {
namespace {

class LockedSimulator : public Simulator {
 public:
  LockedSimulator(SimProfile profile, const Abi& abi)
      : faults_(profile.faults), machine_(std::move(profile), abi) {}

  std::string Version() const override { return machine_.profile().driver_version; }

  std::vector<GpuInfo> Gpus() const override {
    std::vector<GpuInfo> gpus;
    for (const SimGpu& gpu : machine_.profile().gpus) {
      gpus.push_back({gpu.minor, gpu.gpu_id,
                      PciAddress(gpu.pci_domain, gpu.pci_bus, gpu.pci_slot, 0), gpu.uuid,
                      gpu.name});
    }
    return gpus;
  }

  int Open(Node node) override {
    Executor::Lock lock(executor_);
    Target target;
    if (node.kind == Node::Kind::kGpu) target.gpu = machine_.GpuWith(&SimGpu::minor, node.minor);
    if (const std::optional<SimFault> fault = Suffer(target, lock)) {
      return -static_cast<int>(fault->value);
    }
    return machine_.Open(node);
  }

  void Close(int file) override {
    const Executor::Lock lock(executor_);
    machine_.Close(file);
  }

  int Ioctl(int file, uint32_t number, void* argument) override {
    Executor::Lock lock(executor_);
    Request request;
    if (const int error = Decode(machine_, file, number, argument, request); error != 0) {
      return error;
    }
    const std::optional<SimFault> fault =
        faults_.empty() ? std::nullopt : Suffer(TargetOf(machine_, request), lock);
    if (!fault) {
      const int result = Serve(machine_, request);
      executor_.Expect();
      return result;
    }
    return fault->effect == SimFault::Effect::kError ? -static_cast<int>(fault->value)
                                                     : Answer(request, fault->value);
  }

  void NoteLastingView(const uint8_t* address,
                       const std::vector<std::span<uint8_t>>& lasting) override {
    const Executor::Lock lock(executor_);
    machine_.lasting_views.erase(address);
    if (!lasting.empty()) machine_.lasting_views[address] = lasting;
  }

  int Map(int file, uint64_t offset, uint64_t length, Pages& pages) override {
    const Executor::Lock lock(executor_);
    File* open = machine_.FindFile(file);
    if (open == nullptr) return -EBADF;
    if (open->node.kind != Node::Kind::kUvm) return MapArmed(*open, offset, length, pages);
    return open->uvm ? open->uvm->Map(offset, length, pages) : -EBADFD;
  }

  void Unmapped(int file, uint64_t offset, uint64_t length) override {
    const Executor::Lock lock(executor_);
    const File* open = machine_.FindFile(file);
    if (open != nullptr && open->uvm) open->uvm->Unmapped(offset, length);
  }

  int Events(int file, Descriptor& events) override {
    const Executor::Lock lock(executor_);
    File* open = machine_.FindFile(file);
    return open == nullptr ? -EBADF : LendEvents(*open, events);
  }

  SimUsage Usage() const override {
    const Executor::Lock lock(executor_);
    return machine_.Usage();
  }

  SimHandles AddProcess(uint32_t gpu, const SimProcess& process) override {
    const Executor::Lock lock(executor_);
    return machine_.AddProcess(gpu, process);
  }

  void AddFault(const SimFault& fault) override {
    const Executor::Lock lock(executor_);
    faults_.push_back(fault);
  }

  void ClearFaults() override {
    const Executor::Lock lock(executor_);
    faults_.clear();
    ++clearings_;
    changed_.notify_all();
  }

  void AwaitStalls(size_t count) override {
    Executor::Lock lock(executor_);
    changed_.wait(lock, [&]() REQUIRES(executor_.mutex) { return stalled_ >= count; });
  }

 private:
  // Crashes or stalls if it is due. Returns the fault that the call must fail with, if any.
  std::optional<SimFault> Suffer(const Target& target, MutexLock& lock) REQUIRES(executor_.mutex) {
    const std::optional<SimFault> fault = Strike(faults_, target);
    if (!fault) return std::nullopt;
    if (fault->effect == SimFault::Effect::kCrash) std::abort();
    if (fault->effect != SimFault::Effect::kStall) return fault;
    ++stalled_;
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::milliseconds(fault->value),
                      [this, before = clearings_]()
                          REQUIRES(executor_.mutex) { return clearings_ != before; });
    --stalled_;
    return std::nullopt;
  }

  std::condition_variable changed_;
  std::vector<SimFault> faults_ GUARDED_BY(executor_.mutex);
  size_t stalled_ GUARDED_BY(executor_.mutex) = 0;
  uint64_t clearings_ GUARDED_BY(executor_.mutex) = 0;
  Machine machine_;                      // Its profile is constant, and needs no lock.
  mutable Executor executor_{machine_};  // Its lock guards all of the above.
};

}  // namespace
}  // namespace simulated

absl::StatusOr<std::unique_ptr<Simulator>> Simulator::Create(SimProfile profile) {
  const absl::StatusOr<const Abi*> abi = Abi::ForVersion(profile.driver_version);
  if (!abi.ok()) return abi.status();
  return std::make_unique<simulated::LockedSimulator>(std::move(profile), **abi);
}

absl::StatusOr<std::unique_ptr<Driver>> OpenSimulator(const std::string& profile_path,
                                                      const std::string& version,
                                                      const ReplyReader& read_replies) {
  absl::StatusOr<SimProfile> profile = ReadSimProfile(profile_path, version, read_replies);
  if (!profile.ok()) return profile.status();
  return Simulator::Create(*std::move(profile));
}

}  // namespace gpukit::rm
