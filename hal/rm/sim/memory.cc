#include "hal/rm/sim/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace gpukit::rm::simulated {
namespace {

struct flock ByteLock(int64_t byte) {
  struct flock lock = {};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  lock.l_start = byte;
  lock.l_len = 1;
  return lock;
}

uint8_t* View(const PageFile& file, uint64_t offset, uint64_t length, void* at = nullptr) {
  void* view = mmap(at, length, PROT_READ | PROT_WRITE, MAP_SHARED | (at ? MAP_FIXED : 0),
                    file.fd(), static_cast<off_t>(offset));
  return view == MAP_FAILED ? nullptr : static_cast<uint8_t*>(view);
}

// `from` is a view of that range of `file`. Its holes stay holes.
void CopyData(const PageFile& file, uint64_t offset, uint64_t length, const uint8_t* from,
              uint8_t* to) {
  const auto begin = static_cast<off_t>(offset), end = static_cast<off_t>(offset + length);
  for (off_t at = lseek(file.fd(), begin, SEEK_DATA); at >= 0 && at < end;) {
    const off_t hole = std::clamp(lseek(file.fd(), at, SEEK_HOLE), at + 1, end);
    std::memcpy(to + (at - begin), from + (at - begin), hole - at);
    at = lseek(file.fd(), hole, SEEK_DATA);
  }
}

}  // namespace

std::shared_ptr<PageFile> PageFile::Create(uint64_t size) {
  Descriptor file(
      static_cast<int>(syscall(SYS_memfd_create, "gpukit-sim", MFD_CLOEXEC | MFD_ALLOW_SEALING)));
  if (file.get() < 0 || ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return nullptr;
  }
  return std::make_shared<PageFile>(std::move(file));
}

int PageFile::Lend(uint64_t offset, Pages& pages) {
  Descriptor opened(open(("/proc/self/fd/" + std::to_string(fd())).c_str(), O_RDWR | O_CLOEXEC));
  if (opened.get() < 0) return -opened.error();
  const int64_t byte = loans_++;
  struct flock lock = ByteLock(byte);
  if (fcntl(opened.get(), F_OFD_SETLK, &lock) != 0) return -errno;
  pages.descriptor = std::move(opened);
  pages.offset = offset;
  pages.in_use = [self = shared_from_this(), byte] {
    struct flock probe = ByteLock(byte);
    return fcntl(self->fd(), F_OFD_GETLK, &probe) != 0 || probe.l_type != F_UNLCK;
  };
  return 0;
}

void PageFile::Discard(uint64_t offset, uint64_t length) const {
  fallocate(fd(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(length));
}

Memory::Memory(Kind kind, uint32_t gpu, uint64_t size, Pools* pools)
    : kind_(kind), gpu_(gpu), size_(size), pools_(pools) {}

Memory::Memory(const std::vector<std::span<uint8_t>>& pinned, uint64_t size, bool writable)
    : kind_(Kind::kPinned), size_(size), writable_(writable) {
  uint64_t offset = 0;
  for (const std::span<uint8_t> run : pinned) {
    pinned_.emplace_back(std::exchange(offset, offset + run.size()), run);
  }
}

Memory::Memory(std::shared_ptr<PageFile> file, uint64_t offset, uint64_t size)
    : kind_(Kind::kUvm), size_(size), extents_{{0, {size, std::move(file), offset}}} {}

Memory::~Memory() {
  if (pools_ != nullptr) pools_->Give(video() ? gpu_ : Pools::kSystem, size_);
  if (bytes_ != nullptr) munmap(bytes_, size_);
}

uint8_t* Memory::bytes() {
  if (bytes_ != nullptr) return bytes_;
  if (extents_.empty()) {
    std::shared_ptr<PageFile> file = PageFile::Create(size_);
    if (!file) return nullptr;
    extents_[0] = {size_, std::move(file)};
  }
  bytes_ = View(*extents_[0].file, extents_[0].file_offset, size_);
  return bytes_;
}

std::span<uint8_t> Memory::From(uint64_t offset) {
  if (kind_ != Kind::kPinned)
    return bytes() == nullptr ? std::span<uint8_t>() : std::span(bytes_ + offset, size_ - offset);
  const auto& [start, run] = *std::prev(
      std::ranges::upper_bound(pinned_, offset, {}, [](const auto& it) { return it.first; }));
  return run.subspan(offset - start);
}

bool Memory::IsLent(uint64_t offset, uint64_t length) {
  return std::ranges::any_of(loans_, [&](const Loan& loan) {
    return loan.offset < offset + length && offset < loan.offset + loan.length && loan.in_use();
  });
}

void Memory::SplitAt(uint64_t offset) {
  auto& [start, extent] = *std::prev(extents_.upper_bound(offset));
  const uint64_t head = offset - start;
  if (head == 0 || head == extent.length) return;
  extents_[offset] = {extent.length - head, extent.file, extent.file_offset + head};
  extent.length = head;
}

int Memory::MoveOut(uint64_t offset, uint64_t length) {
  std::shared_ptr<PageFile> file = PageFile::Create(length);
  uint8_t* copy = file ? View(*file, 0, length) : nullptr;
  if (copy == nullptr) return -errno;
  SplitAt(offset);
  SplitAt(offset + length);
  const auto first = extents_.find(offset), last = extents_.lower_bound(offset + length);
  for (auto it = first; it != last; ++it) {
    const auto& [start, extent] = *it;
    CopyData(*extent.file, extent.file_offset, extent.length, bytes_ + start,
             copy + (start - offset));
  }
  munmap(copy, length);
  if (View(*file, 0, length, bytes_ + offset) == nullptr) return -errno;
  for (auto it = first; it != last; ++it) {
    it->second.file->Discard(it->second.file_offset, it->second.length);
  }
  extents_.erase(first, last);
  extents_[offset] = {length, std::move(file)};
  return 0;
}

int Memory::Lend(uint64_t offset, uint64_t length, Pages& pages) {
  if (bytes() == nullptr) return -errno;
  const auto holder = [&] { return std::prev(extents_.upper_bound(offset)); };
  const auto file_offset = [&] { return holder()->second.file_offset + offset - holder()->first; };
  const bool in_one_file = offset + length <= holder()->first + holder()->second.length;
  if (!in_one_file || file_offset() != 0) {
    if (!IsLent(offset, length)) {
      if (const int error = MoveOut(offset, length); error != 0) return error;
    } else if (!in_one_file) {
      std::fputs("gpukit: the simulator cannot map memory around a part that is mapped already\n",
                 stderr);
      return -EBUSY;
    }
  }
  if (const int error = holder()->second.file->Lend(file_offset(), pages); error != 0) return error;
  // Only now and then, or many mappings of one object would take quadratic time.
  if (loans_.size() == loans_.capacity()) {
    std::erase_if(loans_, [](const Loan& loan) { return !loan.in_use(); });
    loans_.reserve(2 * loans_.size());
  }
  loans_.push_back({offset, length, pages.in_use});
  return 0;
}

}  // namespace gpukit::rm::simulated
