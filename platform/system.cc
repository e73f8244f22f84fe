#include "platform/system.h"

#include <cstdlib>
#include <string_view>

namespace gpukit {

bool WantsColor() {
  const char* no_color = std::getenv("NO_COLOR");
  const char* term = std::getenv("TERM");
  return TerminalColumns() && (no_color == nullptr || *no_color == '\0') &&
         (term == nullptr || std::string_view(term) != "dumb");
}

}  // namespace gpukit
