// Reads files that people write in protobuf's text format.

#ifndef GPUKIT_PLATFORM_TEXTPROTO_TEXTPROTO_H_
#define GPUKIT_PLATFORM_TEXTPROTO_TEXTPROTO_H_

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace google::protobuf {
class Message;
}

namespace gpukit {

// Remembers where the fields of a parsed file stood, for the checks that follow the parsing.
// Every error is one printable line that starts "FILE:LINE: ", or "FILE: " where no line is known.
class TextProto {
 public:
  static constexpr size_t kMaxBytes = size_t{1} << 20;

  // A field of a message. `index` counts the values of a repeated one.
  struct Step {
    std::string_view field;
    int index = 0;
  };

  // Fills `message`. A byte order mark and CRLF line ends are accepted; unknown fields are not.
  static absl::StatusOr<TextProto> Read(const std::string& path,
                                        google::protobuf::Message& message);
  static absl::StatusOr<TextProto> Parse(std::string_view name, std::string_view text,
                                         google::protobuf::Message& message);

  // An InvalidArgument at a field, such as {{"tenant", 2}, {"memory"}}. If the file leaves the
  // field out, the line is that of the message around it.
  absl::Status Error(std::initializer_list<Step> path, std::string_view problem) const;

  // The file's text, with its comments and layout, in which the last field of `path` is
  // `replacement`: whole fields, one a line, or nothing. An index of -1 is all of a repeated field.
  // A field that is not there is added at the end of the message around it, which must be.
  std::string Replace(std::span<const Step> path, std::string_view replacement) const;

 private:
  struct Source;

  explicit TextProto(std::shared_ptr<const Source> source);

  std::shared_ptr<const Source> source_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_TEXTPROTO_TEXTPROTO_H_
