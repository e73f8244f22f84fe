#include "app/broker/command.h"
#include "app/broker/options.h"
#include "app/device_plugin/command.h"
#include "app/run/command.h"
#include "app/runtime/command.h"
#include "app/sharing_commands.h"
#include "app/tenant/command.h"
#include "app/trace/command.h"
#include "app/vmm/command.h"

namespace gpukit {

void AddSharingCommands(std::vector<Command>& commands) {
  AddBrokerCommand(commands);
  AddTenantCommand(commands);
  AddRunCommand(commands);
  AddRuntimeCommand(commands);
  AddDevicePluginCommand(commands);
  AddVmmCommand(commands);
  AddTraceCommand(commands);
}

std::vector<Finding> DiagnoseSharing() { return DiagnoseBroker(); }

}  // namespace gpukit
