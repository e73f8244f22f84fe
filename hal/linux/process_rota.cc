#include "hal/linux/process_rota.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace gpukit {
namespace {

// A little under 4 s, so that four samples a second apart always make a round.
constexpr double kRoundNs = 3.9e9;
constexpr size_t kLeastShare = 500;

}  // namespace

std::vector<ProcessRota::Process>& ProcessRota::Plan(const std::vector<int64_t>& pids,
                                                     int64_t now_ns) {
  const std::vector<Process> before = std::exchange(processes_, {});
  processes_.reserve(pids.size());
  auto known = before.begin();
  for (const int64_t pid : pids) {
    while (known != before.end() && known->pid < pid) ++known;
    const bool waits =
        known != before.end() && known->pid == pid && known->result != Result::kFound;
    processes_.push_back(waits ? *known : Process{pid});
  }

  const size_t count = processes_.size();
  const auto elapsed_ns = static_cast<double>(now_ns - std::exchange(planned_at_ns_, now_ns));
  const auto share =
      static_cast<size_t>(static_cast<double>(count) * std::min(elapsed_ns / kRoundNs, 1.0));
  const size_t first = std::ranges::upper_bound(pids, last_pid_) - pids.begin();
  for (size_t i = 0; i < std::min(count, std::max(share, kLeastShare)); ++i) {
    Process& process = processes_[(first + i) % count];
    process.result = Result::kDue;
    last_pid_ = process.pid;
  }
  return processes_;
}

}  // namespace gpukit
