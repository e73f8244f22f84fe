#include "app/broker/command.h"

namespace gpukit {

void AddBrokerCommand(std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
