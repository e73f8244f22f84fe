// A row of numbers for each process that was forked from the table's maker. It is how the workers'
// copies of the simulator learn of one another.

#ifndef GPUKIT_HAL_RM_SIM_PROCESS_TABLE_H_
#define GPUKIT_HAL_RM_SIM_PROCESS_TABLE_H_

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>

namespace gpukit::rm::simulated {

// Within a process it is not thread-safe.
template <size_t kColumns>
class ProcessTable {
 public:
  struct Row {
    // Through a call that a broker's worker may make.
    bool IsAlive() const {
      cpu_set_t cores;
      return sched_getaffinity(process, sizeof(cores), &cores) == 0 || errno != ESRCH;
    }

    std::atomic<pid_t> process;
    std::array<std::atomic<uint64_t>, kColumns> values;
  };

  ProcessTable() {
    void* const pages = mmap(nullptr, kRows * sizeof(Row), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED) rows_ = {static_cast<Row*>(pages), kRows};
  }
  ProcessTable(const ProcessTable&) = delete;
  ProcessTable& operator=(const ProcessTable&) = delete;
  ~ProcessTable() { munmap(rows_.data(), rows_.size_bytes()); }

  // Those that were ever used.
  std::span<const Row> rows() const {
    size_t used = 0;
    while (used < rows_.size() && rows_[used].process != 0) ++used;
    return rows_.first(used);
  }

  // It starts as zeros. Null if none is left.
  Row* Own() {
    const pid_t self = getpid();
    if (own_ != nullptr && own_->process == self) return own_;
    for (Row& row : rows_) {
      pid_t holder = row.process;
      if ((holder == 0 || !row.IsAlive()) && row.process.compare_exchange_strong(holder, self)) {
        for (std::atomic<uint64_t>& value : row.values) value = 0;
        return own_ = &row;
      }
    }
    return nullptr;
  }

 private:
  static constexpr size_t kRows = 4096;

  std::span<Row> rows_;
  Row* own_ = nullptr;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_PROCESS_TABLE_H_
