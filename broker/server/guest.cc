#include "broker/server/guest.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/server/thread.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

constexpr std::chrono::seconds kHelloTime{30};
constexpr uint32_t kMaxHelloBytes = 4096;

// One reads while the other calls. These are a guest's whatever the tenant's other guests do.
constexpr int kOwnThreads = 2;
constexpr std::chrono::seconds kIdleTime{1};

// The threads of a guest take turns at reading. The one that has read a request passes the turn on
// and answers it. With no thread left nothing is read, and the socket holds the guest back.
class Guest : public std::enable_shared_from_this<Guest> {
 public:
  Guest(Descriptor socket, Service& service, Origin origin)
      : socket_(std::move(socket)), service_(service), origin_(origin) {}

  ~Guest() {
    session_.reset();
    service_.Release();
  }

  void Run() {
    if (Greet()) Work();
  }

 private:
  bool Greet() {
    const Deadline deadline = DeadlineIn(kHelloTime);
    gpukit_header header;
    if (!ReadHeader(header, deadline)) return false;
    if (header.type == GPUKIT_STATUS) {
      return HangUp(header.id, GPUKIT_ERROR_NOT_GRANTED,
                    "this is a tenant's socket, not the status socket");
    }
    std::optional<HelloMessage> hello;
    if (header.type == GPUKIT_HELLO && header.size <= kMaxHelloBytes) {
      Bytes payload(header.size);
      if (ReceiveAll(socket_.get(), payload.data(), payload.size(), deadline) != 0) return false;
      hello = DecodeHello(payload);
    }
    if (!hello) return HangUp(header.id, GPUKIT_ERROR_MALFORMED, "the first frame is not a HELLO");

    WelcomeMessage welcome;
    auto session = service_.Greet(*hello, welcome);
    if (!session.ok()) {
      return HangUp(header.id, GPUKIT_ERROR_NOT_GRANTED, session.status().message());
    }
    session_ = *std::move(session);
    return Send(EncodeWelcome(header.id, welcome));
  }

  void Work() {
    while (TakeTurn()) {
      std::optional<Frame> request = ReadRequest();
      PassTurn(request.has_value());
      if (request) Send(Answer(*std::move(request)));
      const std::lock_guard lock(mutex_);
      ++idle_threads_;
    }
  }

  // False if this thread is to end.
  bool TakeTurn() {
    std::unique_lock lock(mutex_);
    const auto can_go_on = [&] { return ended_ || !reading_; };
    bool spare = false;
    while (!can_go_on() && !spare) {
      if (threads_ <= kOwnThreads) {
        turn_free_.wait(lock);
      } else {
        spare = !turn_free_.wait_for(lock, kIdleTime, can_go_on) && threads_ > kOwnThreads;
      }
    }
    --idle_threads_;
    if (ended_ || spare) {
      if (threads_-- > kOwnThreads) service_.ReturnThread();
      return false;
    }
    reading_ = true;
    return true;
  }

  void PassTurn(bool more) {
    const std::lock_guard lock(mutex_);
    reading_ = false;
    if (!more) {
      ended_ = true;
      turn_free_.notify_all();
    } else if (idle_threads_ > 0) {
      turn_free_.notify_one();
    } else {
      AddThreadLocked();
    }
  }

  void AddThreadLocked() {
    const bool borrowed = threads_ >= kOwnThreads;
    if (borrowed && !service_.BorrowThread()) return;
    if (StartThread([self = shared_from_this()] { self->Work(); })) {
      ++threads_;
      ++idle_threads_;
    } else if (borrowed) {
      service_.ReturnThread();
    }
  }

  bool ReadHeader(gpukit_header& header, Deadline deadline) {
    if (ReceiveAll(socket_.get(), &header, sizeof(header), deadline) != 0) return false;
    const absl::Status status = CheckHeader(header, "the guest", "the broker");
    if (status.ok()) return true;
    const bool version = absl::IsFailedPrecondition(status);
    return HangUp(header.id, version ? GPUKIT_ERROR_VERSION : GPUKIT_ERROR_MALFORMED,
                  status.message());
  }

  // Nullopt at the end of the connection. A frame past the limit is answered here.
  std::optional<Frame> ReadRequest() {
    Frame frame;
    while (ReadHeader(frame.header, std::nullopt)) {
      const size_t size = sizeof(frame.header) + frame.header.size;
      const uint32_t limit = service_.allowance().limits.frame_bytes;
      if (size <= limit) {
        frame.payload.resize(frame.header.size);
        if (ReceiveAll(socket_.get(), frame.payload.data(), frame.payload.size()) != 0) break;
        return frame;
      }
      service_.Refuse(absl::StrCat("a frame of ", size, " bytes"),
                      absl::StrCat("frame_size is ", limit));
      if (!Skip(frame.header.size) || !Send(EncodeReply(frame.header.id, {-EMSGSIZE}))) break;
    }
    return std::nullopt;
  }

  bool Skip(size_t size) {
    std::array<uint8_t, 16 << 10> scrap;
    for (size_t piece = 0; size > 0; size -= piece) {
      piece = std::min(size, scrap.size());
      if (ReceiveAll(socket_.get(), scrap.data(), piece) != 0) return false;
    }
    return true;
  }

  Bytes Answer(Frame request) {
    const gpukit_header& header = request.header;
    const auto refuse = [&](int error, std::string_view why) {
      service_.Refuse(absl::StrCat("a frame of type ", header.type, " and ",
                                   sizeof(header) + header.size, " bytes"),
                      why);
      return EncodeReply(header.id, {-error});
    };
    switch (header.type) {
      case GPUKIT_OPEN:
        if (const std::optional<rm::Node> node = DecodeOpen(request.payload)) {
          return EncodeReply(header.id, {service_.Run([&] { return session_->Open(*node); })});
        }
        break;
      case GPUKIT_CLOSE:
        if (const std::optional<int> file = DecodeClose(request.payload)) {
          return EncodeReply(header.id, {service_.Run([&] { return session_->Close(*file); })});
        }
        break;
      case GPUKIT_IOCTL:
        if (std::optional<IoctlMessage> ioctl = DecodeIoctl(request.payload)) {
          const int result = Ioctl(*ioctl);
          return EncodeReply(header.id, {result, std::move(ioctl->buffers)});
        }
        break;
      default:
        return refuse(ENOSYS, "no request has that type");
    }
    return refuse(EINVAL, "it is malformed");
  }

  int Ioctl(const IoctlMessage& ioctl) {
    std::vector<Buffer> buffers;
    buffers.reserve(ioctl.buffers.size());
    for (const BufferView& view : ioctl.buffers) {
      buffers.push_back({view.parent, view.pointer_offset, view.bytes});
    }
    return service_.Run(
        [&] { return session_->Ioctl({ioctl.file, ioctl.request, ioctl.pid, buffers}); });
  }

  bool Send(const Bytes& frame) {
    const std::lock_guard lock(send_mutex_);
    if (SendAll(socket_.get(), frame) == 0) return true;
    shutdown(socket_.get(), SHUT_RDWR);
    return false;
  }

  // Returns false.
  bool HangUp(uint32_t id, gpukit_error_code code, std::string_view why) {
    // Wrong usage is for the guest's user to read, who may share a private broker's terminal.
    if (code != GPUKIT_ERROR_NOT_GRANTED) {
      service_.Refuse(origin_ == Origin::kVm ? "a VM" : "a guest", why);
    }
    const std::lock_guard lock(send_mutex_);
    SendAll(socket_.get(), EncodeError(id, code, why));
    shutdown(socket_.get(), SHUT_RDWR);
    return false;
  }

  const Descriptor socket_;
  Service& service_;
  const Origin origin_;
  std::unique_ptr<Session> session_;
  std::mutex send_mutex_;

  std::mutex mutex_;
  std::condition_variable turn_free_;
  int threads_ = 1;
  int idle_threads_ = 1;
  bool reading_ = false;
  bool ended_ = false;
};

}  // namespace

void ServeGuest(Descriptor socket, Service& service, Origin origin) {
  if (!service.Admit()) {
    const std::string why =
        absl::StrCat("the tenant has its limit of ", service.allowance().guests, " guests");
    service.Refuse("a guest", why);
    const Bytes frame = EncodeError(0, GPUKIT_ERROR_BUSY, why);
    send(socket.get(), frame.data(), frame.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  } else if (!StartThread([guest = std::make_shared<Guest>(std::move(socket), service, origin)] {
               guest->Run();
             })) {
    service.Refuse("a guest", "the system has no thread for it");
  }
}

}  // namespace gpukit::broker
