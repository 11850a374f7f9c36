"""What people use: the public site, the owners' dashboard, workshop proposals and the admin."""
