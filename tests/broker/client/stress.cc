// A guest program for driver 535 that races the sandbox, loads it, and times it.
// Usage: stress COMMAND [N]. It prints "ok", or ends with the step that failed.
//
//   race_pins      Pins and unpins private pages while threads count in them.
//   discard        MADV_DONTNEED clears private pages during a pin, and after it.
//   fork_unpinned  A child owns no copy of what was once pinned.
//   race_managed   Threads map managed memory at once. Needs a quota of 64 MiB.
//   swap_managed   The same, while a thread swaps the descriptor.
//   race_contexts  Threads make contexts until they are refused. Needs a quota of 64 MiB.
//   pins N         Keeps N pins under a limit of 1,024 descriptors.
//   calls N        Makes control calls while it has N managed mappings.
//   start N        The calls of a CUDA start, and N mappings.
//
// The last three first print the seconds that they took: to pin, and to unpin; for one call; in
// all.

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "tests/broker/client/gpu.h"
#include "tests/broker/client/start.h"

namespace client {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;
constexpr uint64_t kQuota = 64 * kMiB;
constexpr uint32_t kThreads = 4;

Bytes Private(uint64_t length) {
  void* const pages = mmap(nullptr, length, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Require(pages != MAP_FAILED, "mapping anonymous memory");
  return {static_cast<uint8_t*>(pages), length};
}

// Runs `each` on several threads, and `meanwhile` on this one.
void Race(
    const std::function<void(uint32_t)>& each, const std::function<void()>& meanwhile = [] {}) {
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (uint32_t i = 0; i < kThreads; ++i) threads.emplace_back(each, i);
  meanwhile();
  for (std::thread& thread : threads) thread.join();
}

void PrintTime(int times, const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < times; ++i) work();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.9f\n", taken.count() / times);
}

void Call(const Gpu& gpu) {
  Words<132> name = {};
  Require(gpu.rm().Control(kSubdevice, 0x20800110, name) == 0, "a call");
}

void RacePins(Gpu& gpu, uint32_t) {
  const Bytes pages = Private(kMiB);
  std::atomic<bool> done = false;
  Race(
      [&](uint32_t thread) {
        for (uint64_t round = 0; !done; ++round, usleep(20)) {
          for (uint64_t at = uint64_t{8} * thread; at < pages.size(); at += kPage) {
            auto& counter = reinterpret_cast<volatile uint64_t&>(pages[at]);
            Require(counter == round, "keeping every write");
            counter = round + 1;
          }
        }
      },
      [&] {
        for (int i = 0; i < 100; ++i) {
          Require(gpu.Pin(1, pages) == 0 && gpu.rm().Free(kDevice, 1) == 0, "pinning");
        }
        done = true;
      });
}

void Discard(Gpu& gpu, uint32_t) {
  const Bytes pages = Private(4 * kPage);
  const auto clears = [&](size_t page) {
    pages[page * kPage] = 7;
    return madvise(&pages[page * kPage], kPage, MADV_DONTNEED) == 0 && pages[page * kPage] == 0;
  };
  std::ranges::fill(pages, 1);
  Require(gpu.Pin(1, pages) == 0 && clears(0), "clearing a pinned page");
  Require(gpu.rm().Free(kDevice, 1) == 0 && clears(1), "clearing a page after its pin");
  Require(
      syscall(SYS_madvise, &pages[2 * kPage], kPage, MADV_DONTNEED) == 0 && pages[2 * kPage] == 0,
      "clearing it as the C library's allocator does");
  Require(pages[3 * kPage] == 1, "keeping the other pages");
}

uint64_t OwnBytes() {
  std::ifstream file("/proc/self/smaps_rollup");
  std::string word;
  while (file >> word && word != "Private_Dirty:") {
  }
  uint64_t kib = 0;
  Require(static_cast<bool>(file >> kib), "reading smaps_rollup");
  return kib << 10;
}

void ForkUnpinned(Gpu& gpu, uint32_t) {
  const Bytes pages = Private(64 * kMiB);
  std::ranges::fill(pages, 1);
  Require(gpu.Pin(1, pages) == 0 && gpu.rm().Free(kDevice, 1) == 0, "pinning");
  if (fork() == 0) _exit(pages.back() == 1 && OwnBytes() < 16 * kMiB ? 0 : 1);
  int status = 0;
  Require(wait(&status) > 0 && status == 0, "sharing the pages with the child");
}

constexpr uint64_t kPiece = 8 * kMiB;

uint64_t ManagedPlace(uint32_t index) { return (uint64_t{1} << 41) + index * 2 * kPiece; }

// Past the C library, and so past the preloaded one.
bool MapPiece(int fd, uint64_t place) {
  return syscall(SYS_mmap, place, kPiece, kReadWrite, MAP_SHARED | MAP_FIXED, fd, place) != -1;
}

void RaceManaged(Gpu& gpu, uint32_t) {
  std::atomic<uint32_t> next = 0;
  std::atomic<uint64_t> kept = 0;
  // For longer than the launcher takes to look for mappings that have gone.
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1200);
  Race([&](uint32_t) {
    while (std::chrono::steady_clock::now() < end) {
      const uint32_t index = next++;
      if (!MapPiece(gpu.uvm(), ManagedPlace(index))) {
        usleep(1000);
      } else if (index < 200 && index % 16 != 0) {
        syscall(SYS_munmap, ManagedPlace(index), kPiece);
      } else {
        kept += kPiece;
      }
    }
  });
  Require(kept <= kQuota && kept >= kQuota / 2, "charging every managed mapping");
}

void SwapManaged(Gpu& gpu, uint32_t) {
  // After this the descriptor is the driver's own.
  Require(MapPiece(gpu.uvm(), ManagedPlace(0)), "mmap of UVM");
  const int decoy = static_cast<int>(syscall(SYS_memfd_create, "decoy", 0));
  const int swapped = dup(decoy);
  std::atomic<bool> done = false;
  Race(
      [&](uint32_t thread) {
        while (!done && thread == 0) dup2(gpu.uvm(), swapped), dup2(decoy, swapped);
      },
      [&] {
        for (uint32_t index = 1; index < 1000; ++index) MapPiece(swapped, ManagedPlace(index));
        done = true;
      });
  uint64_t kept = 0;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const uint64_t start = std::stoull(line, nullptr, 16);
    const bool managed = start >= ManagedPlace(0) && start < ManagedPlace(1000);
    if (managed && line.find("decoy") == std::string::npos) kept += kPiece;
  }
  Require(kept > 0 && kept <= kQuota, "charging every managed mapping");
}

void RaceContexts(Gpu& gpu, uint32_t) {
  constexpr uint64_t kContext = 0x52f000;  // The simulator's, after an H100.
  gpu.StartChannel();
  std::atomic<uint32_t> next = 0;
  std::atomic<uint64_t> made = 1;
  Race([&](uint32_t) {
    while (made < 100 && gpu.AllocContext(1 + 3 * next++) == 0) ++made;
  });
  Require(made * kContext <= kQuota && made >= 8, "charging every context");
  Require(AllocMemory(gpu.rm(), 1000, 48 * kMiB) == kNoMemory, "leaving no room");
  for (uint32_t i = 0; i < next; ++i) gpu.rm().Free(kDevice, 1 + 3 * i);
  Require(AllocMemory(gpu.rm(), 1000, 48 * kMiB) == 0, "getting the quota back");
}

void Pins(Gpu& gpu, uint32_t count) {
  const rlimit files = {1024, 1024};
  Require(setrlimit(RLIMIT_NOFILE, &files) == 0, "lowering the limit");
  const int lowest = dup(STDIN_FILENO);
  close(lowest);
  PrintTime(1, [&] {
    for (uint32_t handle = 1; handle <= count; ++handle) {
      const Bytes pages = Private(4 * kPage);
      pages[0] = 1;
      Require(gpu.Pin(handle, pages) == 0, "pinning");
    }
  });
  Require(dup(STDIN_FILENO) == lowest, "leaving the program its descriptors");
  PrintTime(1, [&] {
    for (uint32_t handle = 1; handle <= count; ++handle) {
      Require(gpu.rm().Free(kDevice, handle) == 0, "unpinning");
    }
  });
}

void Calls(Gpu& gpu, uint32_t mappings) {
  while (mappings-- > 0) Require(!gpu.MapUvm(kPage, false).empty(), "mmap of UVM");
  PrintTime(10'000, [&] { Call(gpu); });
}

// CUDA makes about 560 calls to start on an H100, and 36 mappings.
void CudaStart(Gpu& gpu, uint32_t mappings) {
  PrintTime(1, [&] {
    for (int i = 0; i < 560; ++i) Call(gpu);
    for (uint32_t handle = 1; handle <= mappings; ++handle) {
      Require(AllocMemory(gpu.rm(), handle, kPage, handle % 2 == 0) == 0, "allocating memory");
      gpu.Map(handle, kPage, handle % 2 == 0)[0] = 1;
    }
  });
}

int Main(std::string_view command, uint32_t count) {
  const std::map<std::string_view, void (*)(Gpu&, uint32_t)> commands = {
      {"race_pins", RacePins},
      {"discard", Discard},
      {"fork_unpinned", ForkUnpinned},
      {"race_managed", RaceManaged},
      {"swap_managed", SwapManaged},
      {"race_contexts", RaceContexts},
      {"pins", Pins},
      {"calls", Calls},
      {"start", CudaStart}};
  if (!commands.contains(command)) return 2;
  Gpu gpu;
  commands.at(command)(gpu, count);
  std::puts("ok");
  return 0;
}

}  // namespace
}  // namespace client

int main(int argc, char** argv) {
  return client::Main(argc > 1 ? argv[1] : "", argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 0);
}
