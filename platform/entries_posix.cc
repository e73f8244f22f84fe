#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "platform/entries.h"

namespace gpukit {

std::vector<Directory::Entry> ReadEntries(int folder) {
  std::vector<Directory::Entry> entries;
  const int copy = fcntl(folder, F_DUPFD_CLOEXEC, 0);
  DIR* stream = copy < 0 ? nullptr : fdopendir(copy);
  if (stream == nullptr) {
    if (copy >= 0) close(copy);
    return entries;
  }
  rewinddir(stream);
  while (const dirent* entry = readdir(stream)) entries.push_back({entry->d_name, entry->d_ino});
  closedir(stream);
  return entries;
}

}  // namespace gpukit
