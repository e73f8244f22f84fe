#include "guest/sandbox/device_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cerrno>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "broker/wire/frame.h"
#include "guest/sandbox/preload/interface.h"
#include "platform/console.h"

namespace gpukit::sandbox {
namespace {

constexpr size_t kMostThreadsKnown = 128;

// A file that is closed soon after its mmap is among the latest. The rest wait for the next sweep.
constexpr size_t kRecentHandovers = 4;

uint64_t WholePages(uint64_t length) {
  return (length + GPUKIT_PAGE_SIZE - 1) / GPUKIT_PAGE_SIZE * GPUKIT_PAGE_SIZE;
}

// Returns 0 or minus an errno.
int MapInBroker(const OpenFile& file, uint32_t pid, uint64_t offset, uint64_t length,
                broker::Mapped& mapped) {
  const int error = file.device->Map(file.number, pid, offset, WholePages(length), mapped);
  if (error != 0 || mapped.offset == offset) return error;
  Log("the simulator cannot give a sandbox two mappings of the same pages that start at "
      "different offsets");
  file.device->Unmap(mapped.id);
  return -EOPNOTSUPP;
}

}  // namespace

class DeviceFiles::Guest : public broker::Caller {
 public:
  Guest(DeviceFiles& files, const Trap& trap, const Found& called)
      : files_(files), trap_(trap), called_(called) {}

  uint32_t pid() const override { return called_.pids.inner; }
  bool Read(uint64_t address, std::span<uint8_t> bytes) override {
    return trap_.Read(address, bytes);
  }
  bool Write(uint64_t address, std::span<const uint8_t> bytes) override {
    return trap_.Write(address, bytes);
  }

  std::optional<int> FileOf(int fd) override {
    const Found found = files_.FindOrOpen(trap_, fd);
    const File file = found.file == nullptr && found.stands_in() ? Adopt(fd) : found.file;
    if (file == nullptr || file->device != called_.file->device) return std::nullopt;
    in_use_.push_back(file);
    last_named_ = fd;
    return file->number;
  }

  int Lend(const gpukit_range& range, broker::LentPages& pages) override {
    return files_.page_files_.Borrow(trap_, range, pages);
  }

  void TakeEvents(Descriptor events) override {
    if (called_.stands_in())
      files_.handovers_.Add(trap_, trap_.int_argument(0), called_.file, std::move(events), true);
  }

  void NoteExport() override { files_.stand_ins_.Share(trap_.Borrow(last_named_)); }

 private:
  // An exported file's stand-in may come from another sandbox of the tenant.
  File Adopt(int fd) const {
    const Descriptor token = trap_.Borrow(fd);
    const std::shared_ptr<broker::Device>& device = called_.file->device;
    const int number = token.error() == 0 ? device->Adopt(token) : -EBADF;
    return number < 0 ? nullptr
                      : std::make_shared<OpenFile>(device, number, files_.paths_.control());
  }

  DeviceFiles& files_;
  const Trap& trap_;
  const Found& called_;
  std::vector<File> in_use_;
  int last_named_ = -1;
};

DeviceFiles::DeviceFiles(std::shared_ptr<broker::Device> device, const Processes& processes,
                         BrokerLink::Events events)
    : paths_(device->welcome()),
      link_(std::move(device), stand_ins_.hangups(), std::move(events)),
      handovers_(processes),
      driver_mappings_(processes) {}

DeviceFiles::Found DeviceFiles::Identify(const Trap& trap, int fd) {
  Found found;
  const std::string name = absl::StrCat(fd);
  const auto look = [&](const Thread& thread) {
    return fstatat(thread.descriptors.fd(), name.c_str(), &found.status, 0) == 0;
  };
  MutexLock lock(mutex_);
  const auto known = threads_.find(trap.thread());
  std::shared_ptr<const Thread> thread = known == threads_.end() ? nullptr : known->second;
  lock.unlock();
  if (thread == nullptr || !look(*thread)) {
    thread = std::make_shared<Thread>(Thread{Directory(trap.ProcPath("fd")), trap.ProcessIds()});
    if (!look(*thread)) return found;
    lock.lock();
    if (threads_.size() == kMostThreadsKnown) threads_.clear();
    threads_[trap.thread()] = thread;
    lock.unlock();
  }
  found.pids = thread->pids;
  if (found.stands_in()) {
    found.file = stand_ins_.Find(found.status.st_ino);
    if (found.file != nullptr) return found;
    look(*thread);  // It may just have been replaced.
  }
  found.file = handovers_.Find(trap, fd, found.status);
  return found;
}

void DeviceFiles::Open(const Trap& trap, const DeviceNode& node) {
  const uint64_t flags = trap.argument(trap.number() == SYS_open ? 1 : 2);
  // The kernel gives the right answer to these from the stand-in file.
  if ((flags & (O_PATH | O_DIRECTORY | O_EXCL)) != 0) return trap.Continue();

  CloseAbandoned();
  handovers_.Sweep(kRecentHandovers);
  Descriptor guest_end(-1);
  if (const int error = OpenInBroker(trap, node, guest_end)) return trap.Return(error);
  // Or the guest's close might not be the last.
  const MutexLock lock(stand_ins_.closing());
  trap.ReturnDescriptor(Descriptor(std::move(guest_end)), (flags & O_CLOEXEC) != 0);
}

int DeviceFiles::OpenInBroker(const Trap& trap, const DeviceNode& node, Descriptor& guest_end) {
  const std::shared_ptr<broker::Device> device = link_.Connect();
  if (device == nullptr) return -ENODEV;
  const std::pair<pid_t, const broker::Device*> caller(trap.thread(), device.get());
  if (MutexLock lock(mutex_); std::exchange(last_named_, caller) != caller) {
    lock.unlock();
    const Pids pids = trap.ProcessIds();
    gpukit_process process = {pids.inner, pids.outer};
    broker::SetText(
        process.name,
        absl::StripSuffix(Directory(absl::StrCat("/proc/", pids.outer)).Read("comm").text, "\n"));
    device->NameProcess(process);
  }
  const int number = device->Open(node.node);
  if (number < 0) return number;
  const auto file = std::make_shared<const OpenFile>(device, number, node);
  uint64_t inode = 0;
  guest_end = stand_ins_.Add(file, inode);
  if (guest_end.get() < 0) return -ENFILE;
  link_.Publish(inode, *file);
  return 0;
}

DeviceFiles::Found DeviceFiles::FindOrOpen(const Trap& trap, int fd) {
  if (Found found = Identify(trap, fd); !found.may_be_node()) return found;
  const MutexLock one_at_a_time(opening_late_);
  const DeviceNode* const node = paths_.WithStatus(trap, Identify(trap, fd).status);
  if (Descriptor guest_end(-1); node != nullptr && OpenInBroker(trap, *node, guest_end) == 0) {
    trap.Replace(fd, guest_end);
  }
  return Identify(trap, fd);
}

// So that a call finds the quota free of what the guest has let go before it. The library tells of
// its unmappings itself, and keeps its stand-ins.
void DeviceFiles::CatchUp(const Found& caller, bool has_library) {
  CloseAbandoned();
  if (has_library) return;
  handovers_.Sweep(kRecentHandovers);
  uvm_mappings_.CheckIfShrunk(static_cast<pid_t>(caller.pids.outer));
}

bool DeviceFiles::AnswerRequest(const Trap& trap) {
  switch (static_cast<uint32_t>(trap.argument(1))) {
    case kOpenShared:
      trap.ReturnDescriptor(link_.shared_memory(), true);
      return true;
    case kOpenMapping:
      OpenMapping(trap);
      return true;
    case kNoteMappings:
      uvm_mappings_.Check(static_cast<pid_t>(trap.ProcessIds().outer), trap.argument(2),
                          trap.argument(4));
      trap.Return(0);
      return true;
    case kNewPrivatePages:
    case kNewSharedPages:
      page_files_.Give(trap);
      return true;
    default:
      return false;
  }
}

void DeviceFiles::Ioctl(const Trap& trap) {
  if (AnswerRequest(trap)) return;
  int result = 0;
  {
    const Found found = FindOrOpen(trap, trap.int_argument(0));
    if (found.file == nullptr) return trap.Return(found.pids.outer == 0 ? -EBADF : -ENOTTY);
    CatchUp(found, trap.argument(3) == kLibraryMark);
    Guest guest(*this, trap, found);
    result = found.file->device->Ioctl(found.file->number, trap.int_argument(1), trap.argument(2),
                                       guest);
  }
  if (result == -ENODEV) link_.Check();
  trap.Return(result);
}

void DeviceFiles::OpenMapping(const Trap& trap) {
  broker::Mapped mapped;
  int error = 0;
  {
    const Found found = Identify(trap, trap.int_argument(0));
    if (found.file == nullptr || found.file->is_uvm()) return trap.Return(-kIsUvm);
    CatchUp(found, true);
    error = MapInBroker(*found.file, found.pids.inner, 0, trap.argument(2), mapped);
  }
  if (error != 0) return trap.Return(error);
  driver_mappings_.Note(mapped.descriptor);
  // Or our copy might keep the pages charged past the guest's close.
  const MutexLock lock(stand_ins_.closing());
  trap.ReturnDescriptor(Descriptor(std::move(mapped.descriptor)), true);
}

bool DeviceFiles::Mmap(const Trap& trap) {
  int result = 0;
  {
    const Found found = Identify(trap, trap.int_argument(4));
    if (found.file == nullptr) return false;
    result = Map(trap, found);
  }
  result == 0 ? trap.Continue() : trap.Return(result);
  return true;
}

int DeviceFiles::Map(const Trap& trap, const Found& found) {
  constexpr int kReadWrite = PROT_READ | PROT_WRITE;
  const int fd = trap.int_argument(4);
  const uint64_t address = trap.argument(0);
  const uint64_t length = WholePages(trap.argument(1));
  const uint64_t offset = trap.argument(5);
  const auto process = static_cast<pid_t>(found.pids.outer);
  const bool has_library = (trap.argument(4) & kMarkBits) == kDuplicateMark;
  const bool uvm = found.file->is_uvm();
  if (uvm ? offset != address || (trap.int_argument(2) & kReadWrite) != kReadWrite
          : offset != 0 || MayLandAtItsOffset(trap)) {
    return -EINVAL;
  }
  CatchUp(found, has_library);
  if (uvm) uvm_mappings_.Check(process, address, length);

  broker::Mapped mapped;
  if (const int error = MapInBroker(*found.file, found.pids.inner, offset, length, mapped))
    return error;
  if (uvm) handed_out_uvm_ = true;
  driver_mappings_.Note(mapped.descriptor);
  const bool in_place =
      !found.stands_in() ||
      (has_library ? trap.Replace(fd, mapped.descriptor, true)
                   : handovers_.Add(trap, fd, found.file, std::move(mapped.descriptor), uvm));
  if (in_place &&
      (mapped.id == 0 || uvm_mappings_.Add(trap, process, found.file, mapped.id, offset, length))) {
    return 0;
  }
  found.file->device->Unmap(mapped.id);
  return -ENFILE;
}

void DeviceFiles::CloseAbandoned() {
  constexpr size_t kFewHandovers = 64;
  stand_ins_.CloseAbandoned([&](uint64_t inode) { link_.Withdraw(inode); },
                            [&] {  // A process may have ended.
                              handovers_.Sweep(kFewHandovers);
                              uvm_mappings_.CheckEnded();
                            });
}

bool DeviceFiles::Sweep() {
  const bool files = handovers_.Sweep(SIZE_MAX);
  const bool mappings = uvm_mappings_.CheckAll();
  return page_files_.Sweep() || files || mappings;
}

bool MayLandAtItsOffset(const Trap& trap) {
  const bool fixed = (trap.int_argument(3) & (MAP_FIXED | kMapFixedNoReplace)) != 0;
  return (trap.int_argument(2) & PROT_WRITE) != 0 &&
         (fixed ? trap.argument(0) == trap.argument(5) : trap.argument(5) != 0);
}

}  // namespace gpukit::sandbox
