#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#include <algorithm>

#include "platform/http_client/connections.h"

namespace gpukit {

void AllowConnections(size_t count) {
  // Looking up a name opens files too.
  const rlim_t wanted = 2 * count + 64;
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

void SurviveClosedConnections() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace gpukit
