// All that the live screen shows, and what its keys may ask for.

#ifndef GPUKIT_EXPORTERS_TOP_SCENE_H_
#define GPUKIT_EXPORTERS_TOP_SCENE_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exporters/top/history.h"
#include "platform/process/usage.h"
#include "policy/fleet.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// What a process takes of the machine itself.
struct ProcessLoad {
  ProcessIdentity identity;
  double age_seconds = 0;
  std::optional<double> cpu_percent;  // Of one core.
  uint64_t resident_bytes = 0;
};

// Known only of this machine.
struct Load {
  std::optional<double> cpu_percent;  // Of all cores.
  std::optional<HostMemory> memory;
  std::map<int64_t, ProcessLoad> processes;  // By pid.
};

struct Machine {
  enum class State : uint8_t { kWaiting, kUp, kDown };

  std::string address;  // Empty for this machine and for a recording.
  State state = State::kWaiting;
  std::string problem;  // Why it is down.
  Snapshot snapshot;    // While it is down, the GPUs that it had, without values.
  History history;
  Load load;
  HostSummary summary;  // Of another machine that is up.
};

struct Playhead {
  double position = 0;  // From 0 to 1.
  bool at_end = false;
};

struct Scene {
  std::vector<std::shared_ptr<const Machine>> machines;  // At least one.
  std::optional<Playhead> replay;
  std::chrono::nanoseconds interval{};
  bool paused = false;
  std::vector<std::string> messages;
  bool fleet = false;   // The screen opens with a row for each host.
  double slowdown = 1;  // The factor on the interval that keeps top within one core.
  std::string notice;   // The answer to the last key.
};

enum class Action : uint8_t {
  kNone,
  kQuit,
  kPause,
  kFaster,
  kSlower,
  kSignal,
  // The rest are for a replay.
  kStepBack,
  kStepForward,
  kSkipBack,
  kSkipForward,
  kJumpBack,
  kJumpForward,
  kStart,
  kEnd,
  kGoTo,
  kNextEvent,
  kPreviousEvent,
};

struct Request {
  Action action = Action::kNone;
  std::string text;  // The moment that was typed, or the signal and its process for people.
  ProcessIdentity process;
  Signal signal = Signal::kTerminate;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_SCENE_H_
