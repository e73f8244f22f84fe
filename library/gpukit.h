// gpukit's public interface: snapshots of this machine's GPUs. See docs/reference/library.md.

#ifndef GPUKIT_LIBRARY_GPUKIT_H_
#define GPUKIT_LIBRARY_GPUKIT_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpukit::api {

// Names and units are those of the snapshot JSON. Strings are raw bytes, and empty if unknown.

struct Metric {
  std::optional<double> value;  // Set only if fresh.
  bool seeded = false;          // A counter that has no rate yet; the next Read may bring it.
  std::string source;           // If fresh or seeded: "hwmon", "nvml" and so on.
  std::string reason;           // Otherwise, why there is no value.
};

struct Process {
  int64_t pid = 0;
  std::string name;
  std::string user;
  std::optional<uint64_t> memory_bytes;
  std::optional<double> utilization_percent;
};

struct Gpu {
  int index = 0;   // Holds for the life of the Reader.
  std::string id;  // The PCI address, where there is one.
  std::string uuid;
  std::string vendor;
  std::string name;
  std::string driver;
  std::string state;  // "active", "suspended" or "lost".
  // Every metric of docs/reference/metrics.md, by a name such as "power_watts".
  std::map<std::string, Metric, std::less<>> metrics;
  std::vector<Process> processes;
  std::string processes_reason;  // Why that list may be incomplete; empty if it is whole.
};

struct Snapshot {
  std::chrono::system_clock::time_point time;
  bool demo = false;  // The GPUs are made up.
  std::vector<Gpu> gpus;
  std::vector<std::string> failures;  // "BACK END: why", for each that failed; GPUs may be missing.
};

struct Options {
  std::string root;                        // On Linux, reads ROOT/sys and ROOT/proc.
  bool demo = false;                       // Made-up GPUs.
  std::chrono::milliseconds timeout{700};  // How long Read waits for a slow driver.
};

// Keeps files and vendors' libraries open, and the counters that rates need. Not thread-safe.
class Reader {
 public:
  // Returns null if the options are wrong, and then says why in `error`. Having no GPU is no error.
  static std::unique_ptr<Reader> Open(const Options& options, std::string& error);

  // Whether a Reader was destroyed while a driver call hung. Exit handlers may then hang or crash,
  // so end the process with std::_Exit.
  static bool AnyCallAbandoned();

  virtual ~Reader() = default;

  // Samples now. A rate is the mean since the call before.
  virtual Snapshot Read() = 0;
};

}  // namespace gpukit::api

#endif  // GPUKIT_LIBRARY_GPUKIT_H_
