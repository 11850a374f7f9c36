"""The server's benchmarks. docs/performance.md gives the method and the figures."""
