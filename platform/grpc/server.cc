#include "platform/grpc/server.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <cerrno>
#include <cstdint>
#include <list>
#include <vector>

#include "absl/strings/str_cat.h"
#include "platform/grpc/http2.h"
#include "platform/grpc/wire.h"
#include "platform/thread.h"

namespace gpukit::grpc {

bool Stream::Send(std::string_view message) {
  const MutexLock lock(mutex_);
  if (status_) return false;
  if (queued_.size() > kMostMessageBytes) {
    status_ = absl::ResourceExhaustedError("the client does not keep up with the stream");
    finished_.notify_all();
  } else {
    AppendMessage(message, queued_);
  }
  eventfd_write(wake_->get(), 1);
  return !status_;
}

void Stream::Finish(absl::Status status) {
  const MutexLock lock(mutex_);
  if (status_) return;
  status_ = std::move(status);
  finished_.notify_all();
  eventfd_write(wake_->get(), 1);
}

bool Stream::ended() const {
  const MutexLock lock(mutex_);
  return status_.has_value();
}

bool Stream::AwaitEnd(Deadline deadline) const {
  MutexLock lock(mutex_);
  const auto ended = [&]() REQUIRES(mutex_) { return status_.has_value(); };
  if (deadline) return finished_.wait_until(lock, *deadline, ended);
  finished_.wait(lock, ended);
  return true;
}

class ServerConnection : public Http2Connection {
 public:
  ServerConnection(Descriptor socket, const Methods& methods,
                   std::shared_ptr<const Descriptor> wake)
      : Http2Connection(Role::kServer, std::move(socket)),
        methods_(methods),
        wake_(std::move(wake)) {}

  ~ServerConnection() override {
    for (const auto& [id, call] : calls_) Cancel(call);
  }

  // Sends what the streams have queued too.
  bool Work() {
    for (const auto& [id, call] : calls_) Resume(id);
    return Exchange();
  }

 private:
  struct Call {
    std::string path;
    std::string request;
    std::shared_ptr<Stream> stream;  // Null until the request is whole.
    std::string sending;             // Taken from the stream's queue.
    size_t sent = 0;
  };

  static void Cancel(const Call& call) {
    if (call.stream) call.stream->Finish(absl::CancelledError());
  }

  void OnHeader(int32_t id, std::string_view name, std::string_view value) override {
    if (name == ":path") calls_[id].path = value;
  }

  void OnData(int32_t id, std::string_view bytes) override {
    // What is kept of a request that is too large suffices for OnlyMessage to refuse it.
    std::string& request = calls_[id].request;
    if (request.size() <= kPrefixBytes + kMostMessageBytes) request += bytes;
  }

  void OnEnd(int32_t id) override {
    Call& call = calls_[id];
    call.stream.reset(new Stream(wake_));
    SendResponse(id, {{":status", "200"}, {"content-type", "application/grpc"}});
    const std::string body = std::move(call.request);
    const absl::StatusOr<std::string_view> request = OnlyMessage(body);
    if (const auto method = methods_.find(call.path); method == methods_.end()) {
      call.stream->Finish(absl::UnimplementedError(absl::StrCat("no method is ", call.path)));
    } else if (!request.ok()) {
      call.stream->Finish(request.status());
    } else {
      method->second(*request, call.stream);
    }
  }

  void OnClose(int32_t id) override {
    if (const auto closed = calls_.extract(id)) Cancel(closed.mapped());
  }

  std::optional<Chunk> Fill(int32_t id, std::span<char> room) override {
    Call& call = calls_.at(id);
    if (call.sent == call.sending.size()) {
      Stream& stream = *call.stream;
      const MutexLock lock(stream.mutex_);
      call.sending = std::exchange(stream.queued_, {});
      call.sent = 0;
      if (call.sending.empty()) {
        if (!stream.status_) return std::nullopt;
        SendTrailers(id, {{"grpc-status", absl::StrCat(stream.status_->raw_code())},
                          {"grpc-message", EncodeStatusText(stream.status_->message())}});
        return Chunk{.last = true};
      }
    }
    const size_t size = call.sending.copy(room.data(), room.size(), call.sent);
    call.sent += size;
    return Chunk{size};
  }

  const Methods& methods_;
  const std::shared_ptr<const Descriptor> wake_;
  std::map<int32_t, Call> calls_;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(std::unique_ptr<UnixListener> listener,
                                                      Methods methods) {
  Descriptor wake(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (wake.get() < 0) {
    return absl::UnavailableError(absl::StrCat("cannot serve gRPC: ", ErrorText(wake.error())));
  }
  std::unique_ptr<Server> server(
      new Server(std::move(listener), std::move(methods), std::move(wake)));
  server->thread_ = TryThread([self = server.get()] { self->Serve(); });
  if (!server->thread_) return absl::UnavailableError("cannot serve gRPC: no thread is left");
  return server;
}

Server::Server(std::unique_ptr<UnixListener> listener, Methods methods, Descriptor wake)
    : listener_(std::move(listener)),
      methods_(std::move(methods)),
      wake_(std::make_shared<const Descriptor>(std::move(wake))) {}

Server::~Server() {
  stopping_ = true;
  eventfd_write(wake_->get(), 1);
  if (thread_) thread_->join();
}

void Server::Serve() {
  constexpr size_t kMostConnections = 64;
  constexpr int kRetryAcceptMs = 100;
  std::list<ServerConnection> connections;
  bool starved =
      false;  // Of descriptors. The listener then stays readable, and must not be polled.
  while (!stopping_) {
    const bool accepts = connections.size() < kMostConnections;
    std::vector<pollfd> interests = {{wake_->get(), POLLIN}};
    if (accepts && !starved) interests.push_back({listener_->fd(), POLLIN});
    for (const ServerConnection& connection : connections) {
      interests.push_back(connection.Interest());
    }
    poll(interests.data(), interests.size(), starved ? kRetryAcceptMs : -1);

    eventfd_t ignored = 0;
    eventfd_read(wake_->get(), &ignored);
    if (accepts) {
      Descriptor socket = listener_->Accept();
      starved = socket.get() < 0 && socket.error() != EAGAIN;
      if (socket.get() >= 0) connections.emplace_back(std::move(socket), methods_, wake_);
    }
    connections.remove_if([](ServerConnection& connection) { return !connection.Work(); });
  }
}

}  // namespace gpukit::grpc
