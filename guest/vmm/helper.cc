// Preloaded into QEMU. One thread puts the driver's pages into the guest's window, and takes them
// out again, as the broker says. It needs nothing but the C library that QEMU has.

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "broker/wire/protocol.h"
#include "guest/vmm/setting.h"

namespace gpukit::vmm {
namespace {

constexpr useconds_t kRetryMicros = 200'000;
constexpr int kQuietTries = 10;  // The broker may be starting.

Setting setting;

template <typename Payload>
struct Frame {
  gpukit_header header;
  Payload payload;
};

// A frame, with room for one descriptor beside it.
struct Parcel {
  Parcel(void* bytes, size_t size) : data{bytes, size} {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control;
    message.msg_controllen = sizeof(control);
  }

  iovec data;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {};
};

template <typename Payload>
bool Send(int socket, gpukit_type type, const Payload& payload, int beside) {
  Frame<Payload> frame = {
      {GPUKIT_MAGIC, GPUKIT_PROTOCOL_VERSION, static_cast<uint16_t>(type), sizeof(Payload), 0},
      payload};
  Parcel parcel(&frame, sizeof(frame));
  cmsghdr* const rights = CMSG_FIRSTHDR(&parcel.message);
  rights->cmsg_len = CMSG_LEN(sizeof(beside));
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(rights), &beside, sizeof(beside));
  if (beside < 0) parcel.message.msg_controllen = 0;
  return sendmsg(socket, &parcel.message, MSG_NOSIGNAL) == sizeof(frame);
}

// `beside` is -1 if no descriptor came, and -2 if there was no room for it.
template <typename Payload>
bool Receive(int socket, gpukit_type type, Payload& payload, int& beside) {
  Frame<Payload> frame = {};
  Parcel parcel(&frame, sizeof(frame));
  const ssize_t size = recvmsg(socket, &parcel.message, MSG_WAITALL | MSG_CMSG_CLOEXEC);
  beside = (parcel.message.msg_flags & MSG_CTRUNC) != 0 ? -2 : -1;
  if (const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&parcel.message) : nullptr) {
    memcpy(&beside, CMSG_DATA(rights), sizeof(beside));
  }
  payload = frame.payload;
  return size == sizeof(frame) && frame.header.type == type && frame.header.size == sizeof(Payload);
}

// Null until QEMU has mapped it.
char* FindWindow() {
  FILE* const maps = fopen("/proc/self/maps", "re");
  if (maps == nullptr) return nullptr;
  char* window = nullptr;
  for (char line[512]; window == nullptr && fgets(line, sizeof(line), maps) != nullptr;) {
    char* rest = nullptr;
    const uint64_t start = strtoull(line, &rest, 16);
    if (strstr(line, kWindowName) != nullptr &&
        strtoull(rest + 1, nullptr, 16) - start == setting.attach.window_bytes) {
      window = reinterpret_cast<char*>(start);
    }
  }
  fclose(maps);
  return window;
}

// A hole would kill QEMU when the guest touches it, so plain memory takes the place of the pages.
void Empty(char* start, uint64_t length) {
  if (mmap(start, length, PROT_READ | PROT_WRITE,
           MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) {
    perror("gpukit: cannot take the GPU's pages from the guest");
    _exit(1);
  }
}

int Place(char* window, const gpukit_place& place, int pages) {
  const uint64_t size = setting.attach.window_bytes;
  if (place.window_offset < GPUKIT_PAGE_SIZE || place.window_offset > size || place.length == 0 ||
      place.length > size - place.window_offset ||
      (place.window_offset | place.length) % GPUKIT_PAGE_SIZE != 0) {
    return -EINVAL;
  }
  if (pages == -2) return -EMFILE;
  char* const start = window + place.window_offset;
  if (pages >= 0 && mmap(start, place.length, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_SHARED, pages,
                         static_cast<off_t>(place.offset)) != MAP_FAILED) {
    return 0;
  }
  const int error = pages >= 0 ? errno : 0;
  Empty(start, place.length);
  return -error;
}

// Returns whether the broker took the window.
bool Obey(int broker, char* window) {
  gpukit_reply reply = {};
  int pages = -1;
  if (!Send(broker, GPUKIT_ATTACH, setting.attach, setting.ram) ||
      !Receive(broker, GPUKIT_REPLY, reply, pages)) {
    return false;
  }
  for (gpukit_place place; Receive(broker, GPUKIT_PLACE, place, pages);) {
    reply.result = static_cast<uint32_t>(Place(window, place, pages));
    if (pages >= 0) close(pages);
    if (!Send(broker, GPUKIT_REPLY, reply, -1)) break;
  }
  Empty(window + GPUKIT_PAGE_SIZE, setting.attach.window_bytes - GPUKIT_PAGE_SIZE);
  return true;
}

void* Run(void* /*nothing*/) {
  char* window = nullptr;
  while ((window = FindWindow()) == nullptr) usleep(kRetryMicros);
  for (int failures = 0;;) {
    const int broker = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool connected = connect(broker, reinterpret_cast<const sockaddr*>(&setting.broker),
                                   sizeof(setting.broker)) == 0;
    const char* const why = connected ? "it refuses, and its log says why" : strerror(errno);
    if (connected && Obey(broker, window)) {
      failures = 0;
    } else if (failures < kQuietTries && ++failures == kQuietTries) {
      fprintf(stderr,
              "gpukit: the guest gets no GPU memory until the broker at %s is reached: %s\n",
              setting.broker.sun_path, why);
    }
    close(broker);
    usleep(kRetryMicros);
  }
}

[[gnu::constructor]] void Start() {
  const char* const number = getenv(kSettingVariable);
  if (number == nullptr ||
      pread(static_cast<int>(strtol(number, nullptr, 10)), &setting, sizeof(setting), 0) !=
          sizeof(setting) ||
      setting.process != getpid()) {
    return;
  }
  // QEMU decides which of its own threads take signals.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_t thread; pthread_create(&thread, nullptr, Run, nullptr) != 0) {
    fputs("gpukit: cannot start the thread that serves the guest's window\n", stderr);
    _exit(1);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace
}  // namespace gpukit::vmm
