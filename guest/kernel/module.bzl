"""Builds nvidia-shim.ko with the kernel's own build system, in a copy of the sources."""

_BUILD = """
work=$$(mktemp -d)
trap 'rm -rf "$$work"' EXIT
cp -L --parents $(execpaths :source) "$$work"
{make} -s -j2 -C "$$work/guest/kernel" KDIR="{kdir}" >"$$work/log" 2>&1 || {{ cat "$$work/log"; exit 1; }}
cp "$$work/guest/kernel/nvidia-shim.ko" $@
"""

# Without a Debian mirror the file is empty, and the tests that would load it are skipped.
_UNLESS_MISSING = "[ -s $(execpath %s) ] && [ -s $(execpath %s) ] || exec touch $@"

def kernel_module(name, out, debian = None, tags = []):
    """The module for one kernel.

    Args:
      name: The target.
      out: The module's file.
      debian: The ROOT of an unpacked Debian kernel, which is built for with Debian's compiler.
        Without it, --define=kdir names the headers, and this machine's compiler is used.
      tags: As for any rule.
    """
    tools = "@kernel_tools//:ROOT"
    if debian:
        command = _UNLESS_MISSING % (debian, tools) + _BUILD.format(
            make = "$(execpath with_tools) $(execpath %s) make KCFLAGS=-Werror" % tools,
            kdir = '$$(echo "$$(cat $(execpath %s))"/usr/src/*-cloud-amd64)' % debian,
        )
    else:
        command = _BUILD.format(make = "make", kdir = "$(kdir)")
    native.genrule(
        name = name,
        srcs = [":source"] + ([debian, tools, "with_tools"] if debian else []),
        outs = [out],
        cmd = command,
        message = "Building the kernel module",
        tags = tags + ([] if debian else ["local", "no-cache"]),
        target_compatible_with = ["@platforms//os:linux"],
    )
