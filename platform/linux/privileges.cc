#include "platform/linux/privileges.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "platform/file.h"

namespace gpukit {

int DropPrivileges() {
  // Only one who has capabilities may empty the bounding set, and no_new_privs binds the others.
  for (long capability = 0; prctl(PR_CAPBSET_DROP, capability, 0L, 0L, 0L) == 0; ++capability) {
  }
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, 2> none{};
  const bool dropped = syscall(SYS_capset, &header, none.data()) == 0 &&
                       prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
                       prctl(PR_SET_DUMPABLE, 0L, 0L, 0L, 0L) == 0;
  return dropped ? 0 : errno;
}

bool IsMachinesRoot() {
  return geteuid() == 0 && Directory("/proc/self").Read("uid_map").text.ends_with(" 4294967295\n");
}

void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace gpukit
