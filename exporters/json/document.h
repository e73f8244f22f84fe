// What the writers of JSON share.

#ifndef GPUKIT_EXPORTERS_JSON_DOCUMENT_H_
#define GPUKIT_EXPORTERS_JSON_DOCUMENT_H_

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "exporters/common/format.h"
#include "platform/text.h"
#include "yyjson.h"

namespace gpukit::json {

inline constexpr int kSchema = 1;

// An object or array under construction. The document owns its memory.
class Node {
 public:
  Node(yyjson_mut_doc* doc, yyjson_mut_val* value) : doc_(doc), value_(value) {}

  // An array ignores `key`.
  Node Object(std::string_view key = "") const { return {doc_, Add(key, yyjson_mut_obj(doc_))}; }
  Node Array(std::string_view key) const { return {doc_, Add(key, yyjson_mut_arr(doc_))}; }
  void Text(std::string_view key, std::string_view text) const { Add(key, String(text)); }
  void True(std::string_view key) const { Add(key, yyjson_mut_true(doc_)); }
  void Integer(std::string_view key, int64_t number) const {
    Add(key, yyjson_mut_sint(doc_, number));
  }
  void Number(std::string_view key, double number, int decimals = 6) const {
    const std::string text = FormatNumber(number, decimals);
    Add(key, yyjson_mut_rawncpy(doc_, text.data(), text.size()));
  }

  // These leave out what is unknown.
  void KnownText(std::string_view key, std::string_view text) const {
    if (!text.empty()) Text(key, text);
  }
  void KnownCount(std::string_view key, std::optional<uint64_t> count) const {
    if (count) Add(key, yyjson_mut_uint(doc_, *count));
  }

 private:
  yyjson_mut_val* String(std::string_view text) const {
    const std::string valid = ValidUtf8(text);
    return yyjson_mut_strncpy(doc_, valid.data(), valid.size());
  }

  yyjson_mut_val* Add(std::string_view key, yyjson_mut_val* child) const {
    if (yyjson_mut_is_arr(value_)) {
      yyjson_mut_arr_append(value_, child);
    } else {
      yyjson_mut_obj_add(value_, String(key), child);
    }
    return child;
  }

  yyjson_mut_doc* doc_;
  yyjson_mut_val* value_;
};

// An object with `schema` and what `fill` adds. ASCII only, ending in a line feed.
std::string Document(bool one_line, const auto& fill) {
  const std::unique_ptr<yyjson_mut_doc, decltype(&yyjson_mut_doc_free)> doc(
      yyjson_mut_doc_new(nullptr), yyjson_mut_doc_free);
  yyjson_mut_val* root = yyjson_mut_obj(doc.get());
  yyjson_mut_doc_set_root(doc.get(), root);
  const Node out(doc.get(), root);
  out.Integer("schema", kSchema);
  fill(out);

  // Escaping all that is not ASCII keeps C1 controls and direction marks away from terminals.
  const yyjson_write_flag flags = YYJSON_WRITE_ESCAPE_UNICODE | YYJSON_WRITE_NEWLINE_AT_END |
                                  (one_line ? 0 : YYJSON_WRITE_PRETTY_TWO_SPACES);
  size_t size = 0;
  const std::unique_ptr<char, decltype(&std::free)> text(yyjson_mut_write(doc.get(), flags, &size),
                                                         std::free);
  if (text == nullptr) std::abort();  // Out of memory: every string is valid by now.
  return {text.get(), size};
}

}  // namespace gpukit::json

#endif  // GPUKIT_EXPORTERS_JSON_DOCUMENT_H_
