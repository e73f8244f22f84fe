"""Has the compiler compare our declarations of a vendor's interface with the vendor's header.

The checks are made from the text of our headers, so no declaration can be left out of them.
"""

import os
import re
import subprocess

PRELUDE = """
#include <cstddef>
#include <type_traits>

template <typename A, typename B> constexpr bool Alike() {
  using P = std::remove_cv_t<std::remove_pointer_t<A>>;
  using Q = std::remove_cv_t<std::remove_pointer_t<B>>;
  if constexpr (sizeof(A) != sizeof(B) || std::is_pointer_v<A> != std::is_pointer_v<B>) {
    return false;
  } else if constexpr (std::is_pointer_v<A>) {
    // Handles point to types that have no size.
    if constexpr (requires { sizeof(P); }) return Alike<P, Q>(); else return true;
  } else if constexpr (std::is_enum_v<B>) {
    return std::is_integral_v<A>;
  } else {
    return std::is_signed_v<A> == std::is_signed_v<B> && alignof(A) == alignof(B) &&
           std::is_floating_point_v<A> == std::is_floating_point_v<B>;
  }
}
template <typename R, typename... A, typename S, typename... B>
constexpr bool SameCall(R (*)(A...), S (*)(B...)) {
  return Alike<R, S>() && (Alike<A, B>() && ...);
}
"""


def functions(api):
    """The name and the parameter types of each function in the text of an api.h."""
    return re.findall(r"^  GPUKIT_FUNCTION\((\w+),?([^)]*)\);", api, re.M)


def checks(abi, api, namespace):
    """What to declare before the vendor's macros exist, and the claims that must hold after."""
    declarations, claims = [], []
    constants = re.findall(r"^inline constexpr \w+ (\w+) =", abi, re.M)
    assert len(constants) == abi.count("constexpr")
    for name in constants:
        declarations.append(f"constexpr auto our_{name} = {name};")
        claims.append(f"{namespace}::our_{name} == static_cast<uint64_t>({name})")

    structs = re.findall(r"^(?:struct|union) (\w+) \{(.*?)^\};", abi, re.M | re.S)
    assert len(structs) == abi.count("\n};")
    for name, body in structs:
        ours = f"{namespace}::{name}"
        claims.append(f"Alike<{ours}, ::{name}>()")
        for line in re.sub("//.*", "", body).split(";")[:-1]:
            field = re.search(r"(\w+)(\[\w+\])?( = \w+)?$", line)[1]
            claims.append(f"offsetof({ours}, {field}) == offsetof(::{name}, {field})")
            claims.append(f"Alike<decltype({ours}::{field}), decltype(::{name}::{field})>()")

    assert len(functions(api)) == api.count("GPUKIT_FUNCTION(") - 1
    for name, parameters in functions(api):
        declarations.append(f"constexpr uint32_t (*our_{name})({parameters}) = nullptr;")
        claims.append(f"SameCall({namespace}::our_{name}, &::{name})")
    return declarations, claims


def mismatches(abi, api, namespace, include_folder, vendor_lines):
    """The compiler's complaints; empty if everything agrees."""
    declarations, claims = checks(abi, api, namespace)
    source = [PRELUDE, abi, f"namespace {namespace} {{", *declarations, "}", *vendor_lines]
    source += [f"static_assert({claim});" for claim in claims]
    flags = ["-xc++", "-std=c++20", "-fsyntax-only", "-w", "-isystem", include_folder, "-"]
    result = subprocess.run(
        [os.environ["COMPILER"], *flags], input="\n".join(source), capture_output=True, text=True
    )
    return result.stderr if result.returncode != 0 else ""
