#include "platform/json/document.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gpukit {

absl::StatusOr<JsonDocument> JsonDocument::ParseObject(std::string_view text) {
  std::string copy(absl::StripPrefix(text, "\xef\xbb\xbf"));
  yyjson_read_err error = {};
  const std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> read(
      yyjson_read_opts(copy.data(), copy.size(), YYJSON_READ_NUMBER_AS_RAW, nullptr, &error),
      yyjson_doc_free);
  if (read == nullptr) {
    const auto line = 1 + std::ranges::count(copy.substr(0, error.pos), '\n');
    return absl::InvalidArgumentError(
        absl::StrCat("line ", line, " is not JSON in UTF-8: ", error.msg));
  }
  JsonDocument document(yyjson_doc_mut_copy(read.get(), nullptr));
  if (!yyjson_mut_is_obj(document.root()))
    return absl::InvalidArgumentError("it is not a JSON object");
  return document;
}

std::string JsonDocument::Write() const {
  const std::unique_ptr<char, void (*)(void*)> written(yyjson_mut_write(get(), 0, nullptr),
                                                       std::free);
  return written == nullptr ? "" : written.get();
}

}  // namespace gpukit
