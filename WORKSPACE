workspace(name = "gpukit")

load("//third_party:libraries.bzl", "gpukit_libraries")

gpukit_libraries()

load("//third_party/toolchain:toolchains.bzl", "gpukit_toolchains")

gpukit_toolchains()

load("//third_party:test_tools.bzl", "gpukit_test_tools")

gpukit_test_tools()

load("//tools/dist:inputs.bzl", "gpukit_release_inputs")

gpukit_release_inputs()
