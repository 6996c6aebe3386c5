"""Runs a real coding agent against a model that is scripted on loopback. `drive_client.py` says how."""
