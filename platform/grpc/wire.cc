#include "platform/grpc/wire.h"

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace gpukit::grpc {

void AppendMessage(std::string_view message, std::string& body) {
  body += '\0';
  for (const int shift : {24, 16, 8, 0}) body += static_cast<char>(message.size() >> shift);
  body += message;
}

absl::StatusOr<std::string_view> OnlyMessage(std::string_view body) {
  if (body.size() < kPrefixBytes) return absl::InternalError("no message was sent");
  if (body[0] != 0) return absl::UnimplementedError("compressed messages are not supported");
  size_t size = 0;
  for (const char byte : body.substr(1, 4)) size = size << 8 | static_cast<uint8_t>(byte);
  if (size > kMostMessageBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the message has ", size, " bytes, of at most ", kMostMessageBytes));
  }
  body.remove_prefix(kPrefixBytes);
  if (body.size() < size) return absl::InternalError("the message is cut short");
  if (body.size() > size) return absl::InternalError("more than one message was sent");
  return body;
}

std::string EncodeStatusText(std::string_view text) {
  constexpr size_t kLongest = 2000;
  std::string encoded;
  for (const char c : text.substr(0, kLongest)) {
    // A header's value may neither start nor end with a space.
    if (absl::ascii_isgraph(c) && c != '%') {
      encoded += c;
    } else {
      absl::StrAppend(&encoded, "%", absl::Hex(static_cast<uint8_t>(c), absl::kZeroPad2));
    }
  }
  return encoded;
}

absl::Status DecodeStatus(std::string_view code, std::string_view text) {
  // Abseil's codes are gRPC's.
  uint32_t number = 0;
  if (!absl::SimpleAtoi(code, &number) ||
      number > static_cast<uint32_t>(absl::StatusCode::kUnauthenticated)) {
    return absl::UnknownError("the reply has no valid gRPC status");
  }
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint32_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        absl::ascii_isxdigit(text[i + 1]) && absl::ascii_isxdigit(text[i + 2]) &&
                        absl::SimpleHexAtoi(text.substr(i + 1, 2), &byte);
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return {static_cast<absl::StatusCode>(number), decoded};
}

}  // namespace gpukit::grpc
