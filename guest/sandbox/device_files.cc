#include "guest/sandbox/device_files.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/pinning.h"
#include "platform/console.h"

namespace gpukit::sandbox {
namespace {

// Whether `status` is that of the plain file that stands for `node` in the guest's /dev.
bool IsNode(const Trap& trap, const struct stat& status, const DeviceNode& node) {
  struct stat own = {};
  return stat(trap.ProcPath("root/dev/" + node.name).c_str(), &own) == 0 &&
         status.st_dev == own.st_dev && status.st_ino == own.st_ino;
}

}  // namespace

class DeviceFiles::Guest : public broker::Caller {
 public:
  Guest(DeviceFiles& files, const Trap& trap) : files_(files), trap_(trap) {}

  uint32_t pid() const override { return trap_.ProcessIds().inner; }
  bool Read(uint64_t address, std::span<uint8_t> bytes) override {
    return trap_.Read(address, bytes);
  }
  bool Write(uint64_t address, std::span<const uint8_t> bytes) override {
    return trap_.Write(address, bytes);
  }
  std::optional<int> FileOf(int fd) override {
    std::shared_ptr<const File> file = files_.FindOrOpen(trap_, fd);
    if (file == nullptr) file = files_.Adopt(trap_, fd);
    if (file == nullptr) return std::nullopt;
    in_use_.push_back(file);
    last_named_ = fd;
    return file->number;
  }
  int Lend(const gpukit_range& range, broker::LentPages& pages) override {
    return BorrowPages(trap_, range, pages);
  }
  void TakeEvents(Descriptor events) override {
    const int fd = trap_.int_argument(0);
    if (const Found found = files_.Identify(trap_, fd);
        found.file != nullptr && found.stands_in()) {
      files_.handovers_.Add(trap_, fd, found.file, std::move(events), true);
    }
  }
  void NoteExport() override { files_.Share(trap_, last_named_); }

 private:
  DeviceFiles& files_;
  const Trap& trap_;
  std::vector<std::shared_ptr<const File>> in_use_;
  int last_named_ = -1;
};

DeviceFiles::DeviceFiles(std::shared_ptr<broker::Device> device, pid_t init)
    : device_(std::move(device)),
      nodes_(GrantedNodes(device_->welcome())),
      hangups_(epoll_create1(EPOLL_CLOEXEC)),
      handovers_(*device_, init) {}

DeviceFiles::Found DeviceFiles::Identify(const Trap& trap, int fd) const {
  Found found;
  const std::string path = trap.ProcPath(absl::StrCat("fd/", fd));
  if (stat(path.c_str(), &found.status) != 0) return found;
  if (found.stands_in()) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = files_.find(found.status.st_ino); entry != files_.end()) {
      found.file = entry->second.file;
      return found;
    }
    stat(path.c_str(), &found.status);  // It may just have been replaced.
  }
  found.file = handovers_.Find(trap, fd, found.status);
  return found;
}

const DeviceNode* DeviceFiles::NodeAt(const Trap& trap, int folder_fd,
                                      uint64_t path_address) const {
  const std::optional<std::string> path = trap.ReadPath(path_address, 256);
  if (!path) return nullptr;
  const auto node =
      std::ranges::find(nodes_, path->substr(path->rfind('/') + 1), &DeviceNode::name);
  if (node == nodes_.end()) return nullptr;

  const std::string start = path->starts_with('/')  ? "root"
                            : folder_fd == AT_FDCWD ? "cwd"
                                                    : absl::StrCat("fd/", folder_fd);
  struct stat named = {};
  const bool same =
      stat(trap.ProcPath(start + "/" + *path).c_str(), &named) == 0 && IsNode(trap, named, *node);
  return same ? &*node : nullptr;
}

const DeviceNode* DeviceFiles::Subject(const Trap& trap) const {
  switch (trap.number()) {
    case SYS_open:
    case SYS_stat:
    case SYS_lstat:
      return NodeAt(trap, AT_FDCWD, trap.argument(0));
    default:
      return NodeAt(trap, trap.int_argument(0), trap.argument(1));
  }
}

void DeviceFiles::Stat(const Trap& trap, const DeviceNode& node) const {
  struct stat status = {};
  if (stat(trap.ProcPath("root/dev/" + node.name).c_str(), &status) != 0)
    return trap.Return(-errno);
  status.st_mode = S_IFCHR | 0666;
  status.st_rdev = makedev(node.major, node.minor);
  if (trap.number() != abi::kStatx) {
    const uint64_t buffer = trap.argument(trap.number() == SYS_newfstatat ? 2 : 1);
    return trap.Return(trap.Write(buffer, BytesOf(status)) ? 0 : -EFAULT);
  }
  constexpr uint32_t kAllBasicButTimes = 0x71f;
  abi::Statx extended = {.mask = kAllBasicButTimes,
                         .blksize = static_cast<uint32_t>(status.st_blksize),
                         .nlink = 1,
                         .uid = status.st_uid,
                         .gid = status.st_gid,
                         .mode = static_cast<uint16_t>(status.st_mode),
                         .ino = status.st_ino,
                         .rdev_major = node.major,
                         .rdev_minor = node.minor,
                         .dev_major = major(status.st_dev),
                         .dev_minor = minor(status.st_dev)};
  trap.Return(trap.Write(trap.argument(4), BytesOf(extended)) ? 0 : -EFAULT);
}

void DeviceFiles::Open(const Trap& trap, const DeviceNode& node) {
  uint64_t flags = trap.argument(trap.number() == SYS_open ? 1 : 2);
  if (trap.number() == abi::kOpenat2 && !trap.Read(trap.argument(2), BytesOf(flags))) {
    return trap.Return(-EFAULT);
  }
  // The kernel gives the right answer to these from the stand-in file.
  if ((flags & (O_PATH | O_DIRECTORY | O_EXCL)) != 0) return trap.Continue();

  CloseAbandoned(trap.thread());
  Descriptor guest_end(-1);
  if (const int error = OpenInBroker(node, guest_end)) return trap.Return(error);
  trap.ReturnDescriptor(std::move(guest_end), (flags & O_CLOEXEC) != 0);
}

// A call in flight keeps the file open, as it would in the kernel.
std::shared_ptr<const OpenFile> DeviceFiles::Own(int number, const DeviceNode& node) const {
  return {new File{number, &node}, [device = device_.get()](const File* closed) {
            device->Close(closed->number);
            delete closed;
          }};
}

void DeviceFiles::Share(const Trap& trap, int fd) {
  const Descriptor token = trap.Borrow(fd);
  struct stat status = {};
  if (fstat(token.get(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  std::unique_lock lock(mutex_);
  const auto found = files_.find(status.st_ino);
  if (found == files_.end()) return;
  const std::shared_ptr<const File> file = found->second.file;
  const Descriptor peer(fcntl(found->second.our_end.get(), F_DUPFD_CLOEXEC, 0));
  lock.unlock();
  if (peer.error() == 0) device_->Share(file->number, token, peer);
}

std::shared_ptr<const OpenFile> DeviceFiles::Adopt(const Trap& trap, int fd) {
  if (!Identify(trap, fd).stands_in()) return nullptr;
  const Descriptor token = trap.Borrow(fd);
  const int number = token.error() == 0 ? device_->Adopt(token) : -EBADF;
  return number < 0 ? nullptr : Own(number, nodes_.front());
}

int DeviceFiles::OpenInBroker(const DeviceNode& node, Descriptor& guest_end) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return -ENFILE;
  }
  Descriptor our_end(ends[0]);
  guest_end = Descriptor(ends[1]);
  shutdown(guest_end.get(), SHUT_WR);  // Nobody reads what a guest writes.
  struct stat status = {};
  fstat(guest_end.get(), &status);

  const int number = device_->Open(node.node);
  if (number < 0) return number;
  epoll_event hangup = {.events = EPOLLONESHOT, .data = {.u64 = status.st_ino}};
  std::shared_ptr<const File> file = Own(number, node);
  if (epoll_ctl(hangups_.get(), EPOLL_CTL_ADD, our_end.get(), &hangup) != 0) {
    return -ENFILE;
  }
  const std::lock_guard lock(mutex_);
  files_.emplace(status.st_ino, StandIn{std::move(file), std::move(our_end)});
  return 0;
}

std::shared_ptr<const OpenFile> DeviceFiles::FindOrOpen(const Trap& trap, int fd) {
  if (const Found found = Identify(trap, fd); !found.may_be_node()) return found.file;
  const std::lock_guard one_at_a_time(opening_late_);
  const Found found = Identify(trap, fd);
  const auto node = std::ranges::find_if(
      nodes_, [&](const DeviceNode& each) { return IsNode(trap, found.status, each); });
  if (Descriptor guest_end(-1); node != nodes_.end() && OpenInBroker(*node, guest_end) == 0) {
    trap.Replace(fd, guest_end);
  }
  return Identify(trap, fd).file;
}

void DeviceFiles::Ioctl(const Trap& trap) {
  CloseAbandoned(trap.thread());
  const int fd = trap.int_argument(0);
  int result = -ENOTTY;
  if (const std::shared_ptr<const File> file = FindOrOpen(trap, fd)) {
    Guest guest(*this, trap);
    result = device_->Ioctl(file->number, trap.int_argument(1), trap.argument(2), guest);
  } else if (struct stat link = {};
             lstat(trap.ProcPath(absl::StrCat("fd/", fd)).c_str(), &link) != 0) {
    result = -EBADF;
  }
  trap.Return(result);
}

bool DeviceFiles::IsDeviceMmap(const Trap& trap) const {
  constexpr unsigned kMemoryMajor = 1;  // /dev/zero.
  const Found found = Identify(trap, trap.int_argument(4));
  if (found.file != nullptr) return true;
  const unsigned driver = major(found.status.st_rdev);
  const uint64_t offset = trap.argument(5);
  if (S_ISCHR(found.status.st_mode) && driver != kMemoryMajor && driver != kNvidiaMajor) {
    trap.Return(-ENODEV);  // Such as a UVM file that was hidden from us until we closed it.
  } else if (offset != 0 && offset == trap.argument(0) && handovers_.HasUvm()) {
    trap.Return(-EINVAL);  // Another thread could put the UVM file under that number meanwhile.
  } else {
    trap.Continue();
  }
  return false;
}

void DeviceFiles::Mmap(const Trap& trap) {
  CloseAbandoned(trap.thread());
  const int result = Map(trap);
  result == 0 ? trap.Continue() : trap.Return(result);
}

int DeviceFiles::Map(const Trap& trap) {
  const int fd = trap.int_argument(4);
  const uint64_t offset = trap.argument(5);
  const uint64_t length =
      (trap.argument(1) + GPUKIT_PAGE_SIZE - 1) / GPUKIT_PAGE_SIZE * GPUKIT_PAGE_SIZE;
  const Found found = Identify(trap, fd);
  if (found.file == nullptr) return -EBADF;
  const bool uvm = found.file->node->node.kind == rm::Node::Kind::kUvm;
  constexpr int kReadWrite = PROT_READ | PROT_WRITE;
  if (uvm ? offset != trap.argument(0) || (trap.int_argument(2) & kReadWrite) != kReadWrite
          : offset != 0) {
    return -EINVAL;
  }

  broker::Mapped mapped;
  if (const int error =
          device_->Map(found.file->number, trap.ProcessIds().inner, offset, length, mapped)) {
    return error;
  }
  int result = 0;
  if (mapped.offset != offset) {
    Log("the simulator cannot give a sandbox two mappings of the same pages that start at "
        "different offsets");
    result = -EOPNOTSUPP;
  } else if (found.stands_in() &&
             !handovers_.Add(trap, fd, found.file, std::move(mapped.descriptor), uvm)) {
    result = -ENFILE;
  }
  if (result != 0) device_->Unmap(mapped.id);
  if (result == 0 && mapped.id != 0) handovers_.AddMapping(trap, mapped.id, offset, length);
  return result;
}

bool DeviceFiles::NoteHangups() {
  const std::lock_guard lock(mutex_);
  epoll_event event = {};
  while (epoll_wait(hangups_.get(), &event, 1, 0) == 1) {
    const uint64_t inode = event.data.u64;
    if (auto entry = files_.extract(inode)) abandoned_.push_back(std::move(entry.mapped().file));
  }
  return !abandoned_.empty();
}

void DeviceFiles::CloseAbandoned(pid_t thread) {
  const std::lock_guard closing(closing_);
  handovers_.Sweep(thread);
  if (!NoteHangups()) return;
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<const File>> closed = std::exchange(abandoned_, {});
  lock.unlock();
}

}  // namespace gpukit::sandbox
