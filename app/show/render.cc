#include "app/show/render.h"

#include <algorithm>

#include "exporters/cli/csv.h"
#include "exporters/cli/table.h"
#include "exporters/json/writer.h"
#include "platform/system.h"

namespace gpukit {

std::vector<std::string> FormatNames() { return {"table", "json", "csv"}; }

std::string Render(const Snapshot& snapshot, const RenderOptions& options) {
  if (options.format == "json") {
    return ToJson(snapshot, {.fields = options.fields, .one_line = options.stream});
  }
  if (options.format == "csv") {
    return ToCsv(snapshot,
                 {.fields = options.fields, .header = options.first, .sources = options.verbose});
  }
  const TableOptions table = {.fields = options.fields,
                              .verbose = options.verbose,
                              .show_time = options.stream,
                              .color = WantsColor(),
                              .width = std::max(TerminalColumns().value_or(80), 48)};
  return (options.first ? "" : "\n") + ToTable(snapshot, table);
}

}  // namespace gpukit
