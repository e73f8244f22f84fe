#ifndef GPUKIT_APP_DOCTOR_COMMAND_H_
#define GPUKIT_APP_DOCTOR_COMMAND_H_

#include <vector>

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// Appends `gpukit doctor`. `read` outlives it.
void AddDoctorCommand(ReadOptions& read, std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_DOCTOR_COMMAND_H_
