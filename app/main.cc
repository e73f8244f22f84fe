#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "absl/status/status.h"
#include "app/cli/exit_status.h"
#include "app/cli/parser.h"
#include "app/commands.h"
#include "platform/console.h"
#include "platform/system.h"
#include "sampler/backends/optional_backends.h"
#include "sampler/worker_pool.h"

int main(int argc, char** argv) {
  gpukit::PrepareOptionalBackends();
  gpukit::PrepareConsole();

  gpukit::ReadOptions read;
  absl::Status status;
  try {
    status = gpukit::ParseAndRun(gpukit::RootCommand(read), gpukit::Arguments(argc, argv));
  } catch (const std::system_error& error) {
    status = absl::ResourceExhaustedError("cannot start a thread: " + error.code().message());
  }
  if (!status.message().empty()) gpukit::Log(status.message());

  const int exit_status = gpukit::ExitStatusOf(status);
  if (gpukit::WorkerPool::AnyAbandoned()) {
    std::fflush(nullptr);
    std::_Exit(exit_status);
  }
  return exit_status;
}
