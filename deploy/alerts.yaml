# Prometheus rules for one installation. docs/observability.md describes the metrics.
groups:
  - name: sluice
    rules:
      - alert: SluiceAbsent
        expr: absent(sluice_database_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Sluice process is being scraped.

      - alert: SluiceDatabaseUnreachable
        expr: sluice_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from PostgreSQL, without which calls are refused.'

      - alert: SluiceAuditUnavailable
        expr: sum(rate(sluice_call_codes_total{code="audit.unavailable"}[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: Calls are refused because they cannot be recorded. Look at PostgreSQL's disk and connections.

      - alert: SluiceFailingRequests
        expr: sum(rate(sluice_http_responses_total{status=~"5.."}[5m])) / sum(rate(sluice_http_responses_total[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests fail in Sluice. Its log says why.'

      - alert: SluiceSealingBehind
        expr: max(sluice_sealing_lag_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Records have waited {{ $value | humanizeDuration }} to be sealed, and reach no sink. Is a worker running?

      - alert: SluiceSinkBehind
        expr: max(sluice_sink_lag_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A sink is {{ $value | humanizeDuration }} behind. `sluice doctor` names it.

      - alert: SluiceSinkFailing
        expr: max(sluice_sinks_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} sinks are retrying or have stopped. `sluice doctor` names them.'

      - alert: SluiceQueuesUnreachable
        expr: sluice_queues_up == 0 and sluice_database_up == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from the queues. Calls go on; indexing and delivery wait.'

      - alert: SluiceQueueStuck
        expr: max by (queue) (sluice_queue_depth) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.queue }} queue has not been empty for 30 minutes. Start a worker, or another.

      - alert: SluiceSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(sluice_added_latency_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Sluice adds {{ $value | humanizeDuration }} to one call in a hundred. Look at commit times and CPU.

      - alert: SluiceOutcomesUnknown
        expr: sum(rate(sluice_calls_total{verdict="unknown"}[5m])) / sum(rate(sluice_calls_total[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of calls were sent and got no answer. Filter the audit log by outcome=unknown.'
