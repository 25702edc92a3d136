"""Folders of cases on disk."""
