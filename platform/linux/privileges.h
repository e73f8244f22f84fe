// What a process may do beyond its user's rights, and how much.

#ifndef GPUKIT_PLATFORM_LINUX_PRIVILEGES_H_
#define GPUKIT_PLATFORM_LINUX_PRIVILEGES_H_

namespace gpukit {

// Gives up every capability for good, and keeps the user's other processes from tracing this one
// and using its files. Returns 0 or an errno.
int DropPrivileges();

// Lets this process open as many files as it may.
void RaiseFileLimit();

// Not only root of a user namespace.
bool IsMachinesRoot();

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LINUX_PRIVILEGES_H_
