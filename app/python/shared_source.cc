#include "app/python/shared_source.h"

#include <pthread.h>

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "platform/mutex.h"
#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"

namespace gpukit {
namespace {

struct Machine {
  Mutex mutex;
  std::unique_ptr<SnapshotSource> source GUARDED_BY(mutex);
  bool sampled GUARDED_BY(mutex) = false;
};

class SharedSource : public SnapshotSource {
 public:
  explicit SharedSource(std::shared_ptr<Machine> machine) : machine_(std::move(machine)) {}

  absl::StatusOr<Snapshot> Next() override {
    Machine& machine = *machine_;
    const MutexLock lock(machine.mutex);
    return std::exchange(machine.sampled, true) ? machine.source->Next()
                                                : FirstSnapshot(*machine.source);
  }

  bool live() const override { return true; }

 private:
  std::shared_ptr<Machine> machine_;
};

struct Machines {
  Mutex mutex;
  std::map<std::pair<std::string, bool>, std::shared_ptr<Machine>> open GUARDED_BY(mutex);
};

// Never destroyed: a driver's call may hang at exit, and a fork's child has none of the threads.
Machines& TheMachines() {
  static Machines* machines = [] {
    pthread_atfork(nullptr, nullptr, [] { machines = new Machines; });
    return new Machines;
  }();
  return *machines;
}

}  // namespace

absl::StatusOr<std::unique_ptr<SnapshotSource>> OpenSharedSource(const ReadOptions& options) {
  Machines& machines = TheMachines();
  const MutexLock lock(machines.mutex);
  const std::pair key(options.root, options.demo);
  if (!machines.open.contains(key)) {
    // A snapshot's `backends` tell of failures.
    auto source =
        OpenSource({.root = options.root, .demo = options.demo, .log = [](std::string_view) {}});
    if (!source.ok()) return source.status();
    Machine& machine = *(machines.open[key] = std::make_shared<Machine>());
    const MutexLock machine_lock(machine.mutex);
    machine.source = *std::move(source);
  }
  return FilterGpus(std::make_unique<SharedSource>(machines.open[key]), options.gpus);
}

void CloseSharedSources() {
  Machines& machines = TheMachines();
  const MutexLock lock(machines.mutex);
  machines.open.clear();
}

}  // namespace gpukit
