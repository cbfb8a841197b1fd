"""Drafts a manifest from the files of a folder, with bindings to consider."""
