"""What the server counts, for Prometheus."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter("oracle_calls", "Calls that have ended.", ["method", "code"], registry=registry)
        self.call_seconds = Histogram(
            "oracle_call_seconds", "How long calls took.", ["method"], buckets=_SECONDS, registry=registry
        )
        self.items = Counter("oracle_batch_items", "Items of batches answered.", ["status"], registry=registry)
        self.cache_lookups = Counter("oracle_cache_lookups", "Cache lookups.", ["result"], registry=registry)
        self.replaced_workers = Counter(
            "oracle_workers_replaced", "Worker processes replaced.", ["cause"], registry=registry
        )
        self.open_calls = Gauge("oracle_open_calls", "Unary calls under way.", registry=registry)
        self.open_streams = Gauge("oracle_open_streams", "Batches under way.", registry=registry)
        self.busy_workers = Gauge("oracle_busy_workers", "Workers with a job.", registry=registry)
        self.idle_workers = Gauge("oracle_idle_workers", "Workers ready for a job.", registry=registry)
        self.waiting_jobs = Gauge("oracle_waiting_jobs", "Jobs waiting for a worker.", registry=registry)
        self.queue_bytes = Gauge("oracle_queue_bytes", "The size of unanswered requests.", registry=registry)
        self.cache_bytes = Gauge("oracle_cache_bytes", "The size of the cache.", registry=registry)
        # Finding a metric by its labels costs more than counting does.
        self.call_counter, self.call_timer = cache(self.calls.labels), cache(self.call_seconds.labels)
        self.lookup_counter = cache(self.cache_lookups.labels)
