#include "app/show/render.h"

#include <algorithm>

#include "exporters/cli/csv.h"
#include "exporters/cli/table.h"
#include "exporters/json/writer.h"
#include "exporters/prometheus/writer.h"
#include "platform/system.h"
#include "platform/text.h"

namespace gpukit {

std::vector<std::string> FormatNames() { return {"table", "json", "csv", "prometheus"}; }

std::string Render(const Snapshot& snapshot, const RenderOptions& options) {
  if (options.format == "json") {
    return ToJson(snapshot,
                  {.fields = options.fields, .one_line = options.stream || options.many_hosts});
  }
  if (options.format == "csv") {
    return ToCsv(snapshot, {.fields = options.fields,
                            .header = options.first,
                            .sources = options.verbose,
                            .host = options.many_hosts});
  }
  if (options.format == "prometheus") {
    const bool processes = options.verbose || options.fields.chosen();
    return (options.first ? "" : "\n") +
           ToPrometheus(snapshot, {options.fields, processes, options.dcgm});
  }
  const TableOptions table = {.fields = options.fields,
                              .verbose = options.verbose,
                              .show_time = options.stream,
                              .color = WantsColor(),
                              .width = std::max(TerminalColumns().value_or(80), 48)};
  std::string lead = options.first ? "" : "\n";
  if (options.many_hosts) lead += Printable(snapshot.host) + ":\n";
  if (snapshot.replay) lead += "The host serves a recording.\n";
  return lead + ToTable(snapshot, table);
}

}  // namespace gpukit
