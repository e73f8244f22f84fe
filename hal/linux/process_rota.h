#ifndef GPUKIT_HAL_LINUX_PROCESS_ROTA_H_
#define GPUKIT_HAL_LINUX_PROCESS_ROTA_H_

#include <cstdint>
#include <vector>

namespace gpukit {

// Which processes to search for GPU descriptors. On a large machine most never have one, so those
// that had none take turns, and each has its turn within 4 s. New ones are searched at once.
class ProcessRota {
 public:
  enum class Result : uint8_t { kDue, kNone, kDenied, kFound };

  struct Process {
    int64_t pid = 0;
    Result result = Result::kDue;
  };

  // `pids` ascends. The caller searches those that are kDue, and stores what it found.
  std::vector<Process>& Plan(const std::vector<int64_t>& pids, int64_t now_ns);

 private:
  std::vector<Process> processes_;
  int64_t planned_at_ns_ = 0;
  int64_t last_pid_ = 0;  // The last process that was searched in turn.
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_PROCESS_ROTA_H_
