// Follows a VMM's system calls until its guest is about to run, to find the guest's memory.

#ifndef GPUKIT_GUEST_VMM_BOOT_H_
#define GPUKIT_GUEST_VMM_BOOT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "guest/vmm/guest_memory.h"
#include "guest/vmm/placer.h"
#include "guest/vmm/programs.h"
#include "guest/vmm/system_call.h"

namespace gpukit::vmm {

// Where a method fails, the VM must not run.
class Boot {
 public:
  Boot() = default;
  Boot(const Boot&) = delete;
  Boot& operator=(const Boot&) = delete;
  virtual ~Boot() = default;

  // At each call of each traced thread, until `done`.
  absl::Status OnCall(SystemCall& call);

  absl::Status OnExec(pid_t process);

  bool done() const { return done_; }

  // Whether the VMM now waits for its user's requests.
  virtual bool awaits_requests() const { return false; }

  std::vector<std::string> command;
  bool forks = true;        // The VMM may yet be a descendant of the process that has called exec.
  bool returns = false;     // The command ends while the VMM goes on,
  bool daemonizes = false;  // and the VMM gives up the terminal.
  GuestMemory memory;
  std::shared_ptr<Placer> placer;

 protected:
  // It may end the call with Return. Otherwise the call is made afterwards.
  virtual absl::Status Inspect(SystemCall& call) = 0;

  virtual absl::Status Recognize(pid_t process, Program program,
                                 const std::vector<std::string>& words) = 0;

  absl::Status NeedPlacer(SystemCall& call);

  // For a shared mmap of the window's file.
  absl::Status NoteWindow(SystemCall& call);

  static bool InstallsFilter(const SystemCall& call);

  bool done_ = false;
};

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_BOOT_H_
