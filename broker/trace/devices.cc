#include "broker/trace/devices.h"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "broker/trace/decode.h"
#include "broker/trace/describe.h"
#include "broker/wire/derive.h"
#include "broker/wire/gather.h"
#include "broker/worker/guest_pages.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::trace {
namespace {

// Points each parent's `after` at its children, which `address_of` places.
void Link(Event& event, const auto& address_of) {
  for (size_t i = 1; i < event.buffers.size(); ++i) {
    const Buffer& buffer = event.buffers[i];
    Store(event.buffers[buffer.parent].after, buffer.offset, 8, address_of(i));
  }
}

void Unlink(Event& event) {
  Link(event, [&](size_t i) {
    return Load(event.buffers[event.buffers[i].parent].before, event.buffers[i].offset, 8);
  });
}

// A process whose whole memory is the buffers of one event.
class EventCaller : public broker::Caller {
 public:
  // No real process has such addresses.
  static uint64_t AddressOf(size_t index) { return kFirstAddress + index; }

  EventCaller(Event& event, uint32_t pid, broker::Caller* origin)
      : event_(event), pid_(pid), origin_(origin) {}

  uint32_t pid() const override { return pid_; }

  bool Read(uint64_t address, std::span<uint8_t> bytes) override {
    const Bytes* buffer = Find(address, bytes.size());
    if (buffer != nullptr) std::ranges::copy(*buffer, bytes.begin());
    return buffer != nullptr;
  }

  bool Write(uint64_t address, std::span<const uint8_t> bytes) override {
    Bytes* buffer = Find(address, bytes.size());
    if (buffer != nullptr) std::ranges::copy(bytes, buffer->begin());
    return buffer != nullptr;
  }

  std::optional<int> FileOf(int fd) override { return fd; }

  int Lend(const gpukit_range& range, broker::LentPages& pages) override {
    return origin_ == nullptr ? -EOPNOTSUPP : origin_->Lend(range, pages);
  }

  void TakeEvents(Descriptor events) override {
    if (origin_ != nullptr) origin_->TakeEvents(std::move(events));
  }

  void NoteExport() override {
    if (origin_ != nullptr) origin_->NoteExport();
  }

 private:
  static constexpr uint64_t kFirstAddress = uint64_t{1} << 63;

  Bytes* Find(uint64_t address, size_t size) {
    const uint64_t index = address - kFirstAddress;
    if (index >= event_.buffers.size() || event_.buffers[index].after.size() != size)
      return nullptr;
    return &event_.buffers[index].after;
  }

  Event& event_;
  uint32_t pid_;
  broker::Caller* origin_;
};

// Turns a caller's ioctl into an event, and the event's reply into the caller's.
class EventDevice : public broker::Device {
 public:
  int Ioctl(int file, uint32_t request, uint64_t argument, broker::Caller& caller) final {
    Event event = {.fd = file, .request = request};
    {
      const MutexLock lock(mutex_);
      const auto found = nodes_.find(file);
      if (found == nodes_.end()) return -EBADF;
      event.node = found->second;
    }
    std::vector<broker::Copy> copies;
    event.result = broker::Gather(rules_, event.node.kind, request, argument, caller, copies);
    for (const broker::Copy& copy : copies) {
      event.buffers.push_back({copy.parent, copy.pointer_offset, copy.bytes, copy.bytes});
    }
    // What the table lacks is what a reader of the trace most wants to see.
    Complete(abi_, argument, std::bind_front(&broker::Caller::Read, &caller), event);
    Serve(event, caller);
    // The argument goes last, as in the driver.
    for (size_t i = copies.size(); i-- > 0;) {
      if (!broker::Scatter(copies[i], event.buffers[i].after, caller)) event.result = -EFAULT;
    }
    return event.result;
  }

 protected:
  explicit EventDevice(const rm::Abi& abi) : abi_(abi), rules_(broker::DeriveRules(abi)) {}

  const rm::Abi& abi() const { return abi_; }

  // The result is negative already if the caller passed a bad address.
  virtual void Serve(Event& event, broker::Caller& caller) = 0;

  void Remember(int file, rm::Node node) {
    const MutexLock lock(mutex_);
    nodes_[file] = node;
  }

  bool Forget(int file) {
    const MutexLock lock(mutex_);
    return nodes_.erase(file) != 0;
  }

 private:
  const rm::Abi& abi_;
  const broker::Rules rules_;
  Mutex mutex_;
  std::map<int, rm::Node> nodes_ GUARDED_BY(mutex_);
};

class Recorder : public EventDevice {
 public:
  Recorder(const rm::Abi& abi, std::unique_ptr<broker::Device> device,
           std::shared_ptr<Writer> writer)
      : EventDevice(abi), device_(std::move(device)), writer_(std::move(writer)) {
    writer_->Write({.op = Event::Op::kHeader, .driver_version = device_->welcome().driver_version});
  }

  const broker::Welcome& welcome() const override { return device_->welcome(); }

  int Open(rm::Node node) override { return Opened(device_->Open(node), node); }

  void Share(int file, const Descriptor& token, const Descriptor& peer) override {
    device_->Share(file, token, peer);
  }

  int Adopt(const Descriptor& token) override {
    const int file = device_->Adopt(token);
    return file < 0 ? file : Opened(file, {rm::Node::Kind::kControl});
  }

  void Close(int file) override {
    if (!Forget(file)) return;
    // Written first, since another thread's open may get the same number.
    writer_->Write({.op = Event::Op::kClose, .fd = file});
    device_->Close(file);
  }

  int Map(int file, uint32_t pid, uint64_t offset, uint64_t length,
          broker::Mapped& mapped) override {
    return device_->Map(file, pid, offset, length, mapped);
  }

  void Unmap(uint64_t id) override { device_->Unmap(id); }
  void NameProcess(const gpukit_process& process) override { device_->NameProcess(process); }
  int connection() const override { return device_->connection(); }
  absl::Status WhyEnded() override { return device_->WhyEnded(); }

 private:
  int Opened(int file, rm::Node node) {
    if (file >= 0) Remember(file, node);
    writer_->Write(
        {.op = Event::Op::kOpen, .fd = std::max(file, -1), .node = node, .result = file});
    return file;
  }

  void Serve(Event& event, broker::Caller& caller) override {
    if (event.result == 0) Perform(*device_, caller.pid(), event, &caller);
    // The sandbox has asked the program for pages to pin, and the call will come again.
    if (event.result == -ENOLINK) return;
    writer_->Write(event);
  }

  const std::unique_ptr<broker::Device> device_;
  const std::shared_ptr<Writer> writer_;
};

// The fields of a call that pins the caller's pages.
struct Pin {
  std::string_view address, limit;
};

std::optional<Pin> PinOf(const rm::Params& argument) {
  if (argument.Get("params.hClass") == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
    return Pin{"params.pMemory", "params.limit"};
  }
  if (argument.Get("function") != rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR) return std::nullopt;
  return Pin{"data.AllocOsDesc.descriptor", "data.AllocOsDesc.limit"};
}

int Borrow(const Pin& pin, const rm::Params& argument, broker::Caller& caller,
           std::shared_ptr<const broker::GuestPages>& pages) {
  const uint64_t length = (argument.Get64(pin.limit) | (GPUKIT_PAGE_SIZE - 1)) + 1;
  broker::LentPages lent;
  const int error = caller.Lend({argument.Get64(pin.address), length, GPUKIT_RANGE_WRITABLE}, lent);
  if (error != 0) return error;
  pages = broker::MapRuns(lent.runs, lent.descriptors, nullptr).value_or(nullptr);
  return pages != nullptr && pages->size() == length ? 0 : -EFAULT;
}

class Direct : public EventDevice {
 public:
  Direct(const rm::Abi& abi, std::unique_ptr<rm::Driver> driver,
         std::function<void(std::string_view)> on_refusal)
      : EventDevice(abi),
        driver_(std::move(driver)),
        on_refusal_(std::move(on_refusal)),
        welcome_{.driver_version = driver_->Version(), .gpus = driver_->Gpus()} {}

  const broker::Welcome& welcome() const override { return welcome_; }

  int Open(rm::Node node) override {
    const int file = driver_->Open(node);
    if (file >= 0) Remember(file, node);
    return file;
  }

  void Close(int file) override {
    if (Forget(file)) driver_->Close(file);
  }

  int Map(int file, uint32_t /*pid*/, uint64_t offset, uint64_t length,
          broker::Mapped& mapped) override {
    rm::Pages pages;
    const int result = driver_->Map(file, offset, length, pages);
    mapped = {std::move(pages.descriptor), pages.offset};
    if (result != 0 || pages.in_use) return result;
    const MutexLock lock(own_mutex_);
    mapped.id = ++last_mapping_;
    mappings_[mapped.id] = [=, this] { driver_->Unmapped(file, offset, length); };
    return 0;
  }

  void Unmap(uint64_t id) override {
    const MutexLock lock(own_mutex_);
    if (const auto entry = mappings_.extract(id)) entry.mapped()();
  }

 private:
  static constexpr size_t kMaxReported = 100;

  void Serve(Event& event, broker::Caller& caller) override {
    if (event.result < 0) return;
    const rm::Walk walk = WalkOver(abi(), event);
    if (const rm::Verdict verdict = walk.Check()) return Refuse(*verdict, walk.status, event);
    if (event.buffers.empty()) {
      event.result = driver_->Ioctl(event.fd, event.request, nullptr);
      return;
    }
    const rm::Params argument(walk.call->params, event.buffers[0].after.data());
    const std::optional<Pin> pin = PinOf(argument);
    std::shared_ptr<const broker::GuestPages> pages;
    if (pin && (event.result = Borrow(*pin, argument, caller, pages)) != 0) return;

    Link(event,
         [&](size_t i) { return reinterpret_cast<uintptr_t>(event.buffers[i].after.data()); });
    if (pin) argument.SetPointer(pin->address, pages->MapPart(0).bytes.data());
    event.result = driver_->Ioctl(event.fd, event.request, argument.data());
    Unlink(event);
    if (pin) argument.Set(pin->address, walk.Argument().Get64(pin->address));

    if (event.result != 0 || walk.kind != rm::CallKind::kEscape) return;
    if (Descriptor events(-1);
        walk.number == rm::NV_ESC_ALLOC_OS_EVENT && driver_->Events(event.fd, events) == 0) {
      caller.TakeEvents(std::move(events));
    }
    const MutexLock lock(own_mutex_);
    if (pin && argument.Get(walk.status->name) == rm::NV_OK) {
      pinned_.push_back(std::move(pages));
    }
  }

  void Refuse(const rm::Denial& denial, const rm::Field* status, Event& event) {
    if (status == nullptr || denial.status == 0) {
      event.result = -denial.error;
    } else {
      Store(event.buffers[0].after, status->offset, 4, denial.status);
    }
    const std::string message =
        NameOf(Decode(abi(), event), event) + " did not reach the driver: " + denial.why;
    const MutexLock lock(own_mutex_);
    if (reported_.size() < kMaxReported && reported_.insert(message).second) on_refusal_(message);
  }

  // Before the driver: with duplicates about, only it knows when it is done with them.
  std::vector<std::shared_ptr<const broker::GuestPages>> pinned_;
  const std::unique_ptr<rm::Driver> driver_;
  const std::function<void(std::string_view)> on_refusal_;
  const broker::Welcome welcome_;
  Mutex own_mutex_;
  std::map<uint64_t, std::function<void()>> mappings_ GUARDED_BY(own_mutex_);
  uint64_t last_mapping_ GUARDED_BY(own_mutex_) = 0;
  std::set<std::string> reported_ GUARDED_BY(own_mutex_);
};

}  // namespace

void Perform(broker::Device& device, uint32_t pid, Event& event, broker::Caller* origin) {
  for (Buffer& buffer : event.buffers) buffer.after = buffer.before;
  Link(event, EventCaller::AddressOf);
  EventCaller caller(event, pid, origin);
  event.result = device.Ioctl(event.fd, event.request, EventCaller::AddressOf(0), caller);
  event.has_reply = true;
  Unlink(event);
}

absl::StatusOr<std::unique_ptr<broker::Device>> Record(std::unique_ptr<broker::Device> device,
                                                       std::shared_ptr<Writer> writer) {
  const auto abi = rm::Abi::ForVersion(device->welcome().driver_version);
  if (!abi.ok()) return abi.status();
  return std::make_unique<Recorder>(**abi, std::move(device), std::move(writer));
}

absl::StatusOr<std::unique_ptr<broker::Device>> OpenDirect(
    std::unique_ptr<rm::Driver> driver, std::function<void(std::string_view)> on_refusal) {
  const auto abi = rm::Abi::ForVersion(driver->Version());
  if (!abi.ok()) return abi.status();
  return std::make_unique<Direct>(**abi, std::move(driver), std::move(on_refusal));
}

}  // namespace gpukit::trace
