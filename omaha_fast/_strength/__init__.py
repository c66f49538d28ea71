"""A hand's equity against random hands. Start at calls.py, or at table.py for a whole board."""
