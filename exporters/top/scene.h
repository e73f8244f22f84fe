// All that the live screen shows, and what its keys may ask for.

#ifndef GPUKIT_EXPORTERS_TOP_SCENE_H_
#define GPUKIT_EXPORTERS_TOP_SCENE_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exporters/top/history.h"
#include "policy/snapshot.h"

namespace gpukit::top {

struct Machine {
  enum class State : uint8_t { kWaiting, kUp, kDown };

  std::string address;  // Empty for this machine and for a recording.
  State state = State::kWaiting;
  std::string problem;  // Why it is down.
  Snapshot snapshot;    // While it is down, the GPUs that it had, without values.
  History history;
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
};

enum class Action : uint8_t {
  kNone,
  kQuit,
  kPause,
  kFaster,
  kSlower,
  // The rest are for a replay.
  kStepBack,
  kStepForward,
  kSkipBack,
  kSkipForward,
  kJumpBack,
  kJumpForward,
  kStart,
  kEnd,
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_SCENE_H_
