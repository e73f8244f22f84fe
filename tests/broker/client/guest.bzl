"""Flags for the programs that the tests run as guests."""

GUEST = ["-fno-sanitize=all"]

# Static, so that they show that a guest needs nothing of a program.
# A sanitizer's runtime, which the configuration adds to every link, cannot be static.
STATIC = GUEST + select({
    "//third_party/toolchain:sanitizer": [],
    "//conditions:default": [
        "-static",
        "-Wl,--whole-archive,-lpthread,--no-whole-archive",
    ],
})
