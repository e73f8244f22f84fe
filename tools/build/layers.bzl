"""Lists what a package depends on, for the tests of the layers."""

_ClosureInfo = provider("All that a target is built from.", fields = ["edges", "sources"])

def _name(target):
    return str(target.label).lstrip("@")

def _closure_impl(target, ctx):
    deps = getattr(ctx.rule.attr, "deps", []) + getattr(ctx.rule.attr, "implementation_deps", [])
    files = getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "hdrs", [])
    return [_ClosureInfo(
        edges = depset(
            ["%s %s" % (_name(target), _name(dep)) for dep in deps],
            transitive = [dep[_ClosureInfo].edges for dep in deps],
        ),
        sources = files,
    )]

_closure = aspect(implementation = _closure_impl, attr_aspects = ["deps", "implementation_deps"])

def _dependency_list_impl(ctx):
    closures = [target[_ClosureInfo] for target in ctx.attr.targets]
    edges = depset(transitive = [closure.edges for closure in closures]).to_list()
    out = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(out, "".join([edge + "\n" for edge in sorted(edges)]))
    sources = [source for closure in closures for source in closure.sources]
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out] + sources))]

dependency_list = rule(
    implementation = _dependency_list_impl,
    doc = "Writes NAME.txt with a line `USER USED` for each dependency below `targets`. Its runfiles hold their own sources.",
    attrs = {"targets": attr.label_list(aspects = [_closure])},
)

def package_dependency_list(name, **kwargs):
    """A dependency_list of every cc_library above the call, so call it last."""
    rules = native.existing_rules().values()
    dependency_list(
        name = name,
        targets = [":" + rule["name"] for rule in rules if rule["kind"] == "cc_library" and not rule.get("testonly")],
        **kwargs
    )
