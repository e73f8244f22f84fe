#include "app/cli/help.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "exporters/common/format.h"

namespace gpukit {
namespace {

constexpr int kWidth = 80;

std::string Entry(std::string_view term, std::string_view text) {
  constexpr int kIndent = 22;
  if (term.size() > kIndent - 4) return absl::StrCat("  ", term, "\n", Entry("", text));
  return Wrap(absl::StrFormat("  %-*s", kIndent - 2, term), text, kIndent, kWidth);
}

}  // namespace

std::string Synopsis(const Command& command, std::string_view path) {
  std::string text(path);
  if (!command.subcommands.empty()) text += " [COMMAND]";
  if (!command.flags.empty()) text += " [FLAGS]";
  for (const Flag& flag : command.flags) {
    if (!flag.name.starts_with('-'))
      absl::StrAppend(&text, flag.takes_the_rest() ? " -- " : " ", Synopsis(flag));
  }
  return text;
}

std::string Synopsis(const Flag& flag) {
  if (flag.takes_the_rest() && !flag.value_name.ends_with("...")) return flag.value_name + "...";
  if (!flag.name.starts_with('-')) return flag.value_name;
  if (flag.value_is_optional()) return absl::StrCat(flag.name, "[=", flag.value_name, "]");
  return flag.value_name.empty() ? flag.name : absl::StrCat(flag.name, " ", flag.value_name);
}

std::string HelpText(const Command& command, std::string_view path) {
  std::string out = Wrap("", command.summary + ".", 0, kWidth);
  absl::StrAppend(&out, "\nUsage: ", Synopsis(command, path), "\n");
  if (!command.subcommands.empty()) out += "\nCommands:\n";
  for (const Command& subcommand : command.subcommands) {
    out += Entry(subcommand.name, subcommand.summary);
  }
  out += "\nFlags:\n";
  for (const Flag& flag : command.flags) out += Entry(Synopsis(flag), flag.help);
  out += Entry("-h, --help", "Show this help");
  for (const auto paragraph : absl::StrSplit(command.description, '\n', absl::SkipEmpty())) {
    out += "\n" + Wrap("", paragraph, 0, kWidth);
  }
  if (!command.examples.empty()) out += "\nExamples:\n";
  for (const Example& example : command.examples) {
    absl::StrAppend(&out, "  ", example.command, "\n",
                    Wrap("      ", example.explanation, 6, kWidth));
  }
  return out;
}

}  // namespace gpukit
