// Answers the guest's open, ioctl and mmap calls on NVIDIA's nodes.

#ifndef GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_
#define GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_

#include <sys/stat.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "broker/client/client.h"
#include "guest/sandbox/broker_link.h"
#include "guest/sandbox/driver_mappings.h"
#include "guest/sandbox/handovers.h"
#include "guest/sandbox/node_paths.h"
#include "guest/sandbox/open_file.h"
#include "guest/sandbox/pinning.h"
#include "guest/sandbox/stand_ins.h"
#include "guest/sandbox/trap.h"
#include "guest/sandbox/uvm_mappings.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe. Each call that takes a trap ends it, unless it says otherwise.
class DeviceFiles {
 public:
  // `processes` outlives it.
  DeviceFiles(std::shared_ptr<broker::Device> device, const Processes& processes,
              BrokerLink::Events events);

  const NodePaths& paths() const { return paths_; }
  BrokerLink& link() { return link_; }
  UvmMappings& uvm_mappings() { return uvm_mappings_; }
  const DriverMappings& driver_mappings() const { return driver_mappings_; }

  void Open(const Trap& trap, const DeviceNode& node);
  void Ioctl(const Trap& trap);

  // False, leaving the trap alone, for any other file.
  bool Mmap(const Trap& trap);

  // Whether the guest may hold a UVM file of the driver's own.
  bool HasHandedOutUvm() const { return handed_out_uvm_; }

  // Readable while CloseAbandoned has work to do.
  const Descriptor& hangups() const { return stand_ins_.hangups(); }
  void CloseAbandoned();

  // Looks for all that has ended without a word. Returns whether there is more to look for later.
  bool Sweep();

 private:
  class Guest;

  using File = std::shared_ptr<const OpenFile>;

  // One that has called before.
  struct Thread {
    Directory descriptors;  // Which reads as empty once it has ended.
    Pids pids;
  };

  struct Found {
    File file;  // Null for any other descriptor.
    Pids pids;  // Zeros if there is no such descriptor.
    struct stat status = {};
    bool stands_in() const { return S_ISSOCK(status.st_mode); }
    bool may_be_node() const { return !file && S_ISREG(status.st_mode) && status.st_size == 0; }
  };

  Found Identify(const Trap& trap, int fd);
  // A node that was opened without a trap is opened in the broker now.
  Found FindOrOpen(const Trap& trap, int fd);
  int OpenInBroker(const Trap& trap, const DeviceNode& node, Descriptor& guest_end);
  void CatchUp(const Found& caller, bool has_library);
  bool AnswerRequest(const Trap& trap);
  void OpenMapping(const Trap& trap);
  int Map(const Trap& trap, const Found& found);

  const NodePaths paths_;
  StandIns stand_ins_;
  BrokerLink link_;
  Handovers handovers_;
  DriverMappings driver_mappings_;
  UvmMappings uvm_mappings_;
  PageFiles page_files_;
  std::atomic<bool> handed_out_uvm_ = false;
  Mutex opening_late_;
  Mutex mutex_;
  std::map<pid_t, std::shared_ptr<const Thread>> threads_ GUARDED_BY(mutex_);
  std::pair<pid_t, const broker::Device*> last_named_ GUARDED_BY(mutex_);
};

// Of an mmap. UVM takes no other, so any other is harmless even if a racing thread puts a UVM file
// under its descriptor.
bool MayLandAtItsOffset(const Trap& trap);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DEVICE_FILES_H_
