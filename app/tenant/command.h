// `gpukit tenant`.

#ifndef GPUKIT_APP_TENANT_COMMAND_H_
#define GPUKIT_APP_TENANT_COMMAND_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

void AddTenantCommand(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_TENANT_COMMAND_H_
