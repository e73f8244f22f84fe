#include "guest/vmm/guest_memory.h"

#include <linux/memfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "guest/vmm/system_call.h"

namespace gpukit::vmm {

absl::Status GuestMemory::MakeWindow(Descriptor file) {
  if (syscall(SYS_getrandom, &attach.token, sizeof(attach.token), 0) != sizeof(attach.token)) {
    return absl::UnknownError("cannot get random bytes: " + ErrorText(errno));
  }
  window = std::move(file);
  return Fill(window, attach.window_bytes,
              BytesOf(gpukit_window{GPUKIT_WINDOW_MAGIC, attach.token}));
}

bool GuestMemory::IsWindow(const Descriptor& file) const {
  struct stat ours = {};
  struct stat theirs = {};
  return fstat(window.get(), &ours) == 0 && fstat(file.get(), &theirs) == 0 &&
         ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

Descriptor MemoryFile(const char* name, bool inherited) {
  return Descriptor(static_cast<int>(syscall(SYS_memfd_create, name, inherited ? 0 : MFD_CLOEXEC)));
}

absl::Status Fill(const Descriptor& file, uint64_t size, std::string_view start) {
  if (file.error() == 0 && ftruncate(file.get(), static_cast<off_t>(size)) == 0 &&
      pwrite(file.get(), start.data(), start.size(), 0) == std::ssize(start)) {
    return absl::OkStatus();
  }
  return absl::UnknownError("cannot make the guest's memory: " +
                            ErrorText(file.error() != 0 ? file.error() : errno));
}

}  // namespace gpukit::vmm
