// From the clients that sources report to the processes that people see.

#ifndef GPUKIT_POLICY_PROCESSES_H_
#define GPUKIT_POLICY_PROCESSES_H_

#include <map>
#include <string>
#include <vector>

#include "hal/report.h"
#include "policy/judge.h"
#include "policy/snapshot.h"

namespace gpukit {

struct ClientTotals {
  std::vector<Process> processes;        // By pid.
  std::map<std::string, Value> engines;  // Over all clients.
};

// Adds up one source's clients.
ClientTotals SumClients(const std::vector<Client>& clients, Source source, Judge& judge);

// Adds a less trusted source's processes to `into`, whose values stand. Both are by pid.
void MergeProcesses(std::vector<Process> more, std::vector<Process>& into);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_PROCESSES_H_
