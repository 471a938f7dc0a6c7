"""The classifiers under test: one module a transport, and the driver that batches, caches and counts."""
