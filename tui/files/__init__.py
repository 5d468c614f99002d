"""Bytes to counts and boards, and back."""
