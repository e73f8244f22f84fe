// What the tests of the module need beyond tests/broker/client, for driver 535. Usage: probe
// COMMAND
//
//   open PATH   Only opens it.
//   call        Makes one control.
//   big SIZE    Makes a control with SIZE bytes of a pattern, and says what became of them.
//   stall       Allocates 1 GiB, prints "ready", and makes a control that the profile stalls.
//   outlive     The same. Once that has failed, it waits for a new broker and tries the old files.
//   pointers    Passes bad addresses and descriptors.
//   crowd N     Connects N times to the loopback CID, and prints how many are told to go away.
//   unserved    Tries mmap and poll.

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
// It needs sys/socket.h first.
#include <linux/vm_sockets.h>

#include <array>
#include <string_view>
#include <vector>

#include "tests/broker/client/rm.h"

namespace client {
namespace {

constexpr uint32_t kDevice = 0xa0000000;
constexpr uint32_t kProbedIds = 0x214;
constexpr uint32_t kProbedIdsSize = 256;
constexpr uint32_t kOfAnySize = 0x20808161;
constexpr size_t kPage = 4096;

int Open(const char* path) {
  const int fd = open(path, O_RDWR);
  Require(fd >= 0, "open");
  return fd;
}

Rm Start() {
  Rm rm = {Open("/dev/nvidiactl")};
  rm.AllocClient();
  return rm;
}

// 0, or the errno.
int Control(const Rm& rm, uint32_t command, void* params, uint32_t size) {
  Nvos54 call = {rm.client, rm.client, command, 0, params, size};
  return Escape(rm.fd, 0x2a, call) ? 0 : errno;
}

void Call(const Rm& rm) {
  std::array<uint32_t, kProbedIdsSize / 4> ids = {};
  Require(rm.Control(rm.client, kProbedIds, ids) == 0 && ids[0] != 0, "GET_PROBED_IDS");
}

void Big(const Rm& rm, uint32_t size) {
  std::vector<uint32_t> words(size / 4 + 1);
  uint32_t* const data = words.data();
  for (uint32_t i = 0; i < size / 4; ++i) data[i] = i;
  Require(Control(rm, kOfAnySize, data, size) == 0, "a large control");
  uint32_t inverted = 0;
  for (uint32_t i = 0; i < size / 4; ++i) inverted += data[i] == ~i ? 1 : 0;
  Require(words.back() == 0, "keeping within the buffer");
  std::printf("%u bytes inverted\n", inverted * 4);
}

int Stall(const Rm& rm) {
  Open("/dev/nvidia0");
  std::array<uint32_t, 14> device = {};
  std::array<uint64_t, 15> memory = {/*owner=*/1};
  memory[8] = 1 << 30;
  Require(rm.Alloc(rm.client, kDevice, 0x80, &device) == 0, "allocating a device");
  Require(rm.Alloc(kDevice, kDevice + 1, 0x40, &memory) == 0, "allocating memory");
  std::puts("ready");
  std::fflush(stdout);
  std::array<uint8_t, 776> version = {};
  return Control(rm, 0x13e, &version, sizeof(version));
}

void Outlive(const Rm& old) {
  Require(Stall(old) == ENODEV, "failing the call in flight");
  std::array<uint8_t, kProbedIdsSize> ids = {};
  Require(Control(old, kProbedIds, &ids, sizeof(ids)) == ENODEV, "failing a later call");
  std::puts("lost");
  std::fflush(stdout);
  while (access("/tmp/restarted", F_OK) != 0) usleep(50'000);

  // The new broker gives this file the number that the old one had.
  const Rm rm = Start();
  Call(rm);
  Require(Control(old, kProbedIds, &ids, sizeof(ids)) == ENODEV, "failing the old file for good");
  const int gpu = Open("/dev/nvidia0");
  int fd = old.fd;
  Require(!Escape(gpu, 201, fd), "refusing the old file as a descriptor");
  fd = rm.fd;
  Require(Escape(gpu, 201, fd) && fd == rm.fd, "REGISTER_FD");
}

void Pointers(const Rm& rm) {
  // A writable page, a hole, and a read-only page.
  auto* const pages = static_cast<uint8_t*>(
      mmap(nullptr, 3 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  uint8_t* const hole = pages + kPage;
  uint8_t* const read_only = hole + kPage;
  const Nvos21 new_client = {};
  std::memcpy(read_only, &new_client, sizeof(new_client));
  Require(munmap(hole, kPage) == 0 && mprotect(read_only, kPage, PROT_READ) == 0, "mprotect");

  void* const kernel = reinterpret_cast<void*>(0xffffffff81000000);
  void* const wrapping = reinterpret_cast<void*>(0xfffffffffffffff8);
  void* const non_canonical = reinterpret_cast<void*>(0x8000000000000000);
  const std::array<void*, 6> bad = {hole, hole - 8, kernel, wrapping, non_canonical, read_only};
  for (void* const address : bad) {
    Require(ioctl(rm.fd, _IOWR('F', 0x2b, Nvos21), address) != 0 && errno == EFAULT, "an argument");
    Require(Control(rm, kProbedIds, address, kProbedIdsSize) == EFAULT, "a nested pointer");
  }
  Require(ioctl(rm.fd, _IOWR('F', 0x2b, Nvos21), nullptr) != 0 && errno == EFAULT, "null");
  Require(Control(rm, kOfAnySize, pages, 1 << 20) == EFAULT, "a length past the mapping");
  Nvos54 endless = {rm.client, rm.client, kOfAnySize, 0, pages, UINT32_MAX};
  Require(!Escape(rm.fd, 0x2a, endless) || endless.status != 0, "a length past any frame");
  Require(ioctl(rm.fd, _IOWR('F', 0x77, Nvos21), kernel) != 0, "an unknown escape");

  const int gpu = Open("/dev/nvidia0");
  for (const int wrong : {-1, STDIN_FILENO, 999, INT32_MIN}) {
    int fd = wrong;
    Require(!Escape(gpu, 201, fd) && fd == wrong, "a descriptor that is not the driver's");
  }
  Call(rm);
}

void Unserved(const Rm& rm) {
  Require(mmap(nullptr, kPage, PROT_READ, MAP_SHARED, rm.fd, 0) == MAP_FAILED && errno == ENODEV,
          "refusing mmap");
  pollfd events = {rm.fd, POLLIN | POLLPRI | POLLOUT};
  Require(poll(&events, 1, 10) == 0, "polling in vain");
}

void Crowd(int count) {
  const sockaddr_vm broker = {.svm_family = AF_VSOCK, .svm_port = 9999, .svm_cid = 1};
  std::vector<pollfd> crowd;
  for (int i = 0; i < count; ++i) {
    crowd.push_back({socket(AF_VSOCK, SOCK_STREAM, 0), POLLIN});
    const auto* address = reinterpret_cast<const sockaddr*>(&broker);
    Require(connect(crowd.back().fd, address, sizeof(broker)) == 0, "connect");
  }
  // They are taken in order, so the last one's refusal is the last.
  std::array<uint8_t, 20> error = {};
  Require(read(crowd.back().fd, error.data(), error.size()) == 20 && error[16] == 4, "ERROR 4");
  std::printf("%d\n", poll(crowd.data(), crowd.size(), 0));
}

int Main(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "open" && argc == 3) {
    Open(argv[2]);
  } else if (command == "call") {
    Call(Start());
  } else if (command == "big" && argc == 3) {
    Big(Start(), static_cast<uint32_t>(std::atoll(argv[2])));
  } else if (command == "stall") {
    Require(Stall(Start()) == 0, "the stalled control");
  } else if (command == "outlive") {
    Outlive(Start());
  } else if (command == "pointers") {
    Pointers(Start());
  } else if (command == "crowd" && argc == 3) {
    Crowd(std::atoi(argv[2]));
  } else if (command == "unserved") {
    Unserved(Start());
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace client

int main(int argc, char** argv) { return client::Main(argc, argv); }
