#include "platform/grpc/http2.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstdlib>
#include <iterator>
#include <vector>

#include "nghttp2/nghttp2.h"

namespace gpukit::grpc {
namespace {

constexpr uint32_t kMostStreams = 64;

std::string_view Text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// nghttp2 copies them, and changes nothing.
std::vector<nghttp2_nv> Fields(Http2Connection::Headers headers) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  };
  std::vector<nghttp2_nv> fields;
  for (const auto& [name, value] : headers) {
    fields.push_back({bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE});
  }
  return fields;
}

bool WouldBlock() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

struct Http2Connection::Callbacks {
  static Http2Connection& Of(void* self) { return *static_cast<Http2Connection*>(self); }

  static nghttp2_ssize Send(nghttp2_session*, const uint8_t* data, size_t size, int, void* self) {
    const ssize_t sent = send(Of(self).socket_.get(), data, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) return sent;
    return WouldBlock() ? NGHTTP2_ERR_WOULDBLOCK : NGHTTP2_ERR_CALLBACK_FAILURE;
  }

  static int Header(nghttp2_session*, const nghttp2_frame* frame, const uint8_t* name,
                    size_t name_size, const uint8_t* value, size_t value_size, uint8_t,
                    void* self) {
    Of(self).OnHeader(frame->hd.stream_id, Text(name, name_size), Text(value, value_size));
    return 0;
  }

  static int Data(nghttp2_session*, uint8_t, int32_t stream, const uint8_t* data, size_t size,
                  void* self) {
    Of(self).OnData(stream, Text(data, size));
    return 0;
  }

  static int Frame(nghttp2_session*, const nghttp2_frame* frame, void* self) {
    if ((frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) &&
        (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0) {
      Of(self).OnEnd(frame->hd.stream_id);
    }
    return 0;
  }

  static int Close(nghttp2_session*, int32_t stream, uint32_t, void* self) {
    Of(self).OnClose(stream);
    return 0;
  }

  static nghttp2_ssize Read(nghttp2_session*, int32_t stream, uint8_t* room, size_t size,
                            uint32_t* flags, nghttp2_data_source*, void* self) {
    const std::optional<Chunk> chunk = Of(self).Fill(stream, {reinterpret_cast<char*>(room), size});
    if (!chunk) return NGHTTP2_ERR_DEFERRED;
    if (chunk->last) {
      *flags |= NGHTTP2_DATA_FLAG_EOF;
      if (Of(self).role_ == Role::kServer) *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    }
    return static_cast<nghttp2_ssize>(chunk->size);
  }

  static constexpr nghttp2_data_provider2 kBody = {.read_callback = Read};
};

Http2Connection::Http2Connection(Role role, Descriptor socket)
    : role_(role), socket_(std::move(socket)) {
  nghttp2_session_callbacks* callbacks = nullptr;
  nghttp2_option* option = nullptr;
  // These, and the making of a session, fail only for lack of memory.
  if (nghttp2_session_callbacks_new(&callbacks) != 0 || nghttp2_option_new(&option) != 0) {
    std::abort();
  }
  nghttp2_session_callbacks_set_send_callback2(callbacks, Callbacks::Send);
  nghttp2_session_callbacks_set_on_header_callback(callbacks, Callbacks::Header);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, Callbacks::Data);
  nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, Callbacks::Frame);
  nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, Callbacks::Close);
  // Some Go clients give the socket's path as the authority, which HTTP's rules would refuse.
  nghttp2_option_set_no_http_messaging(option, 1);
  nghttp2_option_set_no_closed_streams(option, 1);
  const auto make =
      role == Role::kServer ? nghttp2_session_server_new2 : nghttp2_session_client_new2;
  if (make(&session_, callbacks, this, option) != 0) std::abort();
  nghttp2_option_del(option);
  nghttp2_session_callbacks_del(callbacks);

  const nghttp2_settings_entry settings[] = {
      {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, kMostStreams}, {NGHTTP2_SETTINGS_ENABLE_PUSH, 0}};
  nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, settings, std::size(settings));
}

Http2Connection::~Http2Connection() { nghttp2_session_del(session_); }

pollfd Http2Connection::Interest() const {
  const bool writes = nghttp2_session_want_write(session_) != 0;
  return {socket_.get(), static_cast<int16_t>(POLLIN | (writes ? POLLOUT : 0))};
}

bool Http2Connection::Exchange() {
  uint8_t bytes[32 << 10];
  const ssize_t size = recv(socket_.get(), bytes, sizeof(bytes), MSG_DONTWAIT);
  if (size == 0 || (size < 0 && !WouldBlock())) return false;
  if (size > 0 && nghttp2_session_mem_recv2(session_, bytes, size) < 0) return false;
  return nghttp2_session_send(session_) == 0 &&
         (nghttp2_session_want_read(session_) != 0 || nghttp2_session_want_write(session_) != 0);
}

void Http2Connection::SendRequest(Headers headers) {
  const std::vector<nghttp2_nv> fields = Fields(headers);
  nghttp2_submit_request2(session_, nullptr, fields.data(), fields.size(), &Callbacks::kBody,
                          nullptr);
}

void Http2Connection::SendResponse(int32_t stream, Headers headers) {
  const std::vector<nghttp2_nv> fields = Fields(headers);
  nghttp2_submit_response2(session_, stream, fields.data(), fields.size(), &Callbacks::kBody);
}

void Http2Connection::SendTrailers(int32_t stream, Headers headers) {
  const std::vector<nghttp2_nv> fields = Fields(headers);
  nghttp2_submit_trailer(session_, stream, fields.data(), fields.size());
}

void Http2Connection::Resume(int32_t stream) { nghttp2_session_resume_data(session_, stream); }

}  // namespace gpukit::grpc
