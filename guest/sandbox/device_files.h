#ifndef GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_
#define GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/handovers.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"

namespace gpukit::sandbox {

// Answers the guest's open, stat, ioctl and mmap calls on NVIDIA's nodes. For each open file the
// guest holds one end of a socket pair, which is known by its inode and never by its number, so
// dup, fork and exec need no attention, and the last close shows as a hang-up. To be mapped or
// polled, it is replaced by the driver's own file. Thread-safe.
class DeviceFiles {
 public:
  DeviceFiles(std::shared_ptr<broker::Device> device, pid_t init);

  // Readable while files wait for NoteHangups.
  const Descriptor& hangups() const { return hangups_; }
  const Handovers& handovers() const { return handovers_; }

  // The node that an open or stat call is about, or null. Never waits for the broker.
  const DeviceNode* Subject(const Trap& trap) const;

  void Stat(const Trap& trap, const DeviceNode& node) const;
  void Open(const Trap& trap, const DeviceNode& node);
  void Ioctl(const Trap& trap);

  // Answers an mmap of any other file, and then returns false. Never waits for the broker.
  bool IsDeviceMmap(const Trap& trap) const;
  void Mmap(const Trap& trap);

  // Sets aside the files that no guest process holds any more, and returns whether there are
  // such. Never waits for the broker.
  bool NoteHangups();

  // Closes them, and the driver's own files likewise. `thread`, if not 0, is in a trapped call now.
  void CloseAbandoned(pid_t thread = 0);

 private:
  class Guest;

  using File = OpenFile;

  struct StandIn {
    std::shared_ptr<const File> file;
    Descriptor our_end;
  };

  struct Found {
    std::shared_ptr<const File> file;  // Null for any other descriptor.
    struct stat status = {};
    bool stands_in() const { return S_ISSOCK(status.st_mode); }
    bool may_be_node() const { return !file && S_ISREG(status.st_mode) && status.st_size == 0; }
  };

  Found Identify(const Trap& trap, int fd) const;
  // A node that was opened without a trap is opened in the broker now.
  std::shared_ptr<const File> FindOrOpen(const Trap& trap, int fd);
  std::shared_ptr<const File> Own(int number, const DeviceNode& node) const;
  // An exported file's stand-in may go to another sandbox of the tenant, and come from one.
  void Share(const Trap& trap, int fd);
  std::shared_ptr<const File> Adopt(const Trap& trap, int fd);
  int OpenInBroker(const DeviceNode& node, Descriptor& guest_end);
  int Map(const Trap& trap);
  const DeviceNode* NodeAt(const Trap& trap, int folder_fd, uint64_t path_address) const;

  const std::shared_ptr<broker::Device> device_;
  const std::vector<DeviceNode> nodes_;
  const Descriptor hangups_;
  Handovers handovers_;
  // Held while closing, so that a call that follows a close in the guest follows it here too.
  std::mutex closing_;
  std::mutex opening_late_;
  mutable std::mutex mutex_;
  std::map<uint64_t, StandIn> files_;  // By the inode of the guest's end.
  std::vector<std::shared_ptr<const File>> abandoned_;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_
