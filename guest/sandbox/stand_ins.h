// For each open device file the guest holds one end of a socket pair. That is known by its inode
// and never by its number, so dup, fork and exec need no attention, and the last close shows as a
// hang-up.

#ifndef GPUKIT_GUEST_SANDBOX_STAND_INS_H_
#define GPUKIT_GUEST_SANDBOX_STAND_INS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "guest/sandbox/open_file.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class StandIns {
 public:
  StandIns();

  // Readable until CloseAbandoned has closed all that the guest has.
  const Descriptor& hangups() const { return hangups_; }

  // Returns the guest's end, and gives its `inode`.
  Descriptor Add(std::shared_ptr<const OpenFile> file, uint64_t& inode);

  // Null for any other socket.
  std::shared_ptr<const OpenFile> Find(uint64_t inode) const;

  // Lets the tenant's other sandboxes adopt the file whose stand-in `token` is.
  void Share(const Descriptor& token) const;

  // Tells `before` of each inode, and `after` once the files are closed in the broker, if there
  // were any. Calls wait for one another.
  void CloseAbandoned(const std::function<void(uint64_t)>& before,
                      const std::function<void()>& after);

  // While it is held, a file that the guest has closed is not closed in the broker.
  Mutex& closing() { return closing_; }

 private:
  struct StandIn {
    std::shared_ptr<const OpenFile> file;
    Descriptor our_end;
  };

  const Descriptor hangups_;
  Mutex closing_;
  mutable Mutex mutex_;
  std::map<uint64_t, StandIn> files_ GUARDED_BY(mutex_);  // By the inode of the guest's end.
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_STAND_INS_H_
