#include "guest/vmm/firecracker_api.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "guest/vmm/firecracker_config.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::vmm {
namespace {

// What has arrived, and does not wait for more.
std::string Receive(const Descriptor& socket, int flags) {
  std::string bytes(4096, '\0');
  bytes.resize(
      std::max<ssize_t>(recv(socket.get(), bytes.data(), bytes.size(), flags | MSG_DONTWAIT), 0));
  return bytes;
}

// A short read is no fault on a stream, and lets the server turn to its other connections.
void ReceiveOneByte(SystemCall& call) {
  uint64_t piece = 0;
  call.Read(call.arguments()[1] + offsetof(msghdr, msg_iov), sizeof(piece))
      .copy(reinterpret_cast<char*>(&piece), sizeof(piece));
  const uint64_t place = piece + offsetof(iovec, iov_len);
  const std::string length = call.Read(place, sizeof(size_t));
  call.Write(place, BytesOf(size_t{1}));
  call.Return(call.Perform());
  call.Write(place, length);
}

}  // namespace

FirecrackerApi::FirecrackerApi(const SystemCall& listen) : process_(listen.thread()) {
  sockaddr_un address = {};
  socklen_t size = sizeof(address) - 1;
  getsockname(CopyDescriptor(process_, listen.arguments()[0]).get(),
              reinterpret_cast<sockaddr*>(&address), &size);
  const std::string path =
      absl::StrCat("/proc/", process_, address.sun_path[0] == '/' ? "/root" : "/cwd/",
                   std::string_view(address.sun_path));
  socket_file_ = Descriptor(open(path.c_str(), O_PATH | O_CLOEXEC));  // The path may be too long.
}

absl::Status FirecrackerApi::OnReceive(SystemCall& call) {
  const uint64_t user = call.arguments()[0];
  const std::string request = Receive(CopyDescriptor(process_, user), MSG_PEEK);
  if (absl::StrContains(request, "/snapshot/load HTTP/")) {
    return absl::FailedPreconditionError(
        "a VM with a GPU cannot start from a snapshot, which holds no GPU state");
  }
  if (!starter_ && absl::StrContains(request, "/actions HTTP/")) {
    starter_ = user;
    if (absl::Status status = Ask(); !status.ok()) return status;
  }
  if (user == starter_ && connection_.get() >= 0) ReceiveOneByte(call);
  return absl::OkStatus();
}

absl::Status FirecrackerApi::Ask() {
  absl::StatusOr<Descriptor> connection =
      ConnectUnix(absl::StrCat("/proc/self/fd/", socket_file_.get()), std::nullopt);
  if (!connection.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot reach Firecracker's API: ", connection.status().message()));
  }
  connection_ = *std::move(connection);
  const std::string request = WindowRequest();
  SendAll(connection_.get(), {reinterpret_cast<const uint8_t*>(request.data()), request.size()});
  return absl::OkStatus();
}

absl::Status FirecrackerApi::TakeAnswer() {
  const std::string answer = connection_.get() < 0 ? "" : Receive(connection_, 0);
  if (answer.empty()) return absl::OkStatus();
  connection_ = Descriptor(-1);
  if (answer.starts_with("HTTP/1.1 2")) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(kTooOld, ": ", answer.substr(answer.rfind('\n') + 1)));
}

}  // namespace gpukit::vmm
