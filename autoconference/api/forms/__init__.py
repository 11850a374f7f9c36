"""What requests may hold. Forms check shape and size; rules belong to the services."""
