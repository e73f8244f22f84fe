// A gRPC server on a Unix socket, for unary and server-streaming methods.

#ifndef GPUKIT_PLATFORM_GRPC_SERVER_H_
#define GPUKIT_PLATFORM_GRPC_SERVER_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/file.h"
#include "platform/mutex.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::grpc {

// The replies of one call. It may outlive its server. Thread-safe.
class Stream {
 public:
  // Queues a serialized message, and does not block. False if the stream has ended. A client that
  // has fallen 16 MiB behind ends it.
  bool Send(std::string_view message);

  // Ends the stream with this status, after the messages that are queued.
  void Finish(absl::Status status);

  // Whether it is finished, the client has cancelled it or gone, or the server has stopped.
  bool ended() const;

  // Returns `ended`, as soon as that is true or the deadline has passed.
  bool AwaitEnd(Deadline deadline) const;

 private:
  friend class ServerConnection;

  explicit Stream(std::shared_ptr<const Descriptor> wake) : wake_(std::move(wake)) {}

  const std::shared_ptr<const Descriptor> wake_;  // The server's eventfd.
  mutable Mutex mutex_;
  mutable std::condition_variable finished_;
  std::string queued_ GUARDED_BY(mutex_);
  std::optional<absl::Status> status_ GUARDED_BY(mutex_);
};

// Takes a serialized request. It runs on the server's only thread, so it should return soon; the
// stream stays open, for any thread to send to, until it has ended.
using Method = std::function<void(std::string_view request, const std::shared_ptr<Stream>& stream)>;

// By path, such as "/v1beta1.DevicePlugin/Allocate".
using Methods = std::map<std::string, Method, std::less<>>;

// From `void(const Request&, const std::shared_ptr<Stream>&)`, for a protobuf message.
template <typename Request>
Method Streaming(auto handler) {
  return [handler](std::string_view bytes, const std::shared_ptr<Stream>& stream) {
    Request request;
    if (request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      handler(request, stream);
    } else {
      stream->Finish(absl::InternalError("the request is malformed"));
    }
  };
}

// From `absl::StatusOr<Reply>(const Request&)`, for protobuf messages.
template <typename Request>
Method Unary(auto handler) {
  return Streaming<Request>(
      [handler](const Request& request, const std::shared_ptr<Stream>& stream) {
        const auto reply = handler(request);
        if (reply.ok()) stream->Send(reply->SerializeAsString());
        stream->Finish(reply.status());
      });
}

class Server {
 public:
  // Serves on a thread of its own.
  static absl::StatusOr<std::unique_ptr<Server>> Start(std::unique_ptr<UnixListener> listener,
                                                       Methods methods);

  // Waits for a method that is running, ends every stream and closes every connection.
  ~Server();

  const UnixListener& listener() const { return *listener_; }

 private:
  Server(std::unique_ptr<UnixListener> listener, Methods methods, Descriptor wake);

  void Serve();

  const std::unique_ptr<UnixListener> listener_;
  const Methods methods_;
  const std::shared_ptr<const Descriptor> wake_;
  std::atomic<bool> stopping_ = false;
  std::optional<std::thread> thread_;
};

}  // namespace gpukit::grpc

#endif  // GPUKIT_PLATFORM_GRPC_SERVER_H_
