"""End-to-end tests in Python, run by the locked pytest."""

def pytest_test(name, data = [], env = {}, size = "medium", unprivileged = False, **kwargs):
    """Runs NAME.py.

    Args:
      name: The test, and the stem of its file.
      data: Files that it needs, at their paths from the workspace's root. It always has
        //app:gpukit and the modules of //tests/support.
      env: Variables for it, in which $(rootpath ...) is expanded.
      size: As for any test.
      unprivileged: Whether NAME_unprivileged runs it too, as a user other than root.
      **kwargs: For sh_test.
    """
    for suffix in ["", "_unprivileged"] if unprivileged else [""]:
        native.sh_test(
            name = name + suffix,
            size = size,
            srcs = ["//tools/build:run_pytest.sh"],
            args = ["$(rootpath @python_tools//:python)", "$(rootpath %s.py)" % name],
            data = data + [name + ".py", "//app:gpukit", "//tests/support", "//tools/build:unprivileged.py", "@python_tools//:python"],
            env = env | ({"GPUKIT_UNPRIVILEGED": "1"} if suffix else {}) | select({
                "//third_party/toolchain:sanitizer": {"GPUKIT_SANITIZER": "1"},
                "//conditions:default": {},
            }),
            **kwargs
        )
