"""Libraries that gpukit carries inside itself and preloads into other programs."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_COMPILER = "@compiler_development//:cc"

def preloaded_library(name, srcs, hdrs, symbol, **kwargs):
    """A C++ library that defines `std::string_view symbol()`: the bytes of a shared object.

    The shared object names no C library, so it loads beside glibc and musl alike. It is the same in
    every configuration: a sanitizer's runtime could not be loaded into someone else's program.

    Args:
      name: of the library.
      srcs: the shared object's sources.
      hdrs: the headers that they include.
      symbol: the function's qualified name.
      **kwargs: for cc_library.
    """
    native.genrule(
        name = name + "_so",
        srcs = srcs + hdrs,
        outs = [name + ".so"],
        cmd = " ".join([
            "$(location %s) -std=c++20 -O2 -Wall -Wextra -Werror -Wno-missing-field-initializers -I." % _COMPILER,
            "-shared -fPIC -nostdlib -s -fvisibility=hidden -Wl,-z,now,-Bsymbolic",
            "-fno-exceptions -fno-rtti -fno-stack-protector -o $@",
        ] + ["$(location %s)" % source for source in srcs]),
        tools = [_COMPILER],
    )
    namespace, _, function = symbol.rpartition("::")
    native.genrule(
        name = name + "_bytes",
        srcs = [name + ".so"],
        outs = [name + "_bytes.cc"],
        cmd = """{
echo '#include <string_view>'
echo 'namespace %s { std::string_view %s() { static const char kBytes[] ='
od -An -v -to1 $< | tr ' ' '\\\\' | sed 's/.*/"&"/'
echo '; return {kBytes, sizeof(kBytes) - 1}; } }'
} >$@""" % (namespace, function),
    )
    cc_library(name = name, srcs = [name + "_bytes.cc"], **kwargs)
