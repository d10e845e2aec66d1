# Prometheus alert rules for Gatehouse. They expect the scrape job to be named "gatehouse".
groups:
  - name: gatehouse-record
    rules:
      - alert: GatehouseDown
        expr: up{job="gatehouse"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, or refuses the metrics token.'
      - alert: GatehouseDatabaseDown
        expr: gatehouse_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach PostgreSQL, so it refuses every call.'
      - alert: GatehouseCannotRecord
        expr: increase(gatehouse_audit_commit_failures_total[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} failed to write audit events. Check the database and its disk.'
      - alert: GatehouseCommitsSlow
        expr: histogram_quantile(0.99, rate(gatehouse_audit_commit_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Audit commits on {{ $labels.instance }} take over 250 ms, and each call waits for two.'
      - alert: GatehouseSealingLags
        expr: max by (job) (gatehouse_audit_sealing_lag_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'Audit events have been unsealed for {{ $value | humanizeDuration }}. Until sealed, a change to them would not show.'
      - alert: GatehouseLogUnsigned
        expr: max by (job) (gatehouse_audit_unsigned) != 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'The audit log does not match its latest checkpoint. Run "gatehouse audit verify".'
      - alert: GatehouseSinkBehind
        expr: max by (job, sink) (min_over_time(gatehouse_audit_sink_backlog[10m])) > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The audit sink {{ $labels.sink }} is at least {{ $value }} events behind.'

  - name: gatehouse-servers
    rules:
      - alert: GatehouseServerFailed
        expr: max by (job, gatehouse_server) (gatehouse_server_failed) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The server {{ $labels.gatehouse_server }} could not be set up. "gatehouse server list" says why.'
      - alert: GatehouseServerErrors
        # A tool that reports an error is working, and a cancellation is the client's doing.
        expr: |
          sum by (job, gatehouse_server) (rate(mcp_client_operation_duration_seconds_count{error_type!~"|tool_error|cancelled"}[5m]))
            / sum by (job, gatehouse_server) (rate(mcp_client_operation_duration_seconds_count[5m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of the requests to {{ $labels.gatehouse_server }} fail.'
      - alert: GatehouseToolsHeld
        expr: max by (job, gatehouse_server) (gatehouse_server_held_tools) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Tools of {{ $labels.gatehouse_server }} are held. Review them with "gatehouse alert list".'

  - name: gatehouse-load
    rules:
      - alert: GatehouseNearLimit
        expr: gatehouse_capacity_used / gatehouse_capacity_limit > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} uses {{ $value | humanizePercentage }} of limits.{{ $labels.limit }}.'
      - alert: GatehouseOverloaded
        expr: sum by (job, instance) (rate(gatehouse_decisions_total{reason="overloaded"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} keeps refusing a user who has too many calls under way.'
      - alert: GatehouseJobsStuck
        expr: max by (job, queue) (min_over_time(gatehouse_jobs_waiting[30m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.queue }} queue has not been empty for half an hour.'
