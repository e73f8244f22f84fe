// The interface of a hardware source.

#ifndef GPUKIT_HAL_BACKEND_H_
#define GPUKIT_HAL_BACKEND_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/report.h"
#include "hal/wishes.h"

namespace gpukit {

// The unit that may hang without holding up the rest: as a rule, one GPU as one source sees it.
// Calls of one probe never overlap, but they come from any thread, at the same time as other
// probes' and as Backend::Discover. A probe may outlive its back end.
class Probe {
 public:
  virtual ~Probe() = default;

  // The GPUs that Read will report, without readings, as far as discovery has learnt them. They
  // stand in while the first Read hangs. Called once, before that; never touches hardware.
  virtual std::vector<DeviceReport> Describe() const = 0;

  // Like Describe, but may block to learn the GPUs' ids, and their UUIDs if `uuids` is set.
  virtual std::vector<DeviceReport> Identify(bool /*uuids*/) { return Describe(); }

  // Reads the hardware afresh. May block.
  virtual std::vector<DeviceReport> Read() = 0;
};

// One line of `gpukit doctor`. Holds no serial number and nothing about a process.
struct Finding {
  enum class State : uint8_t {
    kFound,
    kNotNeeded,  // Absent, and no GPU here would gain from it.
    kProblem,    // Absent or broken, and values are missing because of it.
  };

  std::string source;
  State state = State::kFound;
  std::string detail;
  std::string remedy;  // The command or step that mends it.
};

// Calls of Discover and Diagnose never overlap. Constructors do no I/O, since only these calls
// run under a deadline.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;

  // The vendor whose GPUs have next to no readings without this back end, if any.
  virtual std::string sole_source_for_vendor() const { return ""; }

  // False for a scheduler. Its trouble says nothing about the GPUs, so it is never listed as
  // failed, and is not listed at all where it is not found.
  virtual bool reads_gpus() const { return true; }

  // Comes before the other calls, if at all.
  virtual void Want(const Wishes& /*wishes*/) {}

  // Tells a slow driver from a hung one. Never blocks, and may overlap any other call.
  struct Progress {
    uint64_t calls = 0;     // Of the driver, that have returned.
    bool starting = false;  // One is under way that starts the driver or a GPU, and takes long.
  };
  virtual Progress progress() const { return {}; }

  // Called for every sample, so it must be cheap when nothing has changed, and must return the
  // same probe objects for the same GPUs. May block. NotFound means that the source is simply not
  // here, and is not logged; any other error is logged once.
  virtual absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() = 0;

  // Says what works and how to mend what does not. May block. Wakes no GPU.
  virtual std::vector<Finding> Diagnose() = 0;
};

// Fills in what the OS knows about a process; only `pid`, if it is gone. Thread-safe.
using ProcessLookup = std::function<ProcessInfo(int64_t pid)>;

}  // namespace gpukit

#endif  // GPUKIT_HAL_BACKEND_H_
