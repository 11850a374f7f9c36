"""Private servers on loopback, and whole deployments made of them. They need Linux."""
