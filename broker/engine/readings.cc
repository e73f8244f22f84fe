#include "broker/engine/readings.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

namespace gpukit::broker {
namespace {

constexpr uint64_t kMostBytes = 64 << 10;

// A section starts with the time of its last change, or from here up with a count that is odd while
// it is written. All ones is odd too.
constexpr uint64_t kFirstCount = 0xff00000000000000;  // RUSD_SEQ_START.

std::span<uint64_t> View(int file, uint64_t offset, uint64_t length, int protection) {
  void* const at = mmap(nullptr, length, protection, MAP_SHARED, file, static_cast<off_t>(offset));
  if (at == MAP_FAILED) return {};
  return {static_cast<uint64_t*>(at), length / sizeof(uint64_t)};
}

uint64_t Read(const uint64_t& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
void Write(uint64_t& word, uint64_t value) { __atomic_store_n(&word, value, __ATOMIC_RELEASE); }

// One that the driver is writing waits for the next time.
void CopySection(std::span<const uint64_t> from, std::span<uint64_t> to) {
  const uint64_t stamp = Read(from[0]);
  if (stamp == Read(to[0]) || (stamp >= kFirstCount && stamp % 2 == 1)) return;
  std::vector<uint64_t> words;
  for (const uint64_t& word : from) words.push_back(Read(word));
  if (Read(from[0]) != stamp) return;
  Write(to[0], UINT64_MAX);
  for (size_t i = 1; i < to.size(); ++i) Write(to[i], words[i]);
  Write(to[0], stamp);
}

}  // namespace

Readings::~Readings() {
  for (const std::span<uint64_t> view : {original_, copy_}) {
    if (!view.empty()) munmap(view.data(), view.size_bytes());
  }
}

int Readings::Open(rm::Driver& driver, int file, uint64_t length) {
  rm::Pages pages;
  if (const int error = driver.Map(file, 0, length, pages)) return error;
  Descriptor made(static_cast<int>(
      syscall(SYS_memfd_create, "gpukit-readings", MFD_CLOEXEC | MFD_ALLOW_SEALING)));
  if (made.error() != 0) return -made.error();
  if (ftruncate(made.get(), static_cast<off_t>(length)) != 0 ||
      fcntl(made.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return -errno;
  }
  copy_ = View(made.get(), 0, length, PROT_READ | PROT_WRITE);
  if (copy_.empty()) return -errno;
  // Without it the copy stays blank, and callers ask with controls.
  original_ = View(pages.descriptor.get(), pages.offset, length, PROT_READ);
  file_ = std::move(made);
  return 0;
}

int Readings::Map(rm::Driver& driver, int file, uint64_t offset, uint64_t length,
                  rm::Pages& pages) {
  if (offset != 0 || length > kMostBytes) return -EINVAL;
  {
    const MutexLock lock(mutex_);
    if (const int error = copy_.empty() ? Open(driver, file, length) : 0) return error;
    if (length > copy_.size_bytes()) return -EINVAL;
    pages = {Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)), 0, [] { return false; }};
  }
  Copy();
  return -pages.descriptor.error();
}

void Readings::Copy() {
  const MutexLock lock(mutex_);
  if (page_ == nullptr) return;
  for (const rm::Field& section : page_->data) {
    for (size_t i = 0; i < section.count; ++i) {
      const size_t start = (section.offset + i * section.stride) / sizeof(uint64_t);
      const size_t words = section.size / sizeof(uint64_t);
      if (start + words > original_.size()) continue;
      CopySection(original_.subspan(start, words), copy_.subspan(start, words));
    }
  }
}

}  // namespace gpukit::broker
