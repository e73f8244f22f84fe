// A JSON object that is read, changed and written again. Numbers keep their spelling.

#ifndef GPUKIT_PLATFORM_JSON_DOCUMENT_H_
#define GPUKIT_PLATFORM_JSON_DOCUMENT_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "yyjson.h"  // IWYU pragma: export

namespace gpukit {

class JsonDocument {
 public:
  // A failure is an InvalidArgument that names the line.
  static absl::StatusOr<JsonDocument> ParseObject(std::string_view text);

  yyjson_mut_doc* get() const { return document_.get(); }
  yyjson_mut_val* root() const { return yyjson_mut_doc_get_root(get()); }

  // On one line. Empty if there is no memory for it.
  std::string Write() const;

 private:
  explicit JsonDocument(yyjson_mut_doc* document) : document_(document, yyjson_mut_doc_free) {}

  std::unique_ptr<yyjson_mut_doc, void (*)(yyjson_mut_doc*)> document_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_JSON_DOCUMENT_H_
