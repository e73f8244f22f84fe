#include "guest/sandbox/sockets.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "guest/sandbox/proc_text.h"
#include "platform/file.h"
#include "platform/linux/privileges.h"

namespace gpukit::sandbox {
namespace {

constexpr size_t kMostPieces = 1024;  // UIO_MAXIOV.
constexpr size_t kMostControlBytes = 20 << 10;
constexpr size_t kStreamBytes = 256 << 10;  // Copied at a time.
constexpr size_t kMostDatagramBytes = 16 << 20;
constexpr int kZeroCopy = 0x4000000;

// As the kernel has them, which musl does not.
struct Piece {
  uint64_t address, size;
};
struct Message {
  uint64_t name;
  uint32_t name_size;
  uint64_t pieces, piece_count, control, control_size;
  uint32_t flags;
};
struct ControlHeader {
  uint64_t size;
  int32_t level, type;
};

// Others would be judged by the launcher's capabilities.
bool NeedsNoPrivilege(const ControlHeader& header) {
  constexpr int kUdpSegment = 103;
  constexpr std::pair<int, int> kKinds[] = {{SOL_IP, IP_PKTINFO},      {SOL_IP, IP_TOS},
                                            {SOL_IP, IP_TTL},          {SOL_IPV6, IPV6_PKTINFO},
                                            {SOL_IPV6, IPV6_TCLASS},   {SOL_IPV6, IPV6_HOPLIMIT},
                                            {SOL_IPV6, IPV6_DONTFRAG}, {IPPROTO_UDP, kUdpSegment}};
  return std::ranges::count(kKinds, std::pair(header.level, header.type)) != 0;
}

template <typename T>
T Option(const Descriptor& socket, int name) {
  T value = {};
  socklen_t size = sizeof(value);
  getsockopt(socket.get(), SOL_SOCKET, name, &value, &size);
  return value;
}

// A container's launcher may be root. For as long as this lives, its thread has the caller's rights
// to files.
class CallersRights {
 public:
  CallersRights(uint32_t user, uint32_t group)
      : group_(syscall(SYS_setfsgid, group)), user_(syscall(SYS_setfsuid, user)) {}
  CallersRights(const CallersRights&) = delete;
  CallersRights& operator=(const CallersRights&) = delete;
  ~CallersRights() {
    syscall(SYS_setfsuid, user_);
    syscall(SYS_setfsgid, group_);
  }

 private:
  const long group_;
  const long user_;
};

// What the messages of one call have in common.
struct Call {
  const Trap& trap;
  const Descriptor& socket;
  Destinations& destinations;
  const DriverMappings* kept_inside;
  std::vector<uint8_t> credentials;  // A control message, or nothing.
};

std::vector<uint8_t> Credentials(ucred sender) {
  struct {
    ControlHeader header;
    ucred sender;
  } message = {{sizeof(ControlHeader) + sizeof(ucred), SOL_SOCKET, SCM_CREDENTIALS}, sender};
  return {BytesOf(message).begin(),
          BytesOf(message).begin() + sizeof(ControlHeader) + sizeof(ucred)};
}

// One message.
class Sender {
 public:
  Sender(const Call& call, int flags)
      : call_(call),
        trap_(call.trap),
        socket_(call.socket),
        flags_(flags),
        control_(call.credentials) {}

  int64_t Send(const Message& message, std::vector<Piece> pieces) {
    if ((flags_ & kZeroCopy) != 0) return -ENOBUFS;  // On which callers copy.
    const uint32_t name_size = message.name == 0 ? 0 : message.name_size;
    int error = call_.destinations.Find(trap_, socket_, message.name, name_size, destination_);
    if (error == 0) error = ReadControl(message.control, message.control_size);
    if (error != 0) return error;

    const bool stream = Option<int>(socket_, SO_TYPE) == SOCK_STREAM;
    int64_t sent = 0;
    for (std::span rest(pieces); true;) {
      std::vector<uint8_t> bytes;
      if (!Take(rest, stream ? kStreamBytes : kMostDatagramBytes, bytes))
        return sent > 0 ? sent : -EFAULT;
      if (!stream && !rest.empty()) return -EMSGSIZE;
      std::span unsent(bytes);
      do {
        const int64_t result = SendSome(unsent);
        if (result < 0) return sent > 0 ? sent : Fail(static_cast<int>(-result));
        sent += result;
        unsent = unsent.subspan(result);
        control_ = call_.credentials;
        destination_.size = 0;
      } while (stream && !unsent.empty());
      if (rest.empty()) return sent;
    }
  }

 private:
  int ReadControl(uint64_t address, uint64_t size) {
    if (size > kMostControlBytes) return -ENOBUFS;
    std::vector<uint8_t> given(size);
    if (size != 0 && !trap_.Read(address, given)) return -EFAULT;
    for (size_t at = 0; at + sizeof(ControlHeader) <= size;) {
      ControlHeader header = {};
      std::memcpy(&header, &given[at], sizeof(header));
      if (header.size < sizeof(header) || header.size > size - at) return -EINVAL;
      const std::span one = std::span(given).subspan(at, header.size);
      at += (header.size + 7) & ~size_t{7};
      if (header.level == SOL_SOCKET && header.type == SCM_CREDENTIALS) continue;
      if (header.level == SOL_SOCKET && header.type == SCM_RIGHTS) {
        if (const int error = BorrowAll(one.subspan(sizeof(header)))) return error;
      } else if (!NeedsNoPrivilege(header)) {
        return -EINVAL;
      }
      control_.resize((control_.size() + 7) & ~size_t{7});
      control_.insert(control_.end(), one.begin(), one.end());
    }
    return 0;
  }

  int BorrowAll(std::span<uint8_t> numbers) {
    constexpr size_t kMostRights = 253;  // SCM_MAX_FD.
    for (size_t at = 0; at + sizeof(int) <= numbers.size(); at += sizeof(int)) {
      if (borrowed_.size() == kMostRights) return -EINVAL;
      int fd = 0;
      std::memcpy(&fd, &numbers[at], sizeof(fd));
      fd = borrowed_.emplace_back(trap_.Borrow(fd)).get();
      if (fd < 0) return -borrowed_.back().error();
      if (call_.kept_inside != nullptr && call_.kept_inside->IsDrivers(borrowed_.back()))
        return -EPERM;
      std::memcpy(&numbers[at], &fd, sizeof(fd));
    }
    return 0;
  }

  // Moves up to `most` bytes from the front of `pieces`.
  bool Take(std::span<Piece>& pieces, size_t most, std::vector<uint8_t>& bytes) const {
    while (!pieces.empty() && bytes.size() < most) {
      Piece& piece = pieces.front();
      const size_t size = std::min<uint64_t>(piece.size, most - bytes.size());
      bytes.resize(bytes.size() + size);
      if (size != 0 && !trap_.Read(piece.address, std::span(bytes).last(size))) return false;
      piece = {piece.address + size, piece.size - size};
      if (piece.size == 0) pieces = pieces.subspan(1);
    }
    return true;
  }

  // Never waits in the kernel, where neither the caller's end nor its signals would be noticed.
  int64_t SendSome(std::span<uint8_t> bytes) {
    const Piece piece = {reinterpret_cast<uintptr_t>(bytes.data()), bytes.size()};
    const Message message = {
        destination_.size == 0 ? 0 : reinterpret_cast<uintptr_t>(&destination_.address),
        destination_.size,
        reinterpret_cast<uintptr_t>(&piece),
        1,
        control_.empty() ? 0 : reinterpret_cast<uintptr_t>(control_.data()),
        control_.size()};
    const auto start = std::chrono::steady_clock::now();
    for (int round = 0; true; ++round) {
      const long sent =
          syscall(SYS_sendmsg, socket_.get(), &message, flags_ | MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent >= 0 || errno != EAGAIN) return sent >= 0 ? sent : -errno;
      if ((flags_ & MSG_DONTWAIT) != 0 || (fcntl(socket_.get(), F_GETFL) & O_NONBLOCK) != 0) {
        return -EAGAIN;
      }
      const auto limit = Option<timeval>(socket_, SO_SNDTIMEO);
      const auto patience =
          std::chrono::seconds(limit.tv_sec) + std::chrono::microseconds(limit.tv_usec);
      if (patience.count() != 0 && std::chrono::steady_clock::now() - start >= patience)
        return -EAGAIN;
      if (round > 0 && (SignalInStatus(Directory(trap_.ProcPath("")).Read("status").text) ||
                        !trap_.StillWaits())) {
        return -EINTR;
      }
      // A datagram socket that is not connected polls writable while its destination is full.
      pollfd room = {socket_.get(), POLLOUT};
      if (poll(&room, 1, 20) == 1 && round > 0) usleep(std::min(round, 20) * 100);
    }
  }

  int Fail(int error) const {
    if (error == EPIPE && (flags_ & MSG_NOSIGNAL) == 0 &&
        Option<int>(socket_, SO_TYPE) == SOCK_STREAM) {
      const uint32_t process = trap_.ProcessIds().outer;
      if (trap_.StillWaits()) syscall(SYS_tgkill, process, trap_.thread(), SIGPIPE);
    }
    return -error;
  }

  const Call& call_;
  const Trap& trap_;
  const Descriptor& socket_;
  const int flags_;
  Destination destination_;
  std::vector<uint8_t> control_;
  std::vector<Descriptor> borrowed_;
};

int64_t SendMessage(const Call& call, uint64_t address, int flags) {
  const Trap& trap = call.trap;
  Message message = {};
  if (!trap.Read(address, BytesOf(message))) return -EFAULT;
  if (message.piece_count > kMostPieces) return -EMSGSIZE;
  std::vector<Piece> pieces(message.piece_count);
  const std::span bytes(reinterpret_cast<uint8_t*>(pieces.data()), pieces.size() * sizeof(Piece));
  if (!bytes.empty() && !trap.Read(message.pieces, bytes)) return -EFAULT;
  return Sender(call, flags).Send(message, std::move(pieces));
}

int64_t SendMessages(const Call& call) {
  const Trap& trap = call.trap;
  constexpr size_t kEntryBytes = sizeof(Message) + 8;  // With the count of bytes sent.
  const size_t count = std::min<size_t>(static_cast<uint32_t>(trap.argument(2)), kMostPieces);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t entry = trap.argument(1) + i * kEntryBytes;
    const int64_t result = SendMessage(call, entry, trap.int_argument(3));
    auto sent = static_cast<uint32_t>(result);
    if (result < 0 || !trap.Write(entry + sizeof(Message), BytesOf(sent))) {
      return i > 0 ? static_cast<int64_t>(i) : result < 0 ? result : -EFAULT;
    }
  }
  return static_cast<int64_t>(count);
}

}  // namespace

int64_t CallForSocket(const Trap& trap, Destinations& destinations,
                      const DriverMappings* kept_inside) {
  const Descriptor socket = trap.Borrow(trap.int_argument(0));
  if (socket.error() != 0) return -socket.error();
  Call call = {trap, socket, destinations, kept_inside};
  std::optional<CallersRights> rights;
  if (kept_inside != nullptr && Option<int>(socket, SO_DOMAIN) == AF_UNIX) {
    const std::string status = Directory(trap.ProcPath("")).Read("status").text;
    const std::optional<Ids> user = IdsInStatus(status, "Uid:"),
                             group = IdsInStatus(status, "Gid:");
    if (!user || !group) return -ESRCH;
    static const bool kMayNameAnyProcess = IsMachinesRoot();
    const pid_t sender =
        kMayNameAnyProcess ? static_cast<pid_t>(PidsInStatus(status).outer) : getpid();
    call.credentials = Credentials({sender, user->real, group->real});
    rights.emplace(user->for_files, group->for_files);
  }
  switch (trap.number()) {
    case SYS_sendto:
      return Sender(call, trap.int_argument(3))
          .Send({trap.argument(4), static_cast<uint32_t>(trap.argument(5))},
                {{trap.argument(1), trap.argument(2)}});
    case SYS_sendmsg:
      return SendMessage(call, trap.argument(1), trap.int_argument(2));
    case SYS_sendmmsg:
      return SendMessages(call);
    default:
      break;
  }
  Destination to;
  const auto size = static_cast<uint32_t>(trap.argument(2));
  if (const int error = destinations.Find(trap, socket, trap.argument(1), size, to)) return error;
  if (size != 0 && to.size == 0) return 0;  // A netlink socket is connected to the kernel already.
  return connect(socket.get(), reinterpret_cast<sockaddr*>(&to.address), to.size) == 0 ? 0 : -errno;
}

}  // namespace gpukit::sandbox
