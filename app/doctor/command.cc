#include "app/doctor/command.h"

namespace gpukit {

void AddDoctorCommand(ReadOptions& /*read*/, std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
