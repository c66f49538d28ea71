"""What any program needs: errors, argument checks, threads, progress and Arrow's buffers."""
