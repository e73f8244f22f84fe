"""Flags for the programs that the tests run as guests."""

GUEST = ["-fno-sanitize=all"]

# Static, so that they show that a guest needs nothing of a program.
# A sanitizer's runtime, which the configuration adds to every link, cannot be static, and nor can
# the glibc of a release.
STATIC = GUEST + select({
    "//third_party/toolchain:sanitizer": [],
    "//third_party/toolchain:is_old_glibc_x86_64": [],
    "//conditions:default": [
        "-static",
        "-Wl,--whole-archive,-lpthread,--no-whole-archive",
    ],
})
