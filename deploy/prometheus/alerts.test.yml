# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a healthy fleet raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="rollwright",instance="a"}', values: 1x30}
      - {series: 'up{job="rollwright",instance="b"}', values: 0x30}
      - {series: rollwright_ai_up, values: 1x30}
      - {series: rollwright_redis_full, values: 0x30}
      - {series: rollwright_workers, values: 2x30}
      - {series: rollwright_worker_cpu_seconds_total, values: 0+90x30}
      - {series: 'rollwright_ai_questions_total{outcome="answered"}', values: 0+1000x30}
      - {series: 'rollwright_ai_questions_total{outcome="queue_full"}', values: 0+5x30}
      - {series: 'rollwright_calls_total{code="INVALID_ARGUMENT"}', values: 0+9x30}
      - {series: 'rollwright_call_seconds_bucket{method="ApplyMove",le="0.01"}', values: 0+100x30}
      - {series: 'rollwright_call_seconds_bucket{method="ApplyMove",le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: a fleet in every trouble raises every alert
    interval: 1m
    input_series:
      - {series: 'up{job="rollwright"}', values: 0x30}
      - {series: rollwright_ai_up, values: 0x30}
      - {series: rollwright_redis_full, values: 0x28 1 0}
      - {series: rollwright_workers, values: 2x30}
      - {series: rollwright_worker_cpu_seconds_total, values: 0+110x30}
      - {series: 'rollwright_ai_questions_total{outcome="answered"}', values: 0+1000x30}
      - {series: 'rollwright_ai_questions_total{outcome="queue_full"}', values: 0+20x30}
      - {series: 'rollwright_calls_total{code="INTERNAL"}', values: 0+1x30}
      - {series: 'rollwright_call_seconds_bucket{method="ApplyMove",le="0.01"}', values: 0+90x30}
      - {series: 'rollwright_call_seconds_bucket{method="ApplyMove",le="0.25"}', values: 0+100x30}
      - {series: 'rollwright_call_seconds_bucket{method="ApplyMove",le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{value: 7}]

  - name: a starved event loop is slow even though its calls look quick
    interval: 1m
    input_series:
      - {series: 'rollwright_loop_lag_seconds_bucket{le="0.01"}', values: 0+10x30}
      - {series: 'rollwright_loop_lag_seconds_bucket{le="1"}', values: 0+100x30}
      - {series: 'rollwright_loop_lag_seconds_bucket{le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - expr: count(ALERTS{alertname="RollwrightRulesSlow",alertstate="firing"})
        eval_time: 30m
        exp_samples: [{value: 1}]
