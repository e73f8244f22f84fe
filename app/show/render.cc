#include "app/show/render.h"

#include <algorithm>

#include "exporters/cli/csv.h"
#include "exporters/cli/table.h"
#include "exporters/json/writer.h"
#include "exporters/prometheus/writer.h"
#include "platform/system.h"

namespace gpukit {

std::vector<std::string> FormatNames() { return {"table", "json", "csv", "prometheus"}; }

std::string Render(const Snapshot& snapshot, const RenderOptions& options) {
  if (options.format == "json") {
    return ToJson(snapshot, {.fields = options.fields, .one_line = options.stream});
  }
  if (options.format == "csv") {
    return ToCsv(snapshot,
                 {.fields = options.fields, .header = options.first, .sources = options.verbose});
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
  return (options.first ? "" : "\n") + ToTable(snapshot, table);
}

}  // namespace gpukit
