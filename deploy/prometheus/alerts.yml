# For a scrape job named `rollwright`. Every engine reports the one queue, hence `max`.
groups:
  - name: rollwright
    rules:
      - alert: RollwrightDown
        expr: absent(up{job="rollwright"} == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No engine answers.

      - alert: RollwrightAiDown
        expr: max(rollwright_ai_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis is down or full, or no worker is running. GET /healthz/ai says which.

      - alert: RollwrightRedisFull
        # Over a span, as a Redis at its limit fills and drains by turns.
        expr: max(max_over_time(rollwright_redis_full[2m])) == 1
        labels: {severity: page}
        annotations:
          summary: Redis is out of memory and refuses jobs. Raise maxmemory, or move out what else it holds.

      - alert: RollwrightShedding
        expr: >
          sum(rate(rollwright_ai_questions_total{outcome=~"queue_full|deadline_exceeded"}[5m]))
          / sum(rate(rollwright_ai_questions_total[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 1% of AI decisions are refused or late. Add workers.

      - alert: RollwrightWorkersBusy
        expr: sum(rate(rollwright_worker_cpu_seconds_total[5m])) / (max(rollwright_workers) > 0) > 0.8
        for: 15m
        labels: {severity: warn}
        annotations:
          summary: The workers are over 80% busy. Add some before calls are refused.

      - alert: RollwrightRulesSlow
        expr: >
          histogram_quantile(0.99,
          sum by (le) (rate(rollwright_call_seconds_bucket{method=~"LegalMoves|ApplyMove"}[5m]))) > 0.05
          or histogram_quantile(0.99,
          sum by (le) (rate(rollwright_loop_lag_seconds_bucket[5m]))) > 0.05
        for: 10m
        labels: {severity: warn}
        annotations:
          summary: Rule calls take, or wait for their turn, over 50 ms at the 99th percentile. Add engines.

      - alert: RollwrightBugs
        expr: sum(rate(rollwright_calls_total{code=~"INTERNAL|UNKNOWN"}[5m])) > 0
        labels: {severity: warn}
        annotations:
          summary: Calls are failing through a bug. The logs have the tracebacks.
