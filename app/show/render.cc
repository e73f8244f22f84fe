#include "app/show/render.h"

#include "exporters/json/writer.h"

namespace gpukit {

std::vector<std::string> FormatNames() { return {"table", "json"}; }

std::string Render(const Snapshot& snapshot, const RenderOptions& options) {
  return ToJson(snapshot, {.fields = options.fields, .one_line = options.stream});
}

}  // namespace gpukit
