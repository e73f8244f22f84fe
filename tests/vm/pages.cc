// What the tests of the window need beyond tests/broker/client:plane. Usage: pages COMMAND
//
//   pieces     Cuts, moves and protects a mapping.
//   full       Maps 16 MiB at a time until that fails, and says how much it mapped.
//   caching    Prints the addresses of system memory, video memory and a doorbell, and spins.
//   latch      An event waits for poll, which clears it.
//   map        Maps a page.
//   pin COUNT  Pins that many pages, of which no two are neighbours. Prints the status or -errno.
//   hold       Maps and pins 1 MiB, and prints "ready". Once poll fails, it touches the mapping.

#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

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
