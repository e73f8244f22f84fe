#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "platform/entries.h"

namespace gpukit {

// A directory stream would take five more system calls, for each process of each sample. On 64-bit
// Linux, dirent is the kernel's own record.
std::vector<Directory::Entry> ReadEntries(int folder) {
  std::vector<Directory::Entry> entries;
  alignas(dirent) std::array<char, 16 << 10> buffer;
  lseek(folder, 0, SEEK_SET);
  for (long size = 0; (size = syscall(SYS_getdents64, folder, buffer.data(), buffer.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent*>(&buffer[at]);
      entries.push_back({entry->d_name, entry->d_ino});
      at += entry->d_reclen;
    }
  }
  return entries;
}

}  // namespace gpukit
