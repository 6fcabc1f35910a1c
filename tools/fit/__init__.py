"""The corpora and measures of tools/fit_parameters.py."""
