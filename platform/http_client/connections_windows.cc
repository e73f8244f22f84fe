// Windows has neither a limit on sockets nor SIGPIPE.

#include "platform/http_client/connections.h"

namespace gpukit {

void AllowConnections(size_t) {}

void SurviveClosedConnections() {}

}  // namespace gpukit
