#include "exporters/top/help.h"

#include <string>
#include <utility>

#include "exporters/top/canvas.h"

namespace gpukit::top {

std::vector<Section> Help() {
  const auto key = [](std::string keys, std::string meaning) {
    return Line{.label = std::move(keys), .text = std::move(meaning)};
  };
  return {{"Views",
           {key("Enter d", "details of the chosen GPU"), key("p", "processes alone"),
            key("v", "GPUs as cards or as rows"), key("f", "hosts, or all their GPUs"),
            key("i", "partitions, such as MIG's"), key("t m", "a broker's tenants; messages"),
            key("? h F1", "this help"), key("Esc q", "back; quit")}},
          {"Moving",
           {key("Up Down", "choose or scroll; also k j"), key("PgUp PgDn", "ten at a time"),
            key("Tab", "GPUs or processes; in details, the next GPU")}},
          {"Marks",
           {key(std::string(kUnknown), "unknown; details say why"),
            key("!", "throttled, or has errors"), key("*", "some GPUs are not counted")}},
          {"Processes",
           {key("s", "sort by the next column"), key("r", "reverse the order"),
            key("/", "filter; Esc clears it"), key("< >", "scroll the commands"),
            key("x F9", "send a signal, after asking")}},
          {"Time",
           {key("Space", "pause and go on"), key("+ -", "faster, slower"),
            key("z Z", "zoom out, up to an hour; in")}},
          {"In a replay",
           {key(", .", "one snapshot, and pause"), key("Left Right", "ten snapshots"),
            key("[ ]", "a tenth of the file"), key("Home End", "the first, the last"),
            key("g", "go to a time"), key("n N", "next event, previous")}}};
}

}  // namespace gpukit::top
