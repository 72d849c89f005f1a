"""Latency, throughput and footprint, against floors and peers measured in the same run."""
