groups:
  - name: gpukit
    rules:
      # Expects the scrape job to be called gpukit.
      - alert: GpukitDown
        expr: up{job="gpukit"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "gpukit on {{ $labels.instance }} does not answer"

      - alert: GpukitBackendFailed
        expr: gpukit_backend_state{state="failed"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.backend }} back end fails on {{ $labels.instance }}"

      # `gpukit check` on the machine says why, and what to do.
      - alert: GpuFailed
        expr: gpukit_gpu_health{state="failed"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} has failed"

      - alert: GpuDegraded
        expr: gpukit_gpu_health{state="degraded"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} is degraded"

      # The host cannot read a card that it has given to a VM.
      - alert: GpuUnknown
        expr: >
          gpukit_gpu_health{state="unknown"} == 1
          unless on (instance, gpu) gpukit_gpu_info{driver=~".*vfio.*|pci-stub"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} cannot be read"

      - alert: GpuLost
        expr: gpukit_gpu_state{state="lost"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} no longer answers its driver"

      - alert: GpuMissing
        expr: gpukit_gpus < max_over_time(gpukit_gpus[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has fewer GPUs than it had in the last day"

      - alert: GpuHot
        expr: gpukit_temperature_celsius > 90
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} is over 90 C"

      # A GPU at its power limit is working as it should, so only heat counts.
      - alert: GpuThermalThrottling
        expr: max without (reason) (gpukit_throttle_info{reason=~".*thermal.*"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} is slowed down by heat"

      # Some programs take all memory on purpose, hence the low severity.
      - alert: GpuMemoryFull
        expr: gpukit_memory_free_bytes / gpukit_memory_total_bytes < 0.02
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} has under 2% of its memory free"

      - alert: GpuUncorrectedErrors
        expr: increase(gpukit_ecc_uncorrected_errors_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} had an uncorrected memory error"

      # Most come of a program's own fault. Those of a sick GPU fire the alerts above.
      - alert: GpuXidError
        expr: increase(gpukit_xid_errors_total[15m]) > 0
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} reported an Xid error"

      # On a node of Kubernetes or Slurm.
      - alert: GpuAllocatedButIdle
        expr: gpukit_allocation_idle == 1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: >-
            {{ if $labels.job_id }}Job {{ $labels.job_id }}{{ else }}Pod {{ $labels.namespace }}/{{ $labels.pod }}{{ end }}
            holds GPU {{ $labels.gpu }} of {{ $labels.instance }} and does not use it

  # With `serve --tenants`.
  - name: gpukit-broker
    rules:
      - alert: TenantNearQuota
        expr: gpukit_tenant_gpu_memory_used_bytes / gpukit_tenant_gpu_memory_limit_bytes > 0.95
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Tenant {{ $labels.tenant }} of {{ $labels.instance }} has nearly all of its quota"

      - alert: TenantRefusedByQuota
        expr: increase(gpukit_tenant_quota_refusals_total[15m]) > 0
        labels: {severity: info}
        annotations:
          summary: "Tenant {{ $labels.tenant }} of {{ $labels.instance }} ran into a limit"

      - alert: TenantDegraded
        expr: gpukit_tenant_degraded == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tenant }} of {{ $labels.instance }} lacks a GPU or a user"

      - alert: TenantWorkerCrashed
        expr: increase(gpukit_tenant_worker_restarts_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tenant }} of {{ $labels.instance }} lost its jobs to a crash"

      - alert: TenantMemoryNotFreed
        expr: gpukit_tenant_job_connected == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "An ended job of {{ $labels.tenant }} on {{ $labels.instance }} holds memory"

      - alert: BrokerReloadFailed
        expr: gpukit_broker_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The broker of {{ $labels.instance }} has refused its configuration"
