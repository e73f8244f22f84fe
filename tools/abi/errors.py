"""The one error that the generator reports."""


class AbiError(Exception):
    """Says, in a line for each cause, why no table can be made."""
