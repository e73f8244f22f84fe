#ifndef GPUKIT_POLICY_COST_METER_H_
#define GPUKIT_POLICY_COST_METER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "policy/cost.h"
#include "policy/cost_figures.h"
#include "policy/cost_owners.h"
#include "policy/cost_points.h"
#include "policy/snapshot.h"

namespace gpukit {

// Turns snapshots into a Cost, in memory that does not depend on their number. Not thread-safe.
class CostMeter {
 public:
  static constexpr size_t kMostGpus = 4096;
  static constexpr size_t kMostEvents = 2000;
  static constexpr int kMostAlikeEvents = 50;  // With one GPU and code.

  struct Options {
    // The snapshots are of one run, so that a long wait between two of them is no gap.
    bool continuous = false;
    std::function<bool(const Gpu&)> wanted;  // If set, asked when a GPU is first seen.
    IsOwnProcess is_own;                     // If set, GPUs get a `program`, and no owners.
  };

  explicit CostMeter(Options options) : options_(std::move(options)) {}
  CostMeter(const CostMeter&) = delete;
  CostMeter& operator=(const CostMeter&) = delete;

  void Add(const Snapshot& snapshot);

  // Call it once, last.
  Cost Finish();

 private:
  struct Track {
    GpuCost cost;
    bool wanted = true;
    uint64_t last_seen = 0;  // The number of a snapshot, from 1.
    std::vector<std::string> problems;
    GpuFigures figures;
    ProgramFigures program;
    GpuHolders holders;
    GpuPoints points;
  };

  void Prime();
  void Take(const Snapshot& snapshot);
  // The milliseconds since the snapshot before, or 0 after a gap.
  int64_t Elapse(const Snapshot& snapshot);
  Track* FindTrack(const Gpu& gpu, size_t place);
  void TakeGpu(const Gpu& gpu, int64_t elapsed_ms, Track& track);
  void NoteHealth(const Gpu& gpu, Track& track);
  void NoteEvent(const Track* track, Health::State state, std::string code, std::string text);

  Options options_;
  Cost cost_;
  bool primed_ = false;
  std::vector<Snapshot> first_;         // They wait until the usual interval is known.
  std::array<int64_t, 5> intervals_{};  // The latest.
  int64_t now_ms_ = 0;
  std::string host_;
  std::map<std::string, double> host_seconds_;
  std::map<std::tuple<std::string, std::string, int>, Track> tracks_;
  std::vector<Track*> listed_;  // In the snapshot before.
  OwnerList users_;
  OwnerList jobs_;
  std::map<std::pair<const Track*, std::string>, int> alike_events_;
  std::set<std::string> notes_;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_COST_METER_H_
