// `gpukit device-plugin`.

#ifndef GPUKIT_APP_DEVICE_PLUGIN_COMMAND_H_
#define GPUKIT_APP_DEVICE_PLUGIN_COMMAND_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

void AddDevicePluginCommand(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_DEVICE_PLUGIN_COMMAND_H_
