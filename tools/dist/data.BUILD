# Nothing is built here: inputs.bzl takes files by their paths.
