#include "exporters/cost/json.h"

#include <algorithm>
#include <vector>

#include "exporters/common/format.h"
#include "exporters/cost/sheets.h"
#include "exporters/json/document.h"
#include "policy/health.h"

namespace gpukit {
namespace {

using json::Node;

void WriteFigures(const Figures& figures, double seconds, Node out) {
  std::vector<const StatInfo*> partial;
  for (const StatInfo& info : kStats) {
    const std::optional<Figure>& figure = figures[info.stat];
    if (!figure) continue;
    out.Number(info.name, figure->value);
    if (!figure->Covers(seconds)) partial.push_back(&info);
  }
  if (partial.empty()) return;
  const Node covered = out.Object("partial");
  for (const StatInfo* info : partial) covered.Number(info->name, figures[info->stat]->seconds);
}

void WriteGpu(const GpuCost& gpu, Node out) {
  out.Text("host", gpu.host);
  out.Integer("index", gpu.index);
  out.Text("id", gpu.identity.id);
  out.KnownText("uuid", gpu.identity.uuid);
  out.Text("vendor", gpu.identity.vendor);
  out.Text("name", gpu.identity.name);
  out.Text("worst_health", Name(gpu.worst_health));
  out.Number("seconds", gpu.seconds);
  WriteFigures(gpu.figures, gpu.seconds, out);
  if (gpu.energy_from_power) out.True("energy_from_power");
  out.KnownText("processes_reason", gpu.processes_reason);
  if (!gpu.program) return;
  const Node program = out.Object("program");
  program.KnownCount("processes", gpu.program->processes);
  WriteFigures(gpu.program->figures, gpu.seconds, program);
  if (gpu.program->shared) program.True("shared");
  if (gpu.program->unattributed) program.True("unattributed");
}

void WriteOwners(const std::vector<OwnerCost>& owners, Node list) {
  constexpr double kHour = 3600;
  constexpr int kDecimals = 9;
  for (const OwnerCost& owner : owners) {
    const Node out = list.Object();
    out.KnownText("job", owner.job);
    out.KnownText("user", owner.user);
    if (owner.others) out.True("others");
    out.Text("from", FormatTime(owner.first_ms));
    out.Text("to", FormatTime(owner.last_ms));
    const double unknown = owner.held_seconds - owner.used_seconds - owner.wasted_seconds;
    out.Number("held_gpu_hours", owner.held_seconds / kHour, kDecimals);
    out.Number("used_gpu_hours", owner.used_seconds / kHour, kDecimals);
    out.Number("wasted_gpu_hours", owner.wasted_seconds / kHour, kDecimals);
    out.Number("unknown_gpu_hours", std::max(unknown, 0.0) / kHour, kDecimals);
    Figures figures;
    figures[Stat::kEnergy] = owner.energy_joules;
    WriteFigures(figures, owner.held_seconds, out);
  }
}

void WriteEvent(const Event& event, Node out) {
  out.Text("time", FormatTime(event.unix_ms));
  out.Text("host", event.host);
  if (event.gpu) out.Integer("gpu", *event.gpu);
  out.Text("state", Name(event.state));
  out.Text("code", event.code);
  out.Text("text", event.text);
}

}  // namespace

std::string CostToJson(const Cost& cost, std::optional<int> exit_status) {
  return json::Document(/*one_line=*/false, [&](Node out) {
    out.Text("from", FormatTime(cost.from_ms));
    out.Text("to", FormatTime(cost.to_ms));
    out.Number("seconds", cost.seconds);
    out.KnownCount("snapshots", cost.snapshots);
    if (cost.demo) out.True("demo");
    if (exit_status) out.Integer("exit_status", *exit_status);
    if (cost.energy_joules && cost.energy_is_whole)
      out.Number("energy_joules", *cost.energy_joules);
    const Node gpus = out.Array("gpus");
    for (const GpuCost& gpu : cost.gpus) WriteGpu(gpu, gpus.Object());
    if (cost.has_owners) {
      WriteOwners(cost.users, out.Array("users"));
      WriteOwners(cost.jobs, out.Array("jobs"));
    }
    const Node events = out.Array("events");
    for (const Event& event : cost.events) WriteEvent(event, events.Object());
    if (cost.events_left_out > 0) out.KnownCount("events_left_out", cost.events_left_out);
    const Node notes = out.Array("notes");
    for (const std::string& note : Notes(cost)) notes.Text("", note);
  });
}

}  // namespace gpukit
