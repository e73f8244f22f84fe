#ifndef GPUKIT_PLATFORM_UNIX_SOCKET_NOTIFY_H_
#define GPUKIT_PLATFORM_UNIX_SOCKET_NOTIFY_H_

namespace gpukit {

// Tells systemd that this service has started, if it is one of Type=notify. See sd_notify(3).
void NotifyReady();

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_UNIX_SOCKET_NOTIFY_H_
