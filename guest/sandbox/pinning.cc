#include "guest/sandbox/pinning.h"

#include <fcntl.h>
#include <linux/falloc.h>
#include <linux/memfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/preload/interface.h"
#include "platform/console.h"

namespace gpukit::sandbox {
namespace {

// A mapping that mremap grows finds zeros after it, and no other's pages.
constexpr uint64_t kRangeBytes = uint64_t{1} << 42;
constexpr uint64_t kRanges = 64;

struct flock LockOf(short type, uint64_t offset) {
  return {.l_type = type, .l_start = static_cast<off_t>(offset / kRangeBytes), .l_len = 1};
}

}  // namespace

Descriptor SealedMemory(const char* name, uint64_t size) {
  errno = EFBIG;  // And not SIGXFSZ.
  if (rlimit limit = {}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
    return Descriptor(-1);
  Descriptor memory(
      static_cast<int>(syscall(SYS_memfd_create, name, MFD_CLOEXEC | MFD_ALLOW_SEALING)));
  if (memory.error() == 0 &&
      (ftruncate(memory.get(), static_cast<off_t>(size)) != 0 ||
       fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)) {
    return Descriptor(-1);
  }
  return memory;
}

Descriptor PageFiles::OpenRange(const File& file, uint64_t offset) {
  Descriptor own(
      open(absl::StrCat("/proc/self/fd/", file.memory.get()).c_str(), O_RDWR | O_CLOEXEC));
  struct flock lock = LockOf(F_RDLCK, offset);
  if (own.error() == 0 && fcntl(own.get(), F_OFD_SETLK, &lock) != 0) return Descriptor(-1);
  return own;
}

void PageFiles::Reclaim(File& file, uint64_t ranges) {
  for (ranges &= file.used; ranges != 0; ranges &= ranges - 1) {
    const int index = std::countr_zero(ranges);
    struct flock lock = LockOf(F_WRLCK, index * kRangeBytes);
    if (fcntl(file.memory.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK &&
        fallocate(file.memory.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  static_cast<off_t>(index * kRangeBytes), kRangeBytes) == 0) {
      file.used &= ~(uint64_t{1} << index);
    }
  }
}

void PageFiles::Give(const Trap& trap) {
  if (trap.argument(4) > kRangeBytes) return trap.Return(-ENOMEM);
  const bool is_private = static_cast<uint32_t>(trap.argument(1)) == kNewPrivatePages;
  MutexLock lock(mutex_);
  // A program that maps and unmaps in a loop is not to pile up memory until the next sweep.
  if (last_file_ < files_.size()) Reclaim(files_[last_file_], last_range_);
  auto file = std::ranges::find_if(files_, [&](const File& each) {
    return each.is_private == is_private && each.used != UINT64_MAX;
  });
  if (file == files_.end()) {
    Descriptor memory =
        SealedMemory(is_private ? kPrivatePagesName : kSharedPagesName, kRanges * kRangeBytes);
    struct stat status = {};
    if (fstat(memory.get(), &status) != 0) return trap.Return(-memory.error());
    file = files_.insert(file, {std::move(memory), status.st_ino, is_private});
  }
  const int index = std::countr_one(file->used);
  uint64_t offset = index * kRangeBytes;
  const Descriptor own = OpenRange(*file, offset);
  if (own.error() != 0) return trap.Return(-ENOMEM);
  last_file_ = file - files_.begin();
  file->used |= last_range_ = uint64_t{1} << index;
  lock.unlock();
  trap.Write(trap.argument(2), BytesOf(offset)) ? trap.ReturnDescriptor(own, true)
                                                : trap.Return(-EFAULT);
}

int PageFiles::Borrow(const Trap& trap, const gpukit_range& range, broker::LentPages& pages) {
  if (trap.argument(3) != kLibraryMark) {
    static std::once_flag once;
    std::call_once(once, [] {
      Log("cannot pin the program's own memory: it is linked statically, makes its system calls "
          "itself, or has dropped gpukit's library from LD_PRELOAD");
    });
    return -EOPNOTSUPP;
  }
  Lending lending = {};
  if (!trap.Read(trap.argument(4), BytesOf(lending))) return -EFAULT;
  if (lending.run_count == 0) {
    lending.range = range;
    return trap.Write(trap.argument(4), BytesOf(lending)) ? -kWantsPages : -EFAULT;
  }
  if (lending.run_count > GPUKIT_MAX_DESCRIPTORS ||
      std::memcmp(&lending.range, &range, sizeof(range)) != 0) {
    return -EFAULT;
  }
  pages.cookie = lending.cookie;
  for (const Lending::Run& run : std::span(lending.runs, lending.run_count)) {
    pages.runs.push_back({run.offset, run.length, static_cast<uint32_t>(pages.descriptors.size())});
    if (run.fd >= 0) {
      pages.descriptors.push_back(trap.Borrow(static_cast<int>(run.fd)));
    } else {
      const MutexLock lock(mutex_);
      const auto file = std::ranges::find(files_, run.inode, &File::inode);
      if (file == files_.end()) return -EFAULT;
      pages.descriptors.push_back(OpenRange(*file, run.offset));
    }
    if (const int error = pages.descriptors.back().error()) return -error;
  }
  return 0;
}

bool PageFiles::Sweep() {
  const MutexLock lock(mutex_);
  for (File& file : files_) Reclaim(file, UINT64_MAX);
  std::erase_if(files_, [](const File& file) { return file.used == 0; });
  return !files_.empty();
}

}  // namespace gpukit::sandbox
