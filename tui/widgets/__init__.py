"""Panels that the tabs share."""
