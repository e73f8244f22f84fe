#include "broker/worker/guest.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "broker/worker/request_buffer.h"
#include "broker/worker/requests.h"
#include "platform/linux/reader_handoff.h"
#include "platform/linux/thread.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

constexpr std::chrono::seconds kHelloTime{30};
constexpr uint32_t kMaxHelloBytes = 4096;

// A thread keeps buffers up to this size from one request to the next.
constexpr size_t kMostKeptBytes = 64 << 10;

class Guest : public std::enable_shared_from_this<Guest> {
 public:
  Guest(Descriptor socket, Service& service, const Arrival& arrival)
      : socket_(std::move(socket)),
        service_(service),
        origin_(arrival.origin),
        job_(arrival.job),
        buffer_(socket_.get(), origin_ == Origin::kHost),
        readers_({[this] { return StartThread([self = shared_from_this()] { self->Work(); }); },
                  [&service] { return service.BorrowThread(); },
                  [&service] { service.ReturnThread(); }}) {}

  ~Guest() {
    if (window_ != nullptr) {
      shutdown(socket_.get(), SHUT_RDWR);  // Ends a push that waits.
      window_->Untie(socket_.get());
    }
    requests_.reset();
    service_.Release(job_);
  }

  void Run() {
    if (Greet()) Work();
  }

  // A guest that reads no replies does not hear why.
  void Evict(std::string_view why) {
    const Bytes frame = EncodeError(0, GPUKIT_ERROR_EVICTED, why);
    const std::unique_lock lock(send_mutex_, std::chrono::milliseconds(200));
    if (lock) send(socket_.get(), frame.data(), frame.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(socket_.get(), SHUT_RDWR);
  }

 private:
  bool Greet() {
    const Deadline deadline = DeadlineIn(kHelloTime);
    Frame frame;
    gpukit_header& header = frame.header;
    auto* const descriptors = origin_ == Origin::kHost ? &frame.descriptors : nullptr;
    if (ReceiveAll(socket_.get(), &header, sizeof(header), deadline, descriptors) != 0 ||
        !Check(header)) {
      return false;
    }
    if (header.type == GPUKIT_STATUS) {
      return HangUp(header.id, GPUKIT_ERROR_NOT_GRANTED,
                    "this is a tenant's socket, not the status socket");
    }
    if (header.type == GPUKIT_LOCATE || header.type == GPUKIT_EVICT) {
      return HangUp(header.id, GPUKIT_ERROR_NOT_GRANTED,
                    "this is a tenant's socket, not the control socket");
    }
    if ((header.type == GPUKIT_HELLO || header.type == GPUKIT_ATTACH) &&
        header.size <= kMaxHelloBytes) {
      frame.payload.resize(header.size);
      if (ReceiveAll(socket_.get(), frame.payload.data(), header.size, deadline) != 0) return false;
    }
    if (header.type == GPUKIT_ATTACH) return Attach(frame);
    const std::optional<HelloMessage> hello = DecodeHello(frame.payload);
    if (!hello) return HangUp(header.id, GPUKIT_ERROR_MALFORMED, "the first frame is not a HELLO");

    Reach reach = Reach::kNone;
    if (origin_ == Origin::kHost && (hello->capabilities & GPUKIT_CAN_DESCRIPTORS) != 0) {
      reach = Reach::kDescriptors;
    } else if ((hello->capabilities & GPUKIT_CAN_WINDOW) != 0) {
      window_ = service_.windows().Find(hello->window);
      if (window_ != nullptr) {
        reach = Reach::kWindow;
        window_->Tie(socket_.get());
      } else {
        service_.Refuse("a VM's window", "its VMM is not attached to this tenant");
      }
    }
    WelcomeMessage welcome;
    auto session = service_.Greet(*hello, reach, job_, welcome);
    if (!session.ok()) {
      return HangUp(header.id, GPUKIT_ERROR_NOT_GRANTED, session.status().message());
    }
    requests_.emplace(service_, job_, *std::move(session), reach, window_,
                      [this](const Bytes& pushed) { Send(pushed); });
    return Send(EncodeWelcome(header.id, welcome));
  }

  // The connection is a VMM's, and no guest's. Returns false, once it has ended.
  bool Attach(Frame& frame) {
    const std::optional<gpukit_attach> attach = Decode<gpukit_attach>(frame.payload);
    if (!attach || frame.descriptors.size() != 1) {
      return HangUp(frame.header.id, GPUKIT_ERROR_MALFORMED,
                    "a VMM attaches on the tenant's own socket, with the guest's RAM");
    }
    service_.windows().Serve(Descriptor(fcntl(socket_.get(), F_DUPFD_CLOEXEC, 0)), frame.header.id,
                             std::move(frame.descriptors.front()), *attach);
    return false;
  }

  void Work() {
    Frame request;
    Bytes spare;
    while (readers_.Take()) {
      while (ServeOne(request, spare)) {
      }
    }
  }

  // Returns whether this thread still has the turn.
  bool ServeOne(Frame& request, Bytes& spare) {
    if (!ReadRequest(request)) {
      readers_.End();
      return false;
    }
    readers_.Leave();
    {
      Requests::Answer answer = requests_->Serve(request, std::exchange(spare, {}));
      request.descriptors.clear();
      if (request.payload.capacity() > kMostKeptBytes) request.payload = Bytes();
      Send(answer.frame, answer.beside.get());
      if (answer.frame.capacity() <= kMostKeptBytes) spare = std::move(answer.frame);
    }
    return readers_.Resume();
  }

  bool Check(const gpukit_header& header) {
    const absl::Status status = CheckHeader(header, "the guest", "the broker");
    if (status.ok()) return true;
    const bool version = absl::IsFailedPrecondition(status);
    return HangUp(header.id, version ? GPUKIT_ERROR_VERSION : GPUKIT_ERROR_MALFORMED,
                  status.message());
  }

  // False at the end of the connection. A frame past the limit is answered here.
  bool ReadRequest(Frame& frame) {
    while (buffer_.ReadHeader(frame) && Check(frame.header)) {
      const size_t size = sizeof(frame.header) + frame.header.size;
      const uint32_t limit = service_.settings().limits.frame_bytes;
      if (size <= limit) {
        frame.payload.resize(frame.header.size);
        return buffer_.Read(frame.payload.data(), frame.payload.size());
      }
      service_.Refuse(absl::StrCat("a frame of ", size, " bytes"),
                      absl::StrCat("frame_size is ", limit));
      if (!Skip(frame.header.size) || !Send(EncodeReply(frame.header.id, {-EMSGSIZE}))) break;
    }
    return false;
  }

  bool Skip(size_t size) {
    std::array<uint8_t, 16 << 10> scrap;
    for (size_t piece = 0; size > 0; size -= piece) {
      piece = std::min(size, scrap.size());
      if (!buffer_.Read(scrap.data(), piece)) return false;
    }
    return true;
  }

  bool Send(const Bytes& frame, int beside = -1) {
    const std::lock_guard lock(send_mutex_);
    if (SendAll(socket_.get(), frame, {&beside, beside < 0 ? 0U : 1U}) == 0) return true;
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
  const uint32_t job_;
  RequestBuffer buffer_;  // From the first request on: what follows ATTACH is the window's to read.
  std::timed_mutex send_mutex_;  // Keeps frames whole. Guards no data.
  std::optional<Requests> requests_;
  std::shared_ptr<Window> window_;
  ReaderHandoff readers_;
};

}  // namespace

void ServeGuest(Descriptor socket, Service& service, const Arrival& arrival) {
  if (!service.Admit(arrival)) {
    const std::string why =
        absl::StrCat("the tenant has its limit of ", service.settings().guests, " guests");
    service.Refuse("a guest", why);
    const Bytes frame = EncodeError(0, GPUKIT_ERROR_BUSY, why);
    send(socket.get(), frame.data(), frame.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    return;
  }
  auto guest = std::make_shared<Guest>(std::move(socket), service, arrival);
  service.SetEvictor(arrival.job, [weak = std::weak_ptr(guest)](std::string_view why) {
    if (const std::shared_ptr<Guest> evicted = weak.lock()) evicted->Evict(why);
  });
  if (!StartThread([guest = std::move(guest)] { guest->Run(); })) {
    service.Refuse("a guest", "the system has no thread for it");
  }
}

}  // namespace gpukit::broker
