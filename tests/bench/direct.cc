// Gives the client a simulator in its own process, with no broker. The simulator's file numbers lie
// above any descriptor, and serve as the client's.

#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string>

#include "hal/rm/sim/simulator.h"

namespace {

using gpukit::rm::Node;

constexpr int kMostDescriptors = 70000;

gpukit::rm::Simulator& Sim() {
  static auto* const sim =
      gpukit::rm::Simulator::Create({.driver_version = "535.261.03"})->release();
  return *sim;
}

int Fail(int result) {
  errno = -result;
  return -1;
}

}  // namespace

namespace client {

int OpenNode(const std::string& /*path*/, unsigned minor_number) {
  return Sim().Open(minor_number == 255 ? Node{} : Node{Node::Kind::kGpu, minor_number});
}

int OpenUvm() { return Sim().Open({Node::Kind::kUvm}); }

}  // namespace client

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int ioctl(int fd, unsigned long request, void* argument) {
  if (fd <= kMostDescriptors) return static_cast<int>(syscall(SYS_ioctl, fd, request, argument));
  const int result = Sim().Ioctl(fd, static_cast<uint32_t>(request), argument);
  return result < 0 ? Fail(result) : result;
}

extern "C" long mmap(void* address, size_t length, int protection, int flags, int fd,
                     off_t offset) {
  gpukit::rm::Pages pages;
  if (fd > kMostDescriptors) {
    if (const int error = Sim().Map(fd, offset, length, pages)) return Fail(error);
    fd = pages.descriptor.get();
  }
  return syscall(SYS_mmap, address, length, protection, flags, fd, offset);
}
// NOLINTEND(readability-identifier-naming)
