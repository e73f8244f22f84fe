#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "tests/broker/client/rm.h"
#include "tests/broker/client/start.h"

namespace client {

int OpenNode(const std::string& path, unsigned minor_number) {
  struct stat status = {};
  Require(stat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
              status.st_rdev == makedev(195, minor_number),
          "stat of a node");
  const int fd = open(path.c_str(), O_RDWR);
  Require(fd >= 0, "opening a node");
  return fd;
}

int OpenUvm() { return open("/dev/nvidia-uvm", O_RDWR); }

}  // namespace client
