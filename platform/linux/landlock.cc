#include "platform/linux/landlock.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "platform/file.h"

namespace gpukit::landlock {
namespace {

long Version() {
  return syscall(__NR_landlock_create_ruleset, nullptr, size_t{0}, LANDLOCK_CREATE_RULESET_VERSION);
}

}  // namespace

bool Available() { return Version() > 0; }

int Restrict(uint64_t handled, std::span<const Grant> grants) {
  const long version = Version();
  if (version <= 0) return 0;
  if (version < 2) handled &= ~LANDLOCK_ACCESS_FS_REFER;
  if (version < 3) handled &= ~LANDLOCK_ACCESS_FS_TRUNCATE;
  const Descriptor ruleset(
      static_cast<int>(syscall(__NR_landlock_create_ruleset, &handled, sizeof(handled), 0)));
  if (ruleset.error() != 0) return ruleset.error();
  for (const Grant& grant : grants) {
    const landlock_path_beneath_attr rule = {grant.rights & handled, grant.fd};
    // EBADFD is a pipe, a socket or a memfd, to which Landlock does not apply.
    if (grant.fd >= 0 && rule.allowed_access != 0 &&
        syscall(__NR_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0 &&
        errno != EBADFD) {
      return errno;
    }
  }
  return syscall(__NR_landlock_restrict_self, ruleset.get(), 0) == 0 ? 0 : errno;
}

}  // namespace gpukit::landlock
