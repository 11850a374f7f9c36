"""Settings, entry points, and the layers that span the other packages."""
