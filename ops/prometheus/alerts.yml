# Example rules, for a scrape job named `grove`. Each alert has a section in docs/runbook.md.
groups:
  - name: grove
    rules:
      - alert: GroveDown
        expr: up{job="grove"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the scrape's token."
      - alert: GroveStoreDown
        expr: grove_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its store."
      - alert: GroveFailing
        expr: grove_health{state="failing"} == 1 and on (job, instance) grove_store_up == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Work is stuck, or the disk is full. `grove status` says which.
      - alert: GrovePhasePaused
        expr: grove_phase_paused == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.phase }} phase is paused. `grove failures` says why."
      - alert: GroveOpenFailures
        expr: grove_open_failures > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} failure(s) have not cured themselves."
      - alert: GroveFallingBehind
        expr: grove_interpret_lag_seconds > 6 * 3600 and grove_model_named == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some turns have waited more than six hours to be interpreted.
      - alert: GroveBudgetNearlySpent
        expr: grove_model_tokens_today > 0.9 * grove_model_daily_tokens
        labels: {severity: warning}
        annotations:
          summary: More than 90% of today's token budget is spent.
      - alert: GroveServerErrors
        expr: sum by (job, instance) (rate(grove_http_requests_total{status="500"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} answered 500, which is a fault in Grove."
