#include "app/commands.h"

#include "app/check/command.h"
#include "app/doctor/command.h"
#include "app/measure/command.h"
#include "app/pick/command.h"
#include "app/pmda/command.h"
#include "app/record/command.h"
#include "app/report/command.h"
#include "app/serve/command.h"
#include "app/sharing_commands.h"
#include "app/show/command.h"
#include "app/top/command.h"

namespace gpukit {

Command RootCommand(ReadOptions& read) {
  Command root = ShowCommand(read);
  AddCheckCommand(read, root.subcommands);
  AddPickCommand(read, root.subcommands);
  AddMeasureCommand(read, root.subcommands);
  AddTopCommand(read, root.subcommands);
  AddServeCommand(read, root.subcommands);
  AddPmdaCommand(read, root.subcommands);
  AddRecordCommand(read, root.subcommands);
  AddReportCommand(read, root.subcommands);
  AddDoctorCommand(read, root.subcommands);
  AddSharingCommands(root.subcommands);
  return root;
}

}  // namespace gpukit
