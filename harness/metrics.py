"""Reads a server's Prometheus metrics."""

from prometheus_client.parser import text_string_to_metric_families

from harness.http import fetch


def sample(server, name, **labels):
    """The sum of the series of this name that have these labels."""
    families = text_string_to_metric_families(fetch(server.metrics_url).body.decode())
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
