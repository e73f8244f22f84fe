#include "guest/container/spec.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "platform/json/document.h"
#include "yyjson.h"

namespace gpukit::container {
namespace {

using Value = yyjson_mut_val*;

std::string_view Text(Value value) {
  return yyjson_mut_is_str(value)
             ? std::string_view(yyjson_mut_get_str(value), yyjson_mut_get_len(value))
             : "";
}

Value Member(Value object, const char* key) { return yyjson_mut_obj_get(object, key); }

// Of an array, or the keys and values of an object in turn. Nothing for anything else.
std::vector<Value> Items(Value container) {
  std::vector<Value> items;
  yyjson_mut_arr_iter elements = yyjson_mut_arr_iter_with(container);
  while (Value element = yyjson_mut_arr_iter_next(&elements)) items.push_back(element);
  yyjson_mut_obj_iter keys = yyjson_mut_obj_iter_with(container);
  while (Value key = yyjson_mut_obj_iter_next(&keys)) {
    items.insert(items.end(), {key, yyjson_mut_obj_iter_get_val(key)});
  }
  return items;
}

// The last of a name counts.
std::map<std::string, std::string> VariablesOf(Value process) {
  std::map<std::string, std::string> variables;
  for (Value entry : Items(Member(process, "env"))) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(Text(entry), absl::MaxSplits('=', 1));
    variables[parts.first] = parts.second;
  }
  return variables;
}

class Editor {
 public:
  explicit Editor(yyjson_mut_doc* document) : document_(document) {}

  Value NewText(std::string_view text) const {
    return yyjson_mut_strncpy(document_, text.data(), text.size());
  }
  void Put(Value object, const char* key, Value value) const {
    yyjson_mut_obj_put(object, yyjson_mut_str(document_, key), value);
  }

  // Replaces the array `key` by those of its elements that `keeps`, and returns it.
  Value Filter(Value object, const char* key, const auto& keeps) const {
    Value kept = yyjson_mut_arr(document_);
    for (Value item : Items(Member(object, key))) {
      if (keeps(item)) yyjson_mut_arr_append(kept, item);
    }
    Put(object, key, kept);
    return kept;
  }

  // `usual` stands for a list that is empty.
  void Extend(Value process, const std::string& name, std::string_view entry,
              std::string_view usual = "") const {
    std::string list = VariablesOf(process)[name];
    if (list.empty()) list = usual;
    if (!absl::StrContains(absl::StrCat(":", list, ":"), absl::StrCat(":", entry, ":"))) {
      absl::StrAppend(&list, list.empty() ? "" : ":", entry);
    }
    Value others =
        Filter(process, "env", [&](Value one) { return !Text(one).starts_with(name + "="); });
    yyjson_mut_arr_append(others, NewText(absl::StrCat(name, "=", list)));
  }

  void AddVariables(Value process) const {
    Extend(process, "LD_PRELOAD", absl::StrCat(kDriverFolder, "/", kPreloadName));
    Extend(process, "LD_LIBRARY_PATH", absl::StrCat(kDriverFolder, "/lib64"));
    Extend(process, "PATH", absl::StrCat(kDriverFolder, "/bin"),
           "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
  }

  void MakeAbsolute(Value object, const char* key, const std::string& bundle) const {
    const std::string_view path = Text(Member(object, key));
    if (!path.starts_with('/')) Put(object, key, NewText(absl::StrCat(bundle, "/", path)));
  }

  Value NewMount(const BindMount& mount) const {
    Value entry = yyjson_mut_obj(document_);
    Put(entry, "destination", NewText(mount.destination));
    Put(entry, "type", NewText("bind"));
    Put(entry, "source", NewText(mount.source));
    Value options = yyjson_mut_arr(document_);
    for (const char* option : {"bind", "nosuid", "nodev", "ro"}) {
      yyjson_mut_arr_append(options, NewText(option));
    }
    Put(entry, "options", options);
    return entry;
  }

 private:
  yyjson_mut_doc* const document_;
};

bool IsBind(Value mount) {
  return Text(Member(mount, "type")) == "bind" ||
         std::ranges::any_of(Items(Member(mount, "options")), [](Value option) {
           return Text(option) == "bind" || Text(option) == "rbind";
         });
}

}  // namespace

absl::StatusOr<SpecFacts> ReadSpec(std::string_view config) {
  const absl::StatusOr<JsonDocument> document = JsonDocument::ParseObject(config);
  if (!document.ok()) return document.status();
  Value process = Member(document->root(), "process");
  const std::string_view program = Text(yyjson_mut_arr_get_first(Member(process, "args")));
  SpecFacts facts = {.variables = VariablesOf(process),
                     .program = std::string(program.substr(program.rfind('/') + 1)),
                     .root = std::string(Text(Member(Member(document->root(), "root"), "path")))};
  for (Value mount : Items(Member(document->root(), "mounts"))) {
    facts.mount_points.emplace(Text(Member(mount, "destination")));
  }
  const std::vector<Value> items = Items(Member(document->root(), "annotations"));
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    facts.annotations[std::string(Text(items[i]))] = Text(items[i + 1]);
  }
  return facts;
}

absl::StatusOr<std::string> BindSpec(std::string_view config, const std::string& bundle,
                                     const std::vector<BindMount>& mounts) {
  const absl::StatusOr<JsonDocument> document = JsonDocument::ParseObject(config);
  if (!document.ok()) return document.status();
  const Editor editor(document->get());
  Value root = document->root();
  Value kernel = Member(root, "linux");
  // Without one, nothing would tell the container's processes from the runtime's.
  if (std::ranges::none_of(Items(Member(kernel, "namespaces")), [](Value one) {
        return Text(Member(one, "type")) == "mount" && Text(Member(one, "path")).empty();
      })) {
    return absl::InvalidArgumentError("a container with a GPU needs a mount namespace of its own");
  }
  editor.MakeAbsolute(Member(root, "root"), "path", bundle);
  editor.AddVariables(Member(root, "process"));
  const auto without_nodes = [&](Value object, const char* list, const char* key) {
    return editor.Filter(object, list, [&](Value one) {
      return !Text(Member(one, key)).starts_with("/dev/nvidia");
    });
  };
  without_nodes(kernel, "devices", "path");
  Value all = without_nodes(root, "mounts", "destination");
  for (Value mount : Items(all)) {
    if (IsBind(mount)) editor.MakeAbsolute(mount, "source", bundle);
  }
  for (const BindMount& mount : mounts) yyjson_mut_arr_append(all, editor.NewMount(mount));
  Value masked = editor.Filter(kernel, "maskedPaths", [](Value /*path*/) { return true; });
  for (const char* path : {"/proc/driver/nvidia/gpus", "/proc/driver/nvidia/capabilities"}) {
    yyjson_mut_arr_append(masked, editor.NewText(path));
  }
  return document->Write();
}

absl::StatusOr<std::string> BindProcess(std::string_view process) {
  const absl::StatusOr<JsonDocument> document = JsonDocument::ParseObject(process);
  if (!document.ok()) return document.status();
  Editor(document->get()).AddVariables(document->root());
  return document->Write();
}

}  // namespace gpukit::container
