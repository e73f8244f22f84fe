#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "platform/entries.h"
#include "platform/file.h"

namespace gpukit {
namespace {

constexpr int kReadFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

}  // namespace

namespace {

thread_local uint64_t shortages = 0;

}  // namespace

uint64_t DescriptorShortages() { return shortages; }

Descriptor::Descriptor(int result) : fd_(result), error_(result < 0 ? errno : 0) {
  if (error_ == EMFILE || error_ == ENFILE) ++shortages;
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  std::swap(error_, other.error_);
  return *this;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Directory::Directory(const std::string& path, const Observer* observer)
    : fd_(open(path.c_str(), kReadFlags | O_DIRECTORY)), observer_(observer) {}

void Directory::Notify(const std::string& name) const {
  if (observer_ != nullptr) (*observer_)(path_ + name);
}

Directory Directory::Open(const std::string& name) const {
  Notify(name);
  errno = error();
  Descriptor child(error() != 0 ? -1 : openat(fd(), name.c_str(), kReadFlags | O_DIRECTORY));
  return {std::move(child), observer_, observer_ != nullptr ? path_ + name + "/" : ""};
}

Descriptor Directory::OpenFile(const std::string& name) const {
  Notify(name);
  errno = error();
  return Descriptor(error() != 0 ? -1 : openat(fd(), name.c_str(), kReadFlags));
}

FileText Directory::Read(const std::string& name, size_t limit) const {
  const Descriptor file = OpenFile(name);
  FileText result = {.error = file.error()};
  std::array<char, 8192> buffer;
  while (result.error == 0) {
    const ssize_t size = read(file.get(), buffer.data(), buffer.size());
    if (size < 0) {
      if (errno != EINTR) result.error = errno;
      continue;
    }
    result.text.append(buffer.data(), size);
    if (result.text.size() > limit) {
      result.text.resize(limit);
      result.error = EFBIG;
    }
    // Ordinary files and the kernel's one-record files come up short only at their end. A
    // caller that allows for more may have one of many records, such as /proc/PID/maps.
    if (size == 0 || (limit <= kDefaultLimit && static_cast<size_t>(size) < buffer.size())) break;
  }
  return result;
}

bool Directory::Has(const std::string& name) const {
  Notify(name);
  struct stat status = {};
  return fstatat(fd(), name.c_str(), &status, 0) == 0;
}

std::string Directory::ReadLink(const std::string& name) const {
  Notify(name);
  std::array<char, 1024> buffer;
  const ssize_t size = readlinkat(fd(), name.c_str(), buffer.data(), buffer.size());
  return size > 0 ? std::string(buffer.data(), size) : "";
}

std::vector<Directory::Entry> Directory::List() const {
  std::vector<Entry> entries = error() == 0 ? ReadEntries(fd()) : std::vector<Entry>();
  std::erase_if(entries,
                [](const Entry& entry) { return entry.name == "." || entry.name == ".."; });
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::pair<size_t, std::string_view>(entry.name.size(), entry.name);
  });
  return entries;
}

MappedFile::MappedFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), kReadFlags));
  struct stat status = {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  void* data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (data == MAP_FAILED) return;
  data_ = data;
  size_ = status.st_size;
}

MappedFile::~MappedFile() {
  if (data_ != nullptr) munmap(data_, size_);
}

std::string ErrorText(int error) { return std::generic_category().message(error); }

}  // namespace gpukit
