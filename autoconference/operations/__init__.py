"""What running an instance needs: health, metrics, logs, backup and restore."""
