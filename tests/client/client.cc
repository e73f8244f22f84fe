// A guest program for driver 535, with no NVIDIA library. Usage: client COMMAND
//
//   list     Makes the calls of `nvidia-smi -L`, and prints what it does.
//   fill     Allocates 1 GiB at a time until refused, then checks that a free makes room.
//   hold     Allocates 1 GiB, prints "ready", and makes calls until one fails.
//   keep     The same, but then it only waits.
//   threads  Allocates and frees from 32 threads.
//   inherit  Uses its client through dup, fork and exec, and checks that the last close frees it.
//   signals  Allocates under a storm of signals; a call that ran twice would find its handle taken.
//   pointers Passes bad addresses.

#include <signal.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "tests/client/rm.h"

namespace client {
namespace {

template <size_t kBytes>
using Words = std::array<uint32_t, kBytes / 4>;

constexpr uint32_t kDevice = 0xa0000000;  // Plus the GPU's index.
constexpr uint32_t kSubdevice = 0xb0000000;
constexpr uint32_t kMemory = 0xc0000000;
constexpr uint64_t kGiB = 1 << 30;

int OpenNode(const std::string& path, unsigned minor_number) {
  struct stat status = {};
  Require(stat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
              status.st_rdev == makedev(195, minor_number),
          "stat of a node");
  const int fd = open(path.c_str(), O_RDWR);
  Require(fd >= 0, "opening a node");
  return fd;
}

std::string ListGpu(const Rm& rm, const CardInfo& card, uint32_t index) {
  Words<12> pci = {card.gpu_id};
  Words<12> drain = {card.gpu_id};
  Words<132> attach = {card.gpu_id, UINT32_MAX};
  Words<40> id_info = {card.gpu_id};
  Require(rm.Control(rm.client, 0x21b, pci) == 0, "GET_PCI_INFO");
  Require(rm.Control(rm.client, 0x279, drain) == 0, "QUERY_DRAIN_STATE");
  Require(rm.Control(rm.client, 0x215, attach) == 0, "ATTACH_IDS");
  Require(rm.Control(rm.client, 0x202, id_info) == 0, "GET_ID_INFO");

  const int gpu = OpenNode("/dev/nvidia" + std::to_string(card.minor_number), card.minor_number);
  int control_fd = rm.fd;
  Require(Escape(gpu, 201, control_fd) && control_fd == rm.fd, "REGISTER_FD");
  Words<560> numa = {};
  Escape(gpu, 215, numa);  // May fail.

  const uint32_t device = kDevice + index;
  const uint32_t subdevice = kSubdevice + index;
  Words<56> device_params = {id_info[2], rm.client};
  Words<4> mode = {};
  Words<4> subdevice_params = {};
  Require(rm.Alloc(rm.client, device, 0x80, &device_params) == 0, "allocating a device");
  Require(rm.Control(device, 0x800289, mode) == 0, "GET_VIRTUALIZATION_MODE");
  Require(rm.Alloc(device, subdevice, 0x2080, &subdevice_params) == 0, "allocating a subdevice");

  Words<264> times = {/*cpuClkId=*/1 | /*sampleCount=*/1 << 8};
  Words<16> architecture = {};
  Words<132> name = {};
  Words<268> uuid = {};
  Require(rm.Control(subdevice, 0x20800406, times) == 0, "GPU_CPU_TIME_CORRELATION_INFO");
  Require(rm.Control(subdevice, 0x20801701, architecture) == 0, "MC_GET_ARCH_INFO");
  Require(rm.Control(subdevice, 0x20800110, name) == 0, "GET_NAME_STRING");
  Require(rm.Control(subdevice, 0x2080014a, uuid) == 0, "GET_GID_INFO");
  return "GPU " + std::to_string(index) + ": " + reinterpret_cast<const char*>(&name[1]) +
         " (UUID: " + reinterpret_cast<const char*>(&uuid[3]) + ")\n";
}

Rm Start(std::string& listing) {
  Rm rm = {OpenNode("/dev/nvidiactl", 255)};
  Words<72> version = {};
  std::strcpy(reinterpret_cast<char*>(&version[2]), "535.261.03");
  Require(Escape(rm.fd, 210, version) && version[1] == 1, "CHECK_VERSION_STR");
  uint64_t memory_block_size = 128 << 20;
  Escape(rm.fd, 214, memory_block_size);  // May fail.
  std::array<CardInfo, 32> cards = {};
  Require(Escape(rm.fd, 200, cards), "CARD_INFO");
  rm.AllocClient();

  const int uvm = open("/dev/nvidia-uvm", O_RDWR);
  Words<16> initialize = {};
  Require(ioctl(uvm, 0x30000001, &initialize) == 0 && initialize[2] == 0, "UVM_INITIALIZE");
  Words<8> mm = {static_cast<uint32_t>(uvm)};
  Require(ioctl(open("/dev/nvidia-uvm", O_RDWR), 75, &mm) == 0, "UVM_MM_INITIALIZE");

  Words<256> probed = {};
  Require(rm.Control(rm.client, 0x214, probed) == 0, "GET_PROBED_IDS");
  uint32_t count = 0;
  for (; cards[count].valid != 0; ++count) {
    Require(probed[count] == cards[count].gpu_id, "matching the two lists of GPUs");
    listing += ListGpu(rm, cards[count], count);
  }
  Words<128> attached = {};
  Require(rm.Control(rm.client, 0x201, attached) == 0, "GET_ATTACHED_IDS");
  Require(probed[count] == UINT32_MAX && attached[count] == UINT32_MAX, "hiding other GPUs");
  return rm;
}

uint32_t AllocMemory(const Rm& rm, uint32_t object, uint64_t bytes) {
  std::array<uint64_t, 15> params = {/*owner=*/0x74657374};
  params[8] = bytes;
  return rm.Alloc(kDevice, object, 0x40, &params);
}

void Churn(const Rm& rm, uint32_t object, int times) {
  for (int i = 0; i < times; ++i) {
    Require(AllocMemory(rm, object, 2 << 20) == 0, "allocating memory");
    Require(rm.Free(kDevice, object) == 0, "freeing memory");
  }
}

uint32_t Fill(const Rm& rm) {
  uint32_t count = 0;
  uint32_t status = 0;
  while ((status = AllocMemory(rm, kMemory + count, kGiB)) == 0) ++count;
  Require(status == kNoMemory, "running out of memory");
  return count;
}

void Threads(const Rm& rm) {
  std::vector<std::thread> threads;
  threads.reserve(32);
  for (uint32_t i = 0; i < 32; ++i) threads.emplace_back(Churn, rm, kMemory + i, 20);
  for (std::thread& thread : threads) thread.join();
}

void Inherit(Rm rm, const char* self) {
  const int first = rm.fd;
  rm.fd = dup(first);
  close(first);
  const pid_t child = fork();
  if (child == 0) {
    Churn(rm, kMemory, 1);
    execl(self, self, "inherited", std::to_string(rm.fd).c_str(), std::to_string(rm.client).c_str(),
          nullptr);
    Require(false, "exec");
  }
  int status = 0;
  Require(waitpid(child, &status, 0) == child && status == 0, "the child");

  const uint32_t room = Fill(rm);
  for (int fd = 3; fd < 64; ++fd) close(fd);
  std::string ignored;
  Require(Fill(Start(ignored)) == room, "freeing on the last close");
}

void Signals(const Rm& rm) {
  struct sigaction action = {};
  action.sa_handler = [](int) {};
  action.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  const itimerval often = {{0, 500}, {0, 500}};
  setitimer(ITIMER_REAL, &often, nullptr);
  Churn(rm, kMemory, 500);
}

void Pointers(const Rm& rm) {
  void* const unmapped = reinterpret_cast<void*>(16);
  Require(ioctl(rm.fd, _IOWR('F', 0x2a, Nvos54), unmapped) != 0 && errno == EFAULT,
          "a bad argument");
  Nvos54 call = {rm.client, rm.client, 0x214, 0, unmapped, 256};
  Require(!Escape(rm.fd, 0x2a, call) || call.status != 0, "a bad nested pointer");
  Churn(rm, kMemory, 1);
}

int Main(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "inherited" && argc == 4) {
    Churn({std::atoi(argv[2]), static_cast<uint32_t>(std::atoll(argv[3]))}, kMemory, 1);
    return 0;
  }
  std::string listing;
  const Rm rm = Start(listing);
  if (command == "list") {
    std::fputs(listing.c_str(), stdout);
    return static_cast<int>(rm.Free(rm.client, rm.client));
  }
  if (command == "fill") {
    std::printf("%u GiB\n", Fill(rm));
    Require(rm.Free(kDevice, kMemory) == 0 && AllocMemory(rm, kMemory, kGiB) == 0,
            "reusing memory");
    return 0;
  }
  if (command == "hold" || command == "keep") {
    Require(AllocMemory(rm, kMemory, kGiB) == 0, "allocating memory");
    std::puts("ready");
    std::fflush(stdout);
    while (command == "keep") pause();
    for (;; usleep(10'000)) Churn(rm, kMemory + 1, 1);
  }
  if (command == "threads") {
    Threads(rm);
  } else if (command == "inherit") {
    Inherit(rm, argv[0]);
  } else if (command == "signals") {
    Signals(rm);
  } else if (command == "pointers") {
    Pointers(rm);
  } else {
    return 2;
  }
  std::puts("ok");
  return 0;
}

}  // namespace
}  // namespace client

int main(int argc, char** argv) { return client::Main(argc, argv); }
