// One HTTP/2 connection: nghttp2 on a socket.

#ifndef GPUKIT_PLATFORM_GRPC_HTTP2_H_
#define GPUKIT_PLATFORM_GRPC_HTTP2_H_

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "platform/file.h"

struct nghttp2_session;

namespace gpukit::grpc {

// No call blocks. Not thread-safe.
class Http2Connection {
 public:
  enum class Role : uint8_t { kClient, kServer };
  using Headers = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  Http2Connection(Role role, Descriptor socket);
  Http2Connection(const Http2Connection&) = delete;
  Http2Connection& operator=(const Http2Connection&) = delete;
  virtual ~Http2Connection();

  // What to wait for before the next Exchange.
  pollfd Interest() const;

  // Takes what has arrived and sends what it can. False once the connection is over.
  bool Exchange();

 protected:
  struct Chunk {
    size_t size = 0;
    bool last = false;
  };

  // Both take their bodies from Fill.
  void SendRequest(Headers headers);
  void SendResponse(int32_t stream, Headers headers);
  // For a server's Fill to call as it gives the last chunk.
  void SendTrailers(int32_t stream, Headers headers);
  // Fill is asked again for a stream that had nothing.
  void Resume(int32_t stream);

 private:
  struct Callbacks;

  virtual void OnHeader(int32_t stream, std::string_view name, std::string_view value) = 0;
  virtual void OnData(int32_t stream, std::string_view bytes) = 0;
  // The peer has sent all that it will on the stream.
  virtual void OnEnd(int32_t stream) = 0;
  // The stream is gone, whether it was ended or reset.
  virtual void OnClose(int32_t stream) = 0;
  // Puts the next bytes of the stream's body into `room`. Unset if there are none yet.
  virtual std::optional<Chunk> Fill(int32_t stream, std::span<char> room) = 0;

  const Role role_;
  const Descriptor socket_;
  nghttp2_session* session_ = nullptr;
};

}  // namespace gpukit::grpc

#endif  // GPUKIT_PLATFORM_GRPC_HTTP2_H_
