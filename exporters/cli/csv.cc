#include "exporters/cli/csv.h"

#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "exporters/common/format.h"
#include "platform/text.h"

namespace gpukit {
namespace {

std::string TextCell(std::string_view raw) {
  std::string text = Printable(raw);
  // A spreadsheet would run it as a formula.
  const size_t start = text.find_first_not_of(' ');
  if (start != std::string::npos &&
      std::string_view("=+-@").find(text[start]) != std::string::npos) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",\";") == std::string::npos) return text;
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

std::string Line(const std::vector<std::string>& cells) {
  // Readers skip a blank line.
  return cells.size() == 1 && cells[0].empty() ? "\"\"\n" : absl::StrJoin(cells, ",") + "\n";
}

}  // namespace

std::string ToCsv(const Snapshot& snapshot, const CsvOptions& options) {
  std::vector<Field> columns = options.fields.WithIdentity(
      {Attribute::kTime, Attribute::kIndex, Attribute::kId, Attribute::kName});
  if (options.host && !options.fields.Has(Attribute::kHost)) {
    columns.insert(columns.begin(), Attribute::kHost);
  }
  std::string out;
  if (options.header) {
    std::vector<std::string> names;
    for (const Field column : columns) {
      names.emplace_back(Name(column));
      if (options.sources && std::holds_alternative<Metric>(column)) {
        names.push_back(absl::StrCat(Name(column), "_source"));
      }
    }
    out = Line(names);
  }
  for (const Gpu& gpu : snapshot.gpus) {
    std::vector<std::string> cells;
    for (const Field column : columns) {
      if (const auto* attribute = std::get_if<Attribute>(&column)) {
        cells.push_back(TextCell(AttributeText(*attribute, snapshot, gpu)));
        continue;
      }
      const Value& value = gpu[std::get<Metric>(column)];
      cells.push_back(value.fresh() ? FormatNumber(value.number) : "");
      if (options.sources) cells.push_back(TextCell(Provenance(value)));
    }
    out += Line(cells);
  }
  return out;
}

}  // namespace gpukit
