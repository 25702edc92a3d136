"""Bytes, text, folders and archives. Nothing here knows about problems."""
