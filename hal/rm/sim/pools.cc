#include "hal/rm/sim/pools.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

namespace gpukit::rm::simulated {
namespace {

// A call that a broker's worker may make.
bool IsAlive(pid_t process) {
  cpu_set_t cores;
  return sched_getaffinity(process, sizeof(cores), &cores) == 0 || errno != ESRCH;
}

void* SharedZeros(size_t size) {
  void* const pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

}  // namespace

struct Pools::Row {
  std::atomic<pid_t> process;
  std::array<std::atomic<uint64_t>, kSystem + 1> used;
};

struct Pools::Table {
  std::array<Row, 4096> rows;  // Rows that were ever used come first.
};

Pools::Pools() : table_(static_cast<Table*>(SharedZeros(sizeof(Table)))) {}

Pools::~Pools() {
  if (table_ != nullptr) munmap(table_, sizeof(Table));
}

uint64_t Pools::Used(uint32_t pool) const {
  uint64_t used = set_aside_[pool];
  for (size_t i = 0; table_ != nullptr && i < table_->rows.size(); ++i) {
    const Row& row = table_->rows[i];
    if (row.process == 0) break;
    if (row.used[pool] != 0 && IsAlive(row.process)) used += row.used[pool];
  }
  return used;
}

Pools::Row* Pools::OwnRow() {
  const pid_t self = getpid();
  if (table_ == nullptr || (own_ != nullptr && own_->process == self)) return own_;
  for (Row& row : table_->rows) {
    pid_t holder = row.process;
    if ((holder == 0 || !IsAlive(holder)) && row.process.compare_exchange_strong(holder, self)) {
      for (std::atomic<uint64_t>& used : row.used) used = 0;
      return own_ = &row;
    }
  }
  return nullptr;
}

// Two that ask at the same moment may both fail, but never both succeed.
bool Pools::Take(uint32_t pool, uint64_t bytes, uint64_t capacity) {
  Row* const own = OwnRow();
  if (own == nullptr || bytes > capacity) return false;
  own->used[pool] += bytes;
  if (Used(pool) <= capacity) return true;
  Give(pool, bytes);
  return false;
}

void Pools::Give(uint32_t pool, uint64_t bytes) {
  if (own_->process == getpid()) own_->used[pool] -= bytes;
}

}  // namespace gpukit::rm::simulated
