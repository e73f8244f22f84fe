#include "platform/grpc/client.h"

#include <poll.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/grpc/http2.h"
#include "platform/grpc/wire.h"

namespace gpukit::grpc {
namespace {

class UnaryCall : public Http2Connection {
 public:
  UnaryCall(Descriptor socket, std::string_view method, std::string_view request, Deadline deadline)
      : Http2Connection(Role::kClient, std::move(socket)) {
    AppendMessage(request, request_);
    constexpr int kLongestMs = 99'999'999;  // The header takes eight digits.
    const std::string timeout =
        deadline ? absl::StrCat(std::clamp(MillisUntil(deadline), 1, kLongestMs), "m") : "99999H";
    SendRequest({{":method", "POST"},
                 {":scheme", "http"},
                 {":path", method},
                 {":authority", "localhost"},
                 {"te", "trailers"},
                 {"grpc-timeout", timeout},
                 {"content-type", "application/grpc"}});
  }

  const std::optional<absl::StatusOr<std::string>>& result() const { return result_; }

 private:
  void OnHeader(int32_t, std::string_view name, std::string_view value) override {
    if (name == "grpc-status") code_ = value;
    if (name == "grpc-message") text_ = value;
  }

  void OnData(int32_t, std::string_view bytes) override {
    reply_ += bytes;
    if (reply_.size() > kPrefixBytes + kMostMessageBytes) result_ = OnlyMessage(reply_).status();
  }

  void OnEnd(int32_t) override {
    if (result_) return;
    const absl::Status status = DecodeStatus(code_, text_);
    result_ = status.ok() ? absl::StatusOr<std::string>(OnlyMessage(reply_)) : status;
  }

  void OnClose(int32_t) override {
    if (!result_) result_ = absl::UnavailableError("the server has reset the call");
  }

  std::optional<Chunk> Fill(int32_t, std::span<char> room) override {
    const size_t size = request_.copy(room.data(), room.size(), sent_);
    sent_ += size;
    return Chunk{size, sent_ == request_.size()};
  }

  std::string request_;
  size_t sent_ = 0;
  std::string reply_;
  std::string code_;
  std::string text_;
  std::optional<absl::StatusOr<std::string>> result_;
};

}  // namespace

absl::StatusOr<std::string> Call(const std::string& socket_path, std::string_view method,
                                 std::string_view request, Deadline deadline) {
  absl::StatusOr<Descriptor> socket = ConnectUnix(socket_path, deadline);
  if (!socket.ok()) return socket.status();
  UnaryCall call(*std::move(socket), method, request, deadline);
  while (true) {
    const bool open = call.Exchange();
    const auto& result = call.result();
    if (result && result->ok()) return *result;
    // A server may act on the deadline too, and reset the call.
    if (MillisUntil(deadline) == 0) {
      return absl::DeadlineExceededError(absl::StrCat(socket_path, " did not answer in time"));
    }
    if (result) return *result;
    if (!open) {
      return absl::UnavailableError(absl::StrCat(socket_path, " hung up, or does not speak gRPC"));
    }
    pollfd interest = call.Interest();
    poll(&interest, 1, MillisUntil(deadline));
  }
}

}  // namespace gpukit::grpc
