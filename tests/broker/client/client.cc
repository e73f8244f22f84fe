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
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "tests/broker/client/rm.h"
#include "tests/broker/client/start.h"

namespace client {
namespace {

constexpr uint32_t kMemory = 0xc0000000;
constexpr uint64_t kGiB = 1 << 30;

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
