// Looks at the guest's processes from outside.

#ifndef GPUKIT_GUEST_SANDBOX_PROCESSES_H_
#define GPUKIT_GUEST_SANDBOX_PROCESSES_H_

#include <sys/types.h>

#include <functional>
#include <vector>

namespace gpukit::sandbox {

// With `ancestor` itself.
std::vector<pid_t> Descendants(pid_t ancestor);

// Whether `holds` is true of some descriptor of `init` or of a process below it.
bool AnyDescriptor(pid_t init, const std::function<bool(pid_t process, int fd)>& holds);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PROCESSES_H_
