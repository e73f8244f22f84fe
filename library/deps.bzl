"""What another workspace needs in order to build @gpukit//library."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load("//third_party:archive.bzl", "pinned_archive")
load("//third_party:python.bzl", "build_python")

def _rules_python_stub_impl(ctx):
    """Bazel's own JDK package loads these names. Nothing here builds Python with them."""
    ctx.file("python/BUILD.bazel")
    ctx.file("python/defs.bzl", "".join(["def py_%s(**kwargs): pass\n" % kind for kind in ["binary", "library", "test"]]))

_rules_python_stub = repository_rule(implementation = _rules_python_stub_impl)

def gpukit_dependencies(offline = False):
    """Declares Abseil, yyjson and a Python, unless the workspace already has them.

    Args:
      offline: Also replaces the rule sets that Bazel would download from GitHub, by Debian's
        copies and a rules_python that builds nothing.
    """
    maybe(
        pinned_archive,
        name = "com_google_absl",
        debian_file = "abseil_20240722.0.orig.tar.gz",
        debian_prefix = "abseil-20240722.0",
        debian_sha256 = "df6d1f5ef540725f3851201176a60486aab332410788465c9877910bb471c34a",
        patches = [Label("//third_party:abseil.patch")],
        prefix = "abseil-cpp-20240722.0",
        sha256 = "f50e5ac311a81382da7fa75b97310e4b9006474f9560ac46f54a9967f07d4ae3",
        url = "https://github.com/abseil/abseil-cpp/releases/download/20240722.0/abseil-cpp-20240722.0.tar.gz",
    )
    maybe(
        pinned_archive,
        name = "yyjson",
        build_file = Label("//third_party:yyjson.BUILD"),
        debian_file = "yyjson_0.10.0+ds.orig.tar.xz",
        debian_prefix = "ibireme-yyjson-a963bbe",
        debian_sha256 = "ae6fde69a193e10afab426ef13f113d6903446405f9db9ee98bfb572bd6c961a",
        prefix = "yyjson-0.10.0",
        sha256 = "0d901cb2c45c5586e3f3a4245e58c2252d6b24bf4b402723f6179523d389b165",
        url = "https://github.com/ibireme/yyjson/archive/refs/tags/0.10.0.tar.gz",
    )
    maybe(build_python, name = "gpukit_python")
    if not offline:
        return
    maybe(
        pinned_archive,
        name = "rules_cc",
        debian_file = "bazel-rules-cc_0.0.4.orig.tar.xz",
        debian_prefix = "rules_cc-0.0.4",
        debian_sha256 = "b147e1d69afb30b36616a9c7cf6c661b48e01d79581f36927eb39e04ffc572ff",
        prefix = "rules_cc-0.0.4",
        sha256 = "af6cc82d87db94585bceeda2561cb8a9d55ad435318ccb4ddfee18a43580fb5d",
        url = "https://github.com/bazelbuild/rules_cc/releases/download/0.0.4/rules_cc-0.0.4.tar.gz",
    )
    maybe(
        pinned_archive,
        name = "bazel_skylib",
        debian_file = "bazel-skylib_1.0.3.orig.tar.xz",
        debian_prefix = "bazel-skylib-1.0.3",
        debian_sha256 = "b22f0f38d9a1ac565fce8a43df3d284f6b8e5e8775bda54b5cb687bed46b6ea4",
        prefix = "",
        sha256 = "1c531376ac7e5a180e0237938a2536de0c54d93f5c278634818e0efc952dd56c",
        url = "https://github.com/bazelbuild/bazel-skylib/releases/download/1.0.3/bazel-skylib-1.0.3.tar.gz",
    )
    maybe(_rules_python_stub, name = "rules_python")
