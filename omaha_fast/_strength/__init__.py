"""A hand's equity against unknown hands. Start at calls.py, or at table.py for a whole board."""
