#include "broker/client/client.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <map>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/gather.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "platform/mutex.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

// Long enough for a worker that is being restarted.
constexpr std::chrono::seconds kHandshakeTime{30};

// Matches replies to requests. It has no thread: one of the waiting callers reads for all.
class Exchange {
 public:
  explicit Exchange(Descriptor socket) : socket_(std::move(socket)) {}

  // Sends the frame that `encode` makes of an id. Nullopt once the connection is broken.
  std::optional<Frame> Call(const auto& encode, std::span<const int> descriptors = {}) {
    Waiter waiter;
    MutexLock lock(mutex_);
    if (broken_) return std::nullopt;
    while (++last_id_ == 0 || !waiters_.emplace(last_id_, &waiter).second) {
    }
    const uint32_t id = last_id_;
    lock.unlock();
    const bool sent = Send(encode(id), descriptors);
    lock.lock();
    if (!sent) BreakLocked();

    waiter.sent = true;
    while (!waiter.reply && !broken_) {
      if (reading_) {
        waiter.wake.wait(lock);
      } else {
        ReadOne();
      }
    }
    waiters_.erase(id);
    if (!reading_) WakeNextReader();
    return std::move(waiter.reply);
  }

  int socket() const { return socket_.get(); }

  absl::Status WhyEnded() {
    MutexLock lock(mutex_);
    BreakLocked();
    reader_left_.wait(lock, [&]() REQUIRES(mutex_) { return !reading_; });
    while (ended_.ok()) ended_ = ReceiveAnswer(socket_.get(), std::nullopt).status();
    return ended_;
  }

  void Break() {
    const MutexLock lock(mutex_);
    BreakLocked();
  }

 private:
  struct Waiter {
    bool sent = false;
    std::optional<Frame> reply;
    std::condition_variable wake;
  };

  bool Send(const Bytes& frame, std::span<const int> descriptors) {
    const MutexLock lock(send_mutex_);
    return SendAll(socket_.get(), frame, descriptors) == 0;
  }

  void ReadOne() REQUIRES(mutex_) {
    reading_ = true;
    mutex_.unlock();
    absl::StatusOr<Frame> frame = ReceiveAnswer(socket_.get(), std::nullopt);
    mutex_.lock();
    reading_ = false;
    if (broken_) reader_left_.notify_all();
    ended_.Update(frame.status());
    const bool is_reply = frame.ok() && frame->header.type == GPUKIT_REPLY;
    const auto found = is_reply ? waiters_.find(frame->header.id) : waiters_.end();
    if (found == waiters_.end() || found->second->reply) return BreakLocked();
    found->second->reply = *std::move(frame);
    found->second->wake.notify_one();
  }

  void WakeNextReader() REQUIRES(mutex_) {
    for (const auto& [id, waiter] : waiters_) {
      if (waiter->sent && !waiter->reply) return waiter->wake.notify_one();
    }
  }

  void BreakLocked() REQUIRES(mutex_) {
    broken_ = true;
    shutdown(socket_.get(), SHUT_RDWR);
    for (const auto& [id, waiter] : waiters_) waiter->wake.notify_one();
  }

  const Descriptor socket_;
  Mutex send_mutex_;
  Mutex mutex_;
  std::map<uint32_t, Waiter*> waiters_ GUARDED_BY(mutex_);
  uint32_t last_id_ GUARDED_BY(mutex_) = 0;
  bool reading_ GUARDED_BY(mutex_) = false;
  bool broken_ GUARDED_BY(mutex_) = false;
  absl::Status ended_ GUARDED_BY(mutex_);
  std::condition_variable reader_left_;
};

class RemoteDevice : public Device {
 public:
  // `path` may be empty.
  RemoteDevice(Descriptor socket, std::string path, Wish wish, WelcomeMessage message)
      : path_(std::move(path)),
        wish_(std::move(wish)),
        knows_jobs_((message.capabilities & GPUKIT_CAN_JOB) != 0),
        welcome_{message.tenant, message.driver_version, message.gpus},
        rules_(std::move(message.rules)),
        exchange_(std::move(socket)) {}

  const Welcome& welcome() const override { return welcome_; }

  int Open(rm::Node node) override {
    return Opened(exchange_.Call([&](uint32_t id) { return EncodeOpen(id, node); }), node.kind);
  }

  void Share(int file, const Descriptor& token, const Descriptor& peer) override {
    const gpukit_share request = {static_cast<uint32_t>(file)};
    exchange_.Call([&](uint32_t id) { return Encode(GPUKIT_SHARE, id, request); },
                   std::array{token.get(), peer.get()});
  }

  int Adopt(const Descriptor& token) override {
    return Opened(exchange_.Call(EncodeAdopt, std::array{token.get()}), rm::Node::Kind::kControl);
  }

  void NameProcess(const gpukit_process& process) override {
    if (knows_jobs_)
      exchange_.Call([&](uint32_t id) { return Encode(GPUKIT_PROCESS, id, process); });
  }

  const Rules* ServeSlots(const Descriptor& memory, const Descriptor& closes) override {
    if (!knows_jobs_) return nullptr;
    std::optional<Frame> frame =
        exchange_.Call([](uint32_t id) { return FrameWriter(GPUKIT_SLOTS, id).Finish(); },
                       std::array{memory.get(), closes.get()});
    const std::optional<ReplyMessage> reply = ReplyIn(frame);
    return reply && reply->result == 0 ? &rules_ : nullptr;
  }

  int connection() const override { return exchange_.socket(); }
  absl::Status WhyEnded() override { return exchange_.WhyEnded(); }
  bool CanReconnect() const override { return !path_.empty(); }

  absl::StatusOr<std::unique_ptr<Device>> Reconnect() const override {
    Wish same = wish_;
    same.gpus.clear();
    for (const rm::GpuInfo& gpu : welcome_.gpus) same.gpus.push_back(gpu.pci_address);
    auto device = Connect(path_, same);
    // The connection may have been handed to the worker while it was dying.
    for (int tries = 1; !device.ok() && !absl::IsDeadlineExceeded(device.status()) && tries < 3;
         ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      device = Connect(path_, same);
    }
    if (device.ok() && ((*device)->welcome().driver_version != welcome_.driver_version ||
                        (*device)->welcome().gpus != welcome_.gpus)) {
      return absl::FailedPreconditionError("the broker now has another driver, or other GPUs");
    }
    return device;
  }

  void Close(int file) override {
    {
      const MutexLock lock(mutex_);
      if (kinds_.erase(file) == 0) return;
    }
    exchange_.Call([&](uint32_t id) { return EncodeClose(id, file); });
  }

  int Ioctl(int file, uint32_t request, uint64_t argument, Caller& caller) override {
    const std::optional<rm::Node::Kind> kind = KindOf(file);
    if (!kind) return -EBADF;
    std::vector<Copy> copies;
    if (const int error = Gather(rules_, *kind, request, argument, caller, copies)) return error;

    IoctlMessage ioctl = {file, request, caller.pid()};
    for (Copy& copy : copies)
      ioctl.buffers.push_back({copy.parent, copy.pointer_offset, copy.bytes});
    std::optional<Frame> frame =
        exchange_.Call([&](uint32_t id) { return EncodeIoctl(id, ioctl); });
    std::optional<ReplyMessage> reply = ReplyIn(frame);
    if (reply && (reply->flags & GPUKIT_REPLY_WANTS_PAGES) != 0) {
      const std::optional<gpukit_range> range = reply->Only<gpukit_range>();
      if (!range) return GiveUp();
      LentPages pages;
      if (const int error = caller.Lend(*range, pages)) return error;
      frame = CallWithPages(ioctl, pages);
      reply = ReplyIn(frame);
    }
    if (!reply || !Answers(*reply, copies)) return GiveUp();
    if ((reply->flags & GPUKIT_REPLY_HAS_EVENTS) != 0) FetchEvents(file, caller);
    if ((reply->flags & GPUKIT_REPLY_EXPORTED) != 0) caller.NoteExport();

    // The argument goes last, as in the driver: once its status shows, the rest is there.
    int result = reply->result;
    for (size_t i = reply->buffers.size(); i-- > 0;) {
      if (!Scatter(copies[i], reply->buffers[i].bytes, caller)) result = -EFAULT;
    }
    return result;
  }

  int Map(int file, uint32_t pid, uint64_t offset, uint64_t length, Mapped& mapped) override {
    const gpukit_map request = {static_cast<uint32_t>(file), pid, offset, length};
    std::optional<Frame> frame =
        exchange_.Call([&](uint32_t id) { return Encode(GPUKIT_MAP, id, request); });
    const std::optional<ReplyMessage> reply = ReplyIn(frame);
    if (reply && reply->result < 0) return reply->result;
    const std::optional<gpukit_mapping> mapping =
        reply ? reply->Only<gpukit_mapping>() : std::nullopt;
    if (!frame || !mapping) return GiveUp();
    if (frame->descriptors.empty()) {  // This process has no room for one.
      Unmap(mapping->id);
      return -ENFILE;
    }
    mapped = {std::move(frame->descriptors.front()), mapping->offset, mapping->id};
    return 0;
  }

  void Unmap(uint64_t mapping) override {
    if (mapping == 0) return;
    exchange_.Call([&](uint32_t id) { return Encode(GPUKIT_UNMAP, id, gpukit_unmap{mapping}); });
  }

 private:
  static std::optional<ReplyMessage> ReplyIn(std::optional<Frame>& frame) {
    return frame ? DecodeReply(frame->payload) : std::nullopt;
  }

  int Opened(std::optional<Frame> frame, rm::Node::Kind kind) {
    const std::optional<ReplyMessage> reply = ReplyIn(frame);
    if (!reply || reply->result == 0) return GiveUp();
    if (reply->result > 0) {
      const MutexLock lock(mutex_);
      kinds_[reply->result] = kind;
    }
    return reply->result;
  }

  std::optional<Frame> CallWithPages(const IoctlMessage& ioctl, const LentPages& pages) {
    std::vector<int> descriptors;
    descriptors.reserve(pages.descriptors.size());
    for (const Descriptor& descriptor : pages.descriptors) descriptors.push_back(descriptor.get());
    return exchange_.Call(
        [&](uint32_t id) { return EncodePinned(id, {pages.cookie, pages.runs, ioctl}); },
        descriptors);
  }

  void FetchEvents(int file, Caller& caller) {
    const gpukit_poll request = {static_cast<uint32_t>(file)};
    std::optional<Frame> frame =
        exchange_.Call([&](uint32_t id) { return Encode(GPUKIT_POLL, id, request); });
    if (frame && !frame->descriptors.empty()) caller.TakeEvents(std::move(frame->descriptors[0]));
  }

  static bool Answers(const ReplyMessage& reply, const std::vector<Copy>& copies) {
    if (reply.buffers.empty() && reply.result < 0) return true;
    return std::ranges::equal(reply.buffers, copies, [](const BufferView& view, const Copy& copy) {
      return view.bytes.size() == copy.bytes.size();
    });
  }

  int GiveUp() {
    exchange_.Break();
    return -ENODEV;
  }

  std::optional<rm::Node::Kind> KindOf(int file) {
    const MutexLock lock(mutex_);
    const auto found = kinds_.find(file);
    return found == kinds_.end() ? std::nullopt : std::optional(found->second);
  }

  const std::string path_;
  const Wish wish_;
  const bool knows_jobs_;
  const Welcome welcome_;
  const Rules rules_;
  Exchange exchange_;
  Mutex mutex_;
  std::map<int, rm::Node::Kind> kinds_ GUARDED_BY(mutex_);  // Of the open files.
};

absl::Status CheckFits(const Wish& wish) {
  if (wish.gpus.size() > GPUKIT_MAX_GPUS) {
    return absl::InvalidArgumentError(
        absl::StrCat("at most ", GPUKIT_MAX_GPUS, " GPUs can be named"));
  }
  for (const std::string& gpu : wish.gpus) {
    if (gpu.size() >= sizeof(gpukit_gpu_name)) {
      return absl::InvalidArgumentError(absl::StrCat("'", gpu, "' is too long to name a GPU"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Device>> Greet(Descriptor socket, std::string path,
                                              const Wish& wish) {
  if (absl::Status status = CheckFits(wish); !status.ok()) return status;
  // If this fails, the broker may still have said why it hung up.
  SendAll(socket.get(),
          EncodeHello(1, {wish.gpus,
                          wish.memory_bytes,
                          GPUKIT_CAN_DESCRIPTORS | GPUKIT_CAN_JOB | GPUKIT_CAN_COMPUTE,
                          {},
                          wish.pinned_bytes,
                          wish.program,
                          wish.compute}));
  absl::StatusOr<Frame> frame = ReceiveAnswer(socket.get(), DeadlineIn(kHandshakeTime));
  if (!frame.ok()) return frame.status();
  if (frame->header.type == GPUKIT_TENANTS) {
    return absl::InvalidArgumentError("this is the broker's status socket, not a tenant's");
  }
  std::optional<WelcomeMessage> welcome =
      frame->header.type == GPUKIT_WELCOME ? DecodeWelcome(frame->payload) : std::nullopt;
  if (!welcome) return absl::DataLossError("the broker's handshake is malformed");
  if (wish.pinned_bytes && (welcome->capabilities & GPUKIT_CAN_JOB) == 0) {
    return absl::InvalidArgumentError("the broker is too old to narrow pinned memory");
  }
  if (wish.compute != ComputeLimits() && (welcome->capabilities & GPUKIT_CAN_COMPUTE) == 0) {
    return absl::InvalidArgumentError("the broker is too old to limit compute");
  }
  return std::make_unique<RemoteDevice>(std::move(socket), std::move(path), wish,
                                        *std::move(welcome));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> Connect(Descriptor socket, const Wish& wish) {
  return Greet(std::move(socket), "", wish);
}

absl::StatusOr<std::unique_ptr<Device>> Connect(const std::string& socket_path, const Wish& wish) {
  absl::StatusOr<Descriptor> socket = ConnectUnix(socket_path, DeadlineIn(kHandshakeTime));
  if (!socket.ok()) return socket.status();
  auto device = Greet(*std::move(socket), socket_path, wish);
  if (device.ok()) return device;
  return absl::Status(device.status().code(),
                      absl::StrCat(socket_path, ": ", device.status().message()));
}

}  // namespace gpukit::broker
