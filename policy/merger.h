#ifndef GPUKIT_POLICY_MERGER_H_
#define GPUKIT_POLICY_MERGER_H_

#include <map>
#include <string>
#include <vector>

#include "hal/report.h"
#include "policy/judge.h"
#include "policy/rate.h"
#include "policy/snapshot.h"

namespace gpukit {

// The whole policy: turns each round of raw reports into GPUs. The order of the reports does not
// matter. Not thread-safe.
class Merger {
 public:
  // Returns the GPUs by index. Those of the first round are numbered in the order of their ids, but
  // those on NVIDIA's driver first, as nvidia-smi numbers them. A GPU that leaves keeps its number
  // for when it returns.
  std::vector<Gpu> Merge(const Round& round);

 private:
  struct History {
    int index = 0;
    Judge judge;
    EnergyTotal energy;
  };

  std::map<std::string, History> histories_;  // By id.
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_MERGER_H_
