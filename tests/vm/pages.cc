// What the tests of the window need beyond tests/broker/client:plane. Usage: pages COMMAND
//
//   pieces     Cuts, moves and protects a mapping.
//   full       Maps 16 MiB at a time until that fails, and says how much it mapped.
//   caching    Prints the addresses of system memory, video memory and a doorbell, and spins.
//   latch      An event waits for poll, which clears it.
//   map        Maps a page.
//   pin COUNT  Pins that many pages, of which no two are neighbours. Prints the status or -errno.
//   scatter MIB [check]
//              Pins so much of its own memory, with no two pages side by side. Prints the number of
//              runs and the nanoseconds of the pin. With `check`, the GPU reads and writes it all.
//   users      Another user reaches only what is shared with it. Needs root.
//   time COUNT Prints the nanoseconds of a bare round trip to the host's port 9998, of a call, of
//              pinning a page, and of making and of ending so many mappings.
//   hold       Maps and pins 1 MiB, and prints "ready". Once poll fails, it touches the mapping.

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// It needs sys/socket.h first.
#include <linux/vm_sockets.h>

#include <chrono>
#include <cinttypes>
#include <string_view>
#include <vector>

#include "tests/broker/client/gpu.h"
#include "tests/broker/client/start.h"

namespace client {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

Bytes Anonymous(uint64_t length) {
  void* const pages = mmap(nullptr, length, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Require(pages != MAP_FAILED, "mapping anonymous memory");
  return {static_cast<uint8_t*>(pages), length};
}

Bytes NewMapping(const Gpu& gpu, uint32_t handle, uint64_t length, bool video) {
  Require(AllocMemory(gpu.rm(), handle, length, video) == 0, "allocating memory");
  return gpu.Map(handle, length, video);
}

// The second view is first touched once it is in pieces.
void Pieces(const Gpu& gpu) {
  const Bytes whole = NewMapping(gpu, 1, 8 * kMiB, true);
  const Bytes cut = gpu.Map(1, whole.size(), true);
  for (size_t at = 0; at < whole.size(); at += kPage) whole[at] = (at / kPage) % 251;
  const auto matches = [&](Bytes piece, size_t offset) {
    return std::memcmp(piece.data(), &whole[offset], piece.size()) == 0;
  };
  Require(munmap(cut.data(), kPage) == 0 && munmap(&cut[kMiB], 2 * kMiB) == 0, "munmap");
  const Bytes moved = Anonymous(kMiB);
  Require(
      mremap(&cut[5 * kMiB], kMiB, kMiB, MREMAP_MAYMOVE | MREMAP_FIXED, moved.data()) != MAP_FAILED,
      "mremap");
  Require(mprotect(&cut[7 * kMiB], kMiB, PROT_READ) == 0, "mprotect");
  Require(matches(cut.subspan(kPage, kMiB - kPage), kPage) && matches(moved, 5 * kMiB) &&
              matches(cut.subspan(3 * kMiB, 2 * kMiB), 3 * kMiB) &&
              matches(cut.subspan(6 * kMiB), 6 * kMiB),
          "keeping each piece's pages");
  Require(mprotect(&cut[7 * kMiB], kMiB, kReadWrite) == 0, "mprotect");
  cut[7 * kMiB] = 255;
  Require(whole[7 * kMiB] == 255, "writing after mprotect");
  Require(mremap(moved.data(), kMiB, 8 * kMiB, MREMAP_MAYMOVE) == MAP_FAILED, "refusing to grow");
  Require(mmap(nullptr, kPage, kReadWrite, MAP_PRIVATE, gpu.Arm(1, kPage, true), 0) == MAP_FAILED &&
              errno == EINVAL,
          "refusing a private mapping");
  Require(gpu.Pin(2, whole.first(kPage)) == -EFAULT, "refusing to pin the window");
}

void Full(const Gpu& gpu) {
  constexpr uint64_t kLength = 16 * kMiB;
  std::vector<Bytes> views = {NewMapping(gpu, 1, kLength, true)};
  while (!views.back().empty()) views.push_back(gpu.TryMap(1, kLength, true));
  Require(errno == ENOMEM, "running out of memory");
  views[0][kLength - 1] = 7;
  munmap(views[1].data(), kLength);
  Require(gpu.Map(1, kLength, true)[kLength - 1] == 7, "using the gap");
  std::printf("%zu MiB\n", 16 * (views.size() - 1));
}

void Caching(const Gpu& gpu) {
  Require(gpu.rm().Alloc(kSubdevice, 3, 0xc461, nullptr) == 0, "allocating a doorbell");
  const std::array views = {NewMapping(gpu, 1, kPage, false), NewMapping(gpu, 2, kPage, true),
                            gpu.Map(3, 0x10000, true)};
  for (const Bytes view : views) std::printf("%p\n", static_cast<void*>(view.data()));
  std::puts("ready");
  while (true) {
    for (const Bytes view : views) (void)*static_cast<volatile uint8_t*>(view.data());
  }
}

void Latch(Gpu& gpu) {
  gpu.StartChannel();
  pollfd wait = {gpu.Listen(1), POLLIN | POLLPRI};
  pollfd other = {gpu.rm().fd, POLLIN | POLLPRI | POLLOUT};
  for (int round = 0; round < 3; ++round) {
    gpu.Interrupt();
    Require(poll(&other, 1, 10) == 0, "keeping the event to its file");
    Require(poll(&wait, 1, 60'000) == 1 && wait.revents == wait.events, "seeing the event");
    Require(poll(&wait, 1, 10) == 0, "clearing the event");
  }
}

void Pin(const Gpu& gpu, uint64_t count) {
  const int file = static_cast<int>(syscall(SYS_memfd_create, "page", 0));
  Require(ftruncate(file, kPage) == 0, "making a file");
  const Bytes bytes = Anonymous(count * kPage);
  for (size_t at = 0; at < bytes.size(); at += kPage) {
    Require(mmap(&bytes[at], kPage, kReadWrite, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED,
            "mapping the file");
  }
  std::printf("%" PRId64 "\n", gpu.Pin(1, bytes));
}

int64_t Nanos(const auto& work, int rounds = 1) {
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < rounds; ++round) work();
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count() / rounds;
}

uint64_t& FirstWord(Bytes bytes, uint64_t page) {
  return *reinterpret_cast<uint64_t*>(&bytes[page * kPage]);
}

uint64_t CountRuns(Bytes bytes) {
  std::vector<uint64_t> frames(bytes.size() / kPage);
  const auto place = static_cast<off_t>(reinterpret_cast<uintptr_t>(bytes.data()) / kPage * 8);
  Require(pread(open("/proc/self/pagemap", O_RDONLY), frames.data(), frames.size() * 8, place) ==
              std::ssize(frames) * 8,
          "reading pagemap");
  uint64_t runs = 1;
  for (size_t i = 1; i < frames.size(); ++i) runs += frames[i] != frames[i - 1] + 1 ? 1 : 0;
  return runs;
}

void Scatter(Gpu& gpu, uint64_t length, bool check) {
  const Bytes bytes = Anonymous(length);
  madvise(bytes.data(), length, MADV_NOHUGEPAGE);
  for (const uint64_t first : {0, 1}) {
    for (uint64_t page = first; page < length / kPage; page += 2) FirstWord(bytes, page) = page;
  }
  const int64_t nanos = Nanos([&] { Require(gpu.Pin(1, bytes) == 0, "pinning"); });
  std::printf("%" PRIu64 " %" PRId64 "\n", CountRuns(bytes), nanos);
  if (!check) return;
  gpu.StartChannel();
  constexpr uint64_t kStep = 20 * kMiB;  // So that copies cross from one part into the next.
  const Bytes view = NewMapping(gpu, 2, kStep, true);
  const uint64_t pinned = gpu.Place(1, length);
  const uint64_t video = gpu.Place(2, kStep);
  for (uint64_t at = 0; at + kStep <= length; at += kStep) {
    Require(gpu.Copy(video, pinned + at, kStep) == 0, "reading");
    for (uint64_t page = 0; page < kStep / kPage; ++page) {
      Require(FirstWord(view, page)++ == (at / kPage) + page, "finding each page in its place");
    }
    Require(gpu.Copy(pinned + at, video, kStep) == 0, "writing");
  }
  for (uint64_t page = 0; page < length / kStep * kStep / kPage; ++page) {
    Require(FirstWord(bytes, page) == page + 1, "seeing the GPU's writes");
  }
  Require(gpu.FreeRange(pinned, length) == 0 && gpu.rm().Free(kDevice, 1) == 0, "unpinning");
  Require(gpu.Pin(1, bytes) == 0, "pinning again, under the same quota");
}

// Whether a process of `user` can duplicate `memory` of `owner`'s.
bool CanDuplicate(uid_t user, const Rm& owner, uint32_t memory) {
  if (fork() == 0) {
    Require(setuid(user) == 0, "setuid");
    const Gpu gpu;
    Words<28> call = {gpu.rm().client, kDevice, 1, owner.client, memory};
    Require(Escape(gpu.rm().fd, 0x34, call), "RM_DUP_OBJECT");
    _exit(call[6] == 0 ? 10 : 11);
  }
  int status = 0;
  Require(wait(&status) > 0 && WEXITSTATUS(status) >= 10, "trying");
  return WEXITSTATUS(status) == 10;
}

void Users() {
  Require(seteuid(1000) == 0, "seteuid");
  const Gpu gpu;
  Require(seteuid(0) == 0, "seteuid");
  for (const uint32_t type : {/*with all=*/1, /*with its user=*/2}) {
    Require(AllocMemory(gpu.rm(), type, kMiB) == 0, "allocating memory");
    Require(!CanDuplicate(1001, gpu.rm(), type), "hiding what is not shared");
    Words<24> share = {gpu.rm().client, type, 0, /*duplicating=*/1, type};
    Require(Escape(gpu.rm().fd, 0x35, share) && share[5] == 0, "RM_SHARE");
    Require(CanDuplicate(1000, gpu.rm(), type), "sharing with the same user");
    Require(CanDuplicate(1001, gpu.rm(), type) == (type == 1), "sharing as the policy says");
  }
}

void Time(const Gpu& gpu, uint64_t count) {
  const int bare = socket(AF_VSOCK, SOCK_STREAM, 0);
  const sockaddr_vm host = {.svm_family = AF_VSOCK, .svm_port = 9998, .svm_cid = VMADDR_CID_HOST};
  Require(connect(bare, reinterpret_cast<const sockaddr*>(&host), sizeof(host)) == 0, "connect");
  Words<128> frame = {};
  const auto trip = [&] {
    Require(write(bare, &frame, sizeof(frame)) > 0 && read(bare, &frame, sizeof(frame)) > 0,
            "echo");
  };
  Words<132> name = {};
  const auto call = [&] { Require(gpu.rm().Control(kSubdevice, 0x20800110, name) == 0, "a call"); };
  const Bytes page = Anonymous(kPage);
  uint32_t handle = 2;
  const auto pin = [&] { Require(gpu.Pin(handle++, page) == 0, "pinning"); };
  Require(AllocMemory(gpu.rm(), 1, kPage) == 0, "allocating memory");
  std::vector<Bytes> views;
  const auto map = [&] {
    while (views.size() < count) views.push_back(gpu.Map(1, kPage, true));
  };
  const auto unmap = [&] {
    for (const Bytes view : views) munmap(view.data(), view.size());
  };
  for (const int64_t nanos :
       {Nanos(trip, 1000), Nanos(call, 1000), Nanos(pin, 100), Nanos(map), Nanos(unmap)}) {
    std::printf("%" PRId64 "\n", nanos);
  }
}

void Hold(const Gpu& gpu) {
  const Bytes view = NewMapping(gpu, 1, kMiB, true);
  view[0] = 1;
  Require(gpu.Pin(2, Anonymous(kMiB)) == 0, "pinning");
  pollfd wait = {gpu.Listen(3), POLLIN};
  std::puts("ready");
  Require(poll(&wait, 1, -1) == 1 && wait.revents == (POLLERR | POLLHUP), "poll");
  std::puts("lost");
  std::printf("%d\n", view[0]);
}

int Main(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Gpu gpu;
  if (command == "pieces") {
    Pieces(gpu);
  } else if (command == "full") {
    Full(gpu);
  } else if (command == "caching") {
    Caching(gpu);
  } else if (command == "latch") {
    Latch(gpu);
  } else if (command == "map") {
    NewMapping(gpu, 1, kPage, true);
  } else if (command == "pin" && argc == 3) {
    Pin(gpu, std::strtoull(argv[2], nullptr, 10));
  } else if (command == "scatter" && argc >= 3) {
    Scatter(gpu, std::strtoull(argv[2], nullptr, 10) * kMiB, argc > 3);
  } else if (command == "users") {
    Users();
  } else if (command == "time" && argc == 3) {
    Time(gpu, std::strtoull(argv[2], nullptr, 10));
  } else if (command == "hold") {
    Hold(gpu);
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace client

int main(int argc, char** argv) { return client::Main(argc, argv); }
