// For LD_PRELOAD: reading a file that holds "hang\n" blocks, as a stuck driver's sysfs file does,
// until the file is deleted or replaced.

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

namespace {

ssize_t HangIfTold(int fd, const void* buffer, ssize_t count) {
  if (count == 5 && std::memcmp(buffer, "hang\n", 5) == 0) {
    struct stat about = {};
    while (fstat(fd, &about) == 0 && about.st_nlink > 0) usleep(20'000);
  }
  return count;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) ssize_t read(int fd, void* buffer, size_t size) {
  return HangIfTold(fd, buffer, syscall(SYS_read, fd, buffer, size));
}

extern "C" __attribute__((visibility("default"))) ssize_t pread(int fd, void* buffer, size_t size,
                                                                off_t offset) {
  return HangIfTold(fd, buffer, syscall(SYS_pread64, fd, buffer, size, offset));
}
