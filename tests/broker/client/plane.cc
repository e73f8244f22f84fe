// A guest program for driver 535 that shares pages with the GPU. Usage: plane COMMAND
// It prints "ok", or ends with the step that failed.
//
//   round_trip  Moves random bytes through pinned, video and system memory, by a channel.
//   steady      Prints "ready". For each line of input, makes a round trip and prints "done".
//   event       Polls for an interrupt.
//   mappings    Keeps 1,500 mappings at once.
//   quota       Needs a quota of 64 MiB. Freed memory counts while anything reaches it.
//   fork        A child shares mapped memory, and has its own copy of pinned private pages.
//   pins        Pins each kind of its own memory, and a new buffer at an old address.
//   pin_limits  For the sandbox: reaches and passes each of its limits on pins.
//   managed     Uses managed memory and a semaphore pool. Needs both quotas at most 64 MiB.
//   obey        Follows each line of its input, and prints a line: `bind NAME`, `export NAME` and
//               `import` pass 2 MiB of video memory over datagram sockets, or with the NAME - over
//               its input, which is then a socket; `put BYTE` and `get` use it.
//   fault       Copies to a bad address.
//   speed       Prints the nanoseconds of a copy of 64 MiB.
//   detours     For the sandbox: a descriptor of the driver's own is no way round the broker.

#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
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

Bytes Anonymous(uint64_t length, int flags = MAP_PRIVATE, void* address = nullptr) {
  void* const pages = mmap(address, length, kReadWrite, flags | MAP_ANONYMOUS, -1, 0);
  Require(pages != MAP_FAILED, "mapping anonymous memory");
  return {static_cast<uint8_t*>(pages), length};
}

void Randomize(Bytes bytes, uint64_t seed) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(seed)) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    std::memcpy(&bytes[at], &seed, sizeof(seed));
  }
}

bool Equal(Bytes a, Bytes b) { return std::memcmp(a.data(), b.data(), a.size()) == 0; }

// A guest may tell the broker of an unmapping a moment after it.
template <typename Condition>
void Await(Condition condition, const char* what) {
  for (int tries = 0; !condition(); ++tries, usleep(10'000)) Require(tries < 6000, what);
}

// Memory that both the CPU and the GPU reach.
struct Buffer {
  Bytes bytes;
  uint64_t address;
};

Buffer Mapped(Gpu& gpu, uint32_t handle, uint64_t length, bool video) {
  Require(AllocMemory(gpu.rm(), handle, length, video) == 0, "allocating memory");
  return {gpu.Map(handle, length, video), gpu.Place(handle, length)};
}

Buffer Pinned(Gpu& gpu, uint32_t handle, Bytes bytes) {
  Require(gpu.Pin(handle, bytes) == 0, "pinning");
  return {bytes, gpu.Place(handle, bytes.size())};
}

void Copy(Gpu& gpu, const Buffer& to, const Buffer& from) {
  const uint64_t length = std::min(to.bytes.size(), from.bytes.size());
  Require(gpu.Copy(to.address, from.address, length) == 0, "a copy");
  Require(Equal(to.bytes.first(length), from.bytes), "comparing the copy");
}

std::vector<Buffer> Chain(Gpu& gpu) {
  constexpr uint64_t kLength = 4 * kMiB;
  gpu.StartChannel();
  return {Pinned(gpu, 1, Anonymous(kLength)), Mapped(gpu, 2, kLength, true),
          Mapped(gpu, 3, kLength, false), Pinned(gpu, 4, Anonymous(kLength))};
}

void PassAlong(Gpu& gpu, const std::vector<Buffer>& chain, uint64_t seed) {
  Randomize(chain[0].bytes, seed);
  Require(!Equal(chain.front().bytes, chain.back().bytes), "starting with different bytes");
  for (size_t i = 1; i < chain.size(); ++i) Copy(gpu, chain[i], chain[i - 1]);
}

void RoundTrip(Gpu& gpu) { PassAlong(gpu, Chain(gpu), 1); }

void Steady(Gpu& gpu) {
  const std::vector<Buffer> chain = Chain(gpu);
  std::puts("ready");
  for (int letter = 0, seed = 0; (letter = std::getchar()) != EOF;) {
    if (letter != '\n') continue;
    PassAlong(gpu, chain, ++seed);
    std::puts("done");
  }
}

void Event(Gpu& gpu) {
  gpu.StartChannel();
  pollfd wait = {gpu.Listen(1), POLLIN};
  Require(poll(&wait, 1, 50) == 0, "staying quiet");
  std::thread later([&] {
    usleep(50'000);
    gpu.Interrupt();
  });
  Require(poll(&wait, 1, 60'000) == 1 && wait.revents == POLLIN, "waiting for the event");
  later.join();
  Words<16> os_event = {gpu.rm().client, 0, static_cast<uint32_t>(wait.fd)};
  Require(gpu.rm().Free(kSubdevice, 1) == 0 && Escape(wait.fd, 0xcf, os_event) && os_event[3] == 0,
          "freeing the event");
}

void Mappings(Gpu& gpu) {
  constexpr uint32_t kCount = 1500;
  std::vector<Bytes> views;
  for (uint32_t handle = 1; handle <= kCount; ++handle) {
    const bool video = handle % 2 == 0;
    Require(AllocMemory(gpu.rm(), handle, kPage, video) == 0, "allocating memory");
    Randomize(views.emplace_back(gpu.Map(handle, kPage, video)), handle);
  }
  const Bytes expected = Anonymous(kPage);
  for (uint32_t handle = 1; handle <= kCount; ++handle) {
    Randomize(expected, handle);
    Require(Equal(views[handle - 1], expected), "reading a mapping back");
  }
  gpu.StartChannel();
  Copy(gpu, {views.front(), gpu.Place(1, kPage)}, {views.back(), gpu.Place(kCount, kPage)});
}

void Quota(Gpu& gpu) {
  constexpr uint64_t kMost = 48 * kMiB;
  const Rm& rm = gpu.rm();
  const auto still_charged = [&] { return AllocMemory(rm, 9, kMost) == kNoMemory; };
  const Buffer buffer = Mapped(gpu, 1, kMost, true);
  buffer.bytes[0] = 7;
  Words<28> duplicate = {rm.client, kDevice, 2, rm.client, 1};
  Require(Escape(rm.fd, 0x34, duplicate) && duplicate[6] == 0, "RM_DUP_OBJECT");
  Require(rm.Free(kDevice, 1) == 0 && still_charged(), "charging a duplicate");
  Require(rm.Free(kDevice, 2) == 0 && still_charged(), "charging UVM's mapping");
  Require(gpu.FreeRange(buffer.address, kMost) == 0 && still_charged(), "charging a mapping");
  munmap(buffer.bytes.data(), kMost - kPage);
  Require(still_charged(), "charging the last page of a mapping");
  munmap(buffer.bytes.data(), kMost);
  Await([&] { return !still_charged(); }, "getting the quota back");
  Require(gpu.Map(9, kMost, true)[0] == 0, "clearing memory");
}

void Fork(Gpu& gpu) {
  gpu.StartChannel();
  const Buffer video = Mapped(gpu, 1, kMiB, true);
  const Buffer own = Pinned(gpu, 2, Anonymous(kMiB));
  own.bytes[0] = 1;
  const pid_t child = fork();
  if (child == 0) {
    video.bytes[0] = own.bytes[0];
    own.bytes[0] = 2;
    std::_Exit(0);
  }
  int status = 0;
  Require(waitpid(child, &status, 0) == child && status == 0, "the child");
  Require(video.bytes[0] == 1, "sharing a mapping with the child");
  Require(own.bytes[0] == 1, "keeping private pages from the child");
  Randomize(own.bytes, 1);
  Copy(gpu, video, own);
}

void Pins(Gpu& gpu) {
  gpu.StartChannel();
  const Buffer video = Mapped(gpu, 1, kMiB, true);
  const int file = static_cast<int>(syscall(SYS_memfd_create, "plane", /*sealable=*/2));
  Require(ftruncate(file, 2 * kMiB) == 0, "making a file");
  const Bytes of_file(
      static_cast<uint8_t*>(mmap(nullptr, kMiB, kReadWrite, MAP_SHARED, file, kMiB)), kMiB);
  const Bytes mixed = Anonymous(kMiB);
  Anonymous(4 * kPage, MAP_SHARED | MAP_FIXED, &mixed[8 * kPage]);
  const Bytes heap(static_cast<uint8_t*>(aligned_alloc(kPage, 4 * kPage)), 4 * kPage);
  const Bytes renewed = Anonymous(kMiB);

  uint32_t handle = 1;
  const auto both_ways = [&](Bytes bytes) {
    Randomize(bytes, ++handle);
    Randomize(video.bytes, handle);
    const Buffer own = Pinned(gpu, handle, bytes);
    Require(Equal(bytes, video.bytes), "keeping the bytes that were there");
    Randomize(bytes, handle + 100);
    Copy(gpu, video, own);
    Randomize(video.bytes, handle + 200);
    Copy(gpu, own, video);
    return own;
  };
  for (const Bytes bytes :
       {Anonymous(kMiB, MAP_SHARED), of_file, mixed, heap, mixed.subspan(kPage)}) {
    both_ways(bytes);
  }

  const Buffer old = both_ways(renewed);
  munmap(renewed.data(), kMiB);
  both_ways(Anonymous(kMiB, MAP_PRIVATE | MAP_FIXED, renewed.data()));
  Require(gpu.Copy(video.address, old.address, kMiB) == 0 && !Equal(video.bytes, renewed),
          "keeping the old pages apart from the new");

  const Bytes holed = Anonymous(3 * kPage);
  munmap(&holed[kPage], kPage);
  Require(gpu.Pin(++handle, holed) != 0, "refusing a range with a hole");
  mprotect(holed.data(), kPage, PROT_READ);
  Require(gpu.Pin(++handle, holed.first(kPage)) != 0,
          "refusing to let the GPU write read-only pages");
}

void PinLimits(Gpu& gpu) {
  uint32_t handle = 0;
  const auto pin_mappings = [&](size_t count) {
    const Bytes all = Anonymous(count * kPage);
    for (size_t i = 0; i < count; ++i) Anonymous(kPage, MAP_SHARED | MAP_FIXED, &all[i * kPage]);
    const int64_t result = gpu.Pin(++handle, all);
    munmap(all.data(), all.size());
    return result;
  };
  Require(pin_mappings(64) == 0, "pinning 64 mappings");
  Require(pin_mappings(65) == -EOPNOTSUPP && pin_mappings(200) == -EOPNOTSUPP, "refusing more");

  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit none_to_spare = {3, files.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none_to_spare);
  const Bytes unprepared = Anonymous(kPage, MAP_SHARED);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  if (fork() == 0) _exit(0);
  wait(nullptr);
  Require(gpu.Pin(++handle, unprepared) == -EOPNOTSUPP, "refusing what a child may share");
}

void Managed(Gpu& gpu) {
  gpu.StartChannel();
  const auto map = [&](uint64_t length, bool pool) -> Buffer {
    const Bytes bytes = gpu.MapUvm(length, pool);
    return {bytes, reinterpret_cast<uintptr_t>(bytes.data())};
  };
  const Buffer pool = map(2 * kMiB, true);
  const Buffer managed = map(40 * kMiB, false);
  Require(!pool.bytes.empty() && !managed.bytes.empty(), "mmap of UVM");
  Randomize(pool.bytes, 1);
  Copy(gpu, managed, pool);
  Require(map(40 * kMiB, false).bytes.empty() && errno == ENOMEM, "charging managed memory");
  Require(mmap(nullptr, kPage, kReadWrite, MAP_SHARED, gpu.uvm(), kMiB) == MAP_FAILED,
          "refusing an address that is not the offset");
  munmap(managed.bytes.data(), managed.bytes.size());
  Await([&] { return !map(40 * kMiB, false).bytes.empty(); }, "getting the quota back");
  munmap(pool.bytes.data(), pool.bytes.size());
  Await([&] { return gpu.FreeRange(pool.address, pool.bytes.size()) == 0; }, "freeing the pool");
}

// A message of one byte and one descriptor.
struct Parcel {
  explicit Parcel(const std::string& name) {
    name.copy(address.sun_path, sizeof(address.sun_path) - 1);
    if (name[0] == '@') address.sun_path[0] = '\0';
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = &rights;
    message.msg_controllen = sizeof(rights);
  }

  sockaddr_un address = {AF_UNIX};
  char byte = 0;
  iovec data = {&byte, 1};
  struct {
    uint64_t size = 20;
    int level = SOL_SOCKET, type = SCM_RIGHTS, fd = -1;
  } rights;
  msghdr message = {};
};

// Unbuffered, since a descriptor may follow.
bool ReadLine(std::string& line) {
  line.clear();
  for (char letter = 0; read(STDIN_FILENO, &letter, 1) == 1; line += letter) {
    if (letter == '\n') return true;
  }
  return false;
}

void Obey(Gpu& gpu) {
  constexpr uint64_t kLength = 2 * kMiB;
  const int own = socket(AF_UNIX, SOCK_DGRAM, 0);
  Require(own >= 0, "making a datagram socket");
  Bytes view;
  for (std::string line; ReadLine(line);) {
    const std::string word = line.substr(line.find(' ') + 1);
    Parcel parcel(word);
    const int channel = word == "-" ? STDIN_FILENO : own;
    uint32_t answer = 0;
    if (line.starts_with("bind")) {
      Require(bind(own, reinterpret_cast<sockaddr*>(&parcel.address), sizeof(sockaddr_un)) == 0,
              "bind");
    } else if (line.starts_with("export")) {
      Require(AllocMemory(gpu.rm(), 1, kLength) == 0, "allocating memory");
      view = gpu.Map(1, kLength, true);
      parcel.rights.fd = gpu.Export(1);
      if (channel == own) parcel.message.msg_name = &parcel.address;
      if (channel == own) parcel.message.msg_namelen = sizeof(sockaddr_un);
      Require(sendmsg(channel, &parcel.message, 0) == 1, "sending the descriptor");
      close(parcel.rights.fd);
    } else if (line.starts_with("import")) {
      Require(recvmsg(channel, &parcel.message, 0) == 1, "receiving the descriptor");
      answer = gpu.Import(parcel.rights.fd, 1);
      close(parcel.rights.fd);
      if (answer == 0) view = gpu.Map(1, kLength, true);
    } else if (line.starts_with("put")) {
      std::memset(view.data(), std::stoi(word), view.size());
    } else {
      answer = view.back();
    }
    std::printf("%u\n", answer);
  }
}

void Fault(Gpu& gpu) {
  gpu.StartChannel();
  Require(gpu.Copy(kPage, Mapped(gpu, 1, kPage, true).address, 8) == 31, "an MMU fault");
  Require(AllocMemory(gpu.rm(), 2, kPage) == 0, "going on after a fault");
}

void Speed(Gpu& gpu) {
  const auto print_time = [](int times, const auto& work) {
    work();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < times; ++i) work();
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    std::printf("%.0f\n", taken.count() / times);
  };
  gpu.StartChannel();
  const Buffer system = Mapped(gpu, 1, 64 * kMiB, false);
  const Buffer video = Mapped(gpu, 2, 64 * kMiB, true);
  Randomize(system.bytes, 1);
  print_time(20,
             [&] { Require(gpu.Copy(video.address, system.address, 64 * kMiB) == 0, "a copy"); });
  Require(Equal(video.bytes, system.bytes), "comparing the copy");
}

// Copies without end, and answers each byte of its input with the MiB copied. After a 'c' it
// cheats.
void Grind(Gpu& gpu) {
  gpu.StartChannel();
  const Buffer from = Mapped(gpu, 1, kMiB, true), to = Mapped(gpu, 2, kMiB, true);
  bool cheats = false;
  for (pollfd input = {STDIN_FILENO, POLLIN}; true;) {
    const bool asked = poll(&input, 1, 5) == 1;
    char order = 0;
    if (asked && read(STDIN_FILENO, &order, 1) != 1) return;
    cheats = cheats || order == 'c';
    if (cheats) gpu.AskForLongSlice();
    if (cheats) gpu.EnableChannel();
    const uint32_t copied = gpu.Grind(to.address, from.address, kMiB);
    if (asked) std::printf("%u\n", copied);
  }
}

// The broker's log shows that it was the one to refuse.
void Detours(Gpu& gpu) {
  Require(AllocMemory(gpu.rm(), 1, kPage, false) == 0, "allocating memory");
  const int real = gpu.Arm(1, kPage, false);
  Require(mmap(nullptr, kPage, kReadWrite, MAP_SHARED, real, 0) != MAP_FAILED, "mmap");
  const auto refused = [](int fd, uint64_t request) {
    Words<64> argument = {};
    return syscall(SYS_ioctl, fd, request, &argument) != 0;
  };
  constexpr uint64_t kUnlisted = _IOWR('F', 0x4d, Words<32>);  // RM_ACCESS_REGISTRY.
  Require(refused(real, kUnlisted), "refusing an unlisted call");
  Require(refused(real, _IOWR('T', 0x4d, Words<32>)), "refusing it with another type byte");
  Require(refused(real, kUnlisted | (uint64_t{0x5401} << 32)), "refusing it with high bits");
  Require(refused(real, _IOWR('F', 211, Words<16>)), "refusing IOCTL_XFER_CMD");
  Require(refused(dup(real), kUnlisted), "refusing it on a duplicate");
  std::array<CardInfo, 32> cards = {};
  Require(Escape(real, 200, cards) && cards[0].valid != 0, "serving a listed call");

  constexpr int kIoUringSetup = 425;
  Words<120> ring = {};
  Require(syscall(kIoUringSetup, 1, &ring) < 0 && errno == ENOSYS, "refusing io_uring");
  Require(syscall(SYS_seccomp, /*filter=*/1, /*new listener=*/8, nullptr) < 0 && errno == EBUSY,
          "refusing a second listener");
}

int Main(std::string_view command) {
  const std::map<std::string_view, void (*)(Gpu&)> commands = {
      {"round_trip", RoundTrip}, {"steady", Steady}, {"event", Event}, {"mappings", Mappings},
      {"quota", Quota},          {"fork", Fork},     {"pins", Pins},   {"managed", Managed},
      {"pin_limits", PinLimits}, {"fault", Fault},   {"speed", Speed}, {"grind", Grind},
      {"detours", Detours},      {"obey", Obey}};
  if (!commands.contains(command)) return 2;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Gpu gpu;
  commands.at(command)(gpu);
  std::puts("ok");
  return 0;
}

}  // namespace
}  // namespace client

int main(int argc, char** argv) { return client::Main(argc == 2 ? argv[1] : ""); }
