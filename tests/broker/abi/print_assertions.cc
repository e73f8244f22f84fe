// Prints every number in one version's table as a line of C that holds only if NVIDIA's headers
// agree. debian_test.py defines the macros.

#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>

#include "hal/rm/abi/abi.h"

namespace gpukit::rm {
namespace {

void Print(const char* macro, std::string_view names, std::initializer_list<uint32_t> numbers) {
  std::printf("%s(%s", macro, std::string(names).c_str());
  for (const uint32_t number : numbers) std::printf(", %uu", number);
  std::puts(");");
}

void PrintLayout(const Layout& layout) {
  Print("SIZE", layout.name, {layout.size});
  for (const auto fields : {layout.special, layout.data}) {
    for (const Field& field : fields) {
      Print("FIELD", std::string(layout.name).append(", ").append(field.name),
            {field.offset, field.size, field.count, field.stride});
      if (field.target != nullptr) PrintLayout(*field.target);
    }
  }
}

}  // namespace
}  // namespace gpukit::rm

int main(int argc, char** argv) {
  namespace rm = gpukit::rm;
  if (argc != 2) return 2;
  const auto abi = rm::Abi::ForVersion(argv[1]);
  if (!abi.ok()) return 1;
  for (const rm::Call& call : (*abi)->calls()) {
    if (call.flat) continue;
    rm::Print("NUMBER", call.name, {call.number});
    if (call.params != nullptr) rm::PrintLayout(*call.params);
  }
}
