"""Fuzz targets that are ordinary tests until --config=fuzz makes them libFuzzer programs."""

load("@rules_cc//cc:defs.bzl", "cc_test")

def fuzz_test(name, srcs, deps, corpus = [], runs = 2000, **kwargs):
    """A test of LLVMFuzzerTestOneInput, which tools/fuzz finds by its tag.

    Args:
      name: The test.
      srcs: Files that define LLVMFuzzerTestOneInput.
      deps: What they need.
      corpus: Files to start from. tools/fuzz takes them from the folder NAME_corpus.
      runs: How many seeded inputs the ordinary test tries.
      **kwargs: For cc_test.
    """
    cc_test(
        name = name,
        srcs = srcs,
        args = ["-runs=%d" % runs] + ["$(rootpath %s)" % file for file in corpus],
        data = corpus + kwargs.pop("data", []),
        linkopts = select({
            "//tests/fuzz:libfuzzer": ["-fsanitize=fuzzer"],
            "//conditions:default": [],
        }),
        tags = ["fuzz"] + kwargs.pop("tags", []),
        target_compatible_with = kwargs.pop("target_compatible_with", ["@platforms//os:linux"]),
        deps = deps + select({
            "//tests/fuzz:libfuzzer": [],
            "//conditions:default": ["//tests/fuzz:seeded_main"],
        }),
        **kwargs
    )
