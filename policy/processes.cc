#include "policy/processes.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "policy/catalog.h"

namespace gpukit {
namespace {

void AddBytes(std::optional<uint64_t> bytes, std::optional<uint64_t>& sum) {
  if (bytes && Admit(static_cast<double>(*bytes), Info(Metric::kMemoryUsed).bounds)) {
    sum = sum.value_or(0) + *bytes;
  }
}

// A client's time includes waiting for others, so a sum above 100 is still just "always busy".
double AddPercent(double a, double b) { return std::min(a + b, 100.0); }

void AddToEngine(const Value& part, Value& total) {
  if (part.fresh() && total.fresh()) {
    total.number = AddPercent(total.number, part.number);
  } else if (part.state >= total.state) {
    total = part;
  }
}

}  // namespace

ClientTotals SumClients(const std::vector<Client>& clients, Source source, Judge& judge) {
  ClientTotals totals;
  std::map<int64_t, Process> by_pid;
  for (const Client& client : clients) {
    auto [entry, added] = by_pid.try_emplace(client.process.pid);
    Process& process = entry->second;
    if (added) process = {.info = client.process, .source = source, .partition = client.partition};
    AddBytes(client.memory_bytes, process.memory_bytes);
    AddBytes(client.shared_memory_bytes, process.shared_memory_bytes);
    for (const Client::Engine& engine : client.engines) {
      const Value busy = judge.Rule(source, client.id, engine);
      AddToEngine(busy, totals.engines[engine.name]);
      process.seeded |= busy.state == Freshness::kSeeded;
      if (!busy.fresh()) continue;
      double& sum = process.engines[engine.name];
      sum = AddPercent(sum, busy.number);
      process.utilization_percent = std::max(process.utilization_percent.value_or(0), sum);
    }
  }
  for (auto& [pid, process] : by_pid) {
    process.seeded &= !process.utilization_percent;
    totals.processes.push_back(std::move(process));
  }
  return totals;
}

void MergeProcesses(std::vector<Process> more, std::vector<Process>& into) {
  const auto pid_of = [](const Process& process) { return process.info.pid; };
  for (Process& process : more) {
    const auto known = std::ranges::lower_bound(into, process.info.pid, {}, pid_of);
    if (known == into.end() || known->info.pid != process.info.pid) {
      into.insert(known, std::move(process));
      continue;
    }
    if (known->info.name.empty()) known->info = std::move(process.info);
    if (!known->memory_bytes) known->memory_bytes = process.memory_bytes;
    if (!known->shared_memory_bytes) known->shared_memory_bytes = process.shared_memory_bytes;
    if (!known->utilization_percent) {
      known->utilization_percent = process.utilization_percent;
      known->engines = std::move(process.engines);
      known->seeded = (known->seeded || process.seeded) && !process.utilization_percent;
    }
  }
}

}  // namespace gpukit
