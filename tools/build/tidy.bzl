"""Runs clang-tidy on each source file as a cached action: `./bazelw build --config=tidy //...`."""

def _tidy_impl(target, ctx):
    sources = [f for f in getattr(ctx.rule.files, "srcs", []) if f.is_source and f.extension == "cc"]
    if not ctx.rule.kind.startswith("cc_") or target.label.workspace_name or not sources:
        return []
    context = target[CcInfo].compilation_context
    flags = ctx.actions.args()
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all(getattr(ctx.rule.attr, "local_defines", []), format_each = "-D%s")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(
        depset(transitive = [context.includes, context.system_includes, context.external_includes]),
        before_each = "-isystem",
    )
    stamps = []
    for source in sources:
        stamp = ctx.actions.declare_file("_tidy/%s/%s.ok" % (target.label.name, source.short_path))
        ctx.actions.run(
            executable = ctx.file._tidy,
            arguments = [stamp.path, source.path, flags],
            inputs = depset([source, ctx.file._config], transitive = [context.headers]),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(tidy = depset(stamps))]

tidy = aspect(
    implementation = _tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tidy": attr.label(default = "@clang_tidy//:tidy", allow_single_file = True),
    },
)
