# promtool test rules ops/prometheus/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a store that is down raises one alert, and not GroveFailing too
    interval: 1m
    input_series:
      - {series: 'grove_store_up{job="grove", instance="a"}', values: 0+0x20}
      - {series: 'grove_health{job="grove", instance="a", state="failing"}', values: 1+0x20}
      - {series: 'grove_store_up{job="grove", instance="b"}', values: 1+0x20}
      - {series: 'grove_health{job="grove", instance="b", state="failing"}', values: 1+0x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="GroveStoreDown", instance="a"}', value: 1}
          - {labels: '{alertname="GroveFailing", instance="b"}', value: 1}
  - name: waiting turns raise an alert only where a model is named
    interval: 1m
    input_series:
      - {series: 'grove_interpret_lag_seconds{instance="a"}', values: 30000+0x60}
      - {series: 'grove_model_named{instance="a"}', values: 0+0x60}
      - {series: 'grove_interpret_lag_seconds{instance="b"}', values: 30000+0x60}
      - {series: 'grove_model_named{instance="b"}', values: 1+0x60}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 45m
        exp_samples:
          - {labels: '{alertname="GroveFallingBehind", instance="b"}', value: 1}
