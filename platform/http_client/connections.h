#ifndef GPUKIT_PLATFORM_HTTP_CLIENT_CONNECTIONS_H_
#define GPUKIT_PLATFORM_HTTP_CLIENT_CONNECTIONS_H_

#include <cstddef>

namespace gpukit {

// Raises the limit on open files, as far as the system allows, to hold `count` connections.
void AllowConnections(size_t count);

// From now on, a write by this thread to a closed connection fails, and does not end the process.
void SurviveClosedConnections();

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_CLIENT_CONNECTIONS_H_
