# For promtool test rules. Beside each series that fires stands one that must not.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - series: 'up{job="gpukit", instance="a"}'
        values: '0x10'
      - series: 'up{job="gpukit", instance="b"}'
        values: '1x10'
      - series: 'up{job="node", instance="c"}'
        values: '0x10'
    alert_rule_test:
      - {alertname: GpukitDown, eval_time: 4m}
      - alertname: GpukitDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: "gpukit", instance: "a", severity: "warning"}
            exp_annotations:
              summary: gpukit on a does not answer

  - interval: 1m
    input_series:
      - series: 'gpukit_backend_state{instance="a", backend="nvml", state="failed"}'
        values: '1x15'
      - series: 'gpukit_backend_state{instance="b", backend="nvml", state="failed"}'
        values: '0x15'
      - series: 'gpukit_backend_state{instance="b", backend="nvml", state="absent"}'
        values: '1x15'
    alert_rule_test:
      - {alertname: GpukitBackendFailed, eval_time: 9m}
      - alertname: GpukitBackendFailed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: "a", backend: "nvml", state: "failed", severity: "warning"}
            exp_annotations:
              summary: The nvml back end fails on a

  - interval: 1m
    input_series:
      - series: 'gpukit_gpu_health{gpu="0", instance="a", state="failed"}'
        values: '1x15'
      - series: 'gpukit_gpu_health{gpu="1", instance="a", state="failed"}'
        values: '0x15'
      - series: 'gpukit_gpu_health{gpu="0", instance="a", state="degraded"}'
        values: '1x15'
      - series: 'gpukit_gpu_health{gpu="1", instance="a", state="degraded"}'
        values: '0x15'
      - series: 'gpukit_gpu_health{gpu="0", instance="a", state="unknown"}'
        values: '1x15'
      - series: 'gpukit_gpu_health{gpu="1", instance="a", state="unknown"}'
        values: '0x15'
    alert_rule_test:
      - {alertname: GpuFailed, eval_time: 0m}
      - alertname: GpuFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", state: "failed", severity: "critical"}
            exp_annotations:
              summary: GPU 0 of a has failed
      - {alertname: GpuDegraded, eval_time: 9m}
      - alertname: GpuDegraded
        eval_time: 11m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", state: "degraded", severity: "warning"}
            exp_annotations:
              summary: GPU 0 of a is degraded
      - {alertname: GpuUnknown, eval_time: 9m}
      - alertname: GpuUnknown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", state: "unknown", severity: "warning"}
            exp_annotations:
              summary: GPU 0 of a cannot be read

  - interval: 1m
    input_series:
      - series: 'gpukit_gpu_state{gpu="0", instance="a", state="lost"}'
        values: '0 0 1x5'
      - series: 'gpukit_gpu_state{gpu="1", instance="a", state="suspended"}'
        values: '1x7'
    alert_rule_test:
      - {alertname: GpuLost, eval_time: 2m}
      - alertname: GpuLost
        eval_time: 4m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", state: "lost", severity: "critical"}
            exp_annotations:
              summary: GPU 0 of a no longer answers its driver

  - interval: 1m
    input_series:
      - series: 'gpukit_gpus{instance="a"}'
        values: '8 8 7x10'
      - series: 'gpukit_gpus{instance="b"}'
        values: '1 1 2x10'
    alert_rule_test:
      - {alertname: GpuMissing, eval_time: 6m}
      - alertname: GpuMissing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: "a", severity: "critical"}
            exp_annotations:
              summary: a has fewer GPUs than it had in the last day

  - interval: 1m
    input_series:
      - series: 'gpukit_temperature_celsius{gpu="0", instance="a"}'
        values: '95 95 70 91x10'
      - series: 'gpukit_temperature_celsius{gpu="1", instance="a"}'
        values: '90x13'
    alert_rule_test:
      - {alertname: GpuHot, eval_time: 7m}
      - alertname: GpuHot
        eval_time: 9m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", severity: "warning"}
            exp_annotations:
              summary: GPU 0 of a is over 90 C

  - interval: 1m
    input_series:
      - series: 'gpukit_throttle_info{gpu="0", instance="a", reason="thermal"}'
        values: '1x15'
      - series: 'gpukit_throttle_info{gpu="1", instance="a", reason="power"}'
        values: '1x15'
    alert_rule_test:
      - {alertname: GpuThermalThrottling, eval_time: 9m}
      - alertname: GpuThermalThrottling
        eval_time: 11m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", severity: "warning"}
            exp_annotations:
              summary: GPU 0 of a is slowed down by heat

  - interval: 1m
    input_series:
      - series: 'gpukit_memory_free_bytes{gpu="0", instance="a"}'
        values: '1x20'
      - series: 'gpukit_memory_total_bytes{gpu="0", instance="a"}'
        values: '100x20'
      - series: 'gpukit_memory_free_bytes{gpu="1", instance="a"}'
        values: '3x20'
      - series: 'gpukit_memory_total_bytes{gpu="1", instance="a"}'
        values: '100x20'
    alert_rule_test:
      - {alertname: GpuMemoryFull, eval_time: 14m}
      - alertname: GpuMemoryFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", severity: "info"}
            exp_annotations:
              summary: GPU 0 of a has under 2% of its memory free

  - interval: 1m
    input_series:
      - series: 'gpukit_ecc_uncorrected_errors_total{gpu="0", instance="a"}'
        values: '0x4 1x5'
      - series: 'gpukit_ecc_uncorrected_errors_total{gpu="1", instance="a"}'
        values: '7x4 0x5'
    alert_rule_test:
      - {alertname: GpuUncorrectedErrors, eval_time: 4m}
      - alertname: GpuUncorrectedErrors
        eval_time: 6m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", severity: "critical"}
            exp_annotations:
              summary: GPU 0 of a had an uncorrected memory error

  - interval: 1m
    input_series:
      - series: 'gpukit_xid_errors_total{gpu="0", instance="a"}'
        values: '0x4 2x5'
      - series: 'gpukit_xid_errors_total{gpu="1", instance="a"}'
        values: '3x10'
    alert_rule_test:
      - {alertname: GpuXidError, eval_time: 4m}
      - alertname: GpuXidError
        eval_time: 6m
        exp_alerts:
          - exp_labels: {gpu: "0", instance: "a", severity: "info"}
            exp_annotations:
              summary: GPU 0 of a reported an Xid error

  - interval: 1m
    input_series:
      - series: 'gpukit_allocation_idle{instance="a", gpu="0", namespace="ml", pod="p"}'
        values: '1x40'
      - series: 'gpukit_allocation_idle{instance="a", gpu="1", job_id="7"}'
        values: '1x40'
      - series: 'gpukit_allocation_idle{instance="a", gpu="2", job_id="8"}'
        values: '1x20 0 1x20'
    alert_rule_test:
      - {alertname: GpuAllocatedButIdle, eval_time: 25m}
      - alertname: GpuAllocatedButIdle
        eval_time: 35m
        exp_alerts:
          - exp_labels: {instance: "a", gpu: "0", namespace: "ml", pod: "p", severity: "info"}
            exp_annotations:
              summary: Pod ml/p holds GPU 0 of a and does not use it
          - exp_labels: {instance: "a", gpu: "1", job_id: "7", severity: "info"}
            exp_annotations:
              summary: Job 7 holds GPU 1 of a and does not use it

  - interval: 1m
    input_series:
      - series: 'gpukit_tenant_gpu_memory_used_bytes{instance="a", tenant="x"}'
        values: '96x30'
      - series: 'gpukit_tenant_gpu_memory_used_bytes{instance="a", tenant="y"}'
        values: '90x30'
      - series: 'gpukit_tenant_gpu_memory_limit_bytes{instance="a", tenant="x"}'
        values: '100x30'
      - series: 'gpukit_tenant_gpu_memory_limit_bytes{instance="a", tenant="y"}'
        values: '100x30'
    alert_rule_test:
      - {alertname: TenantNearQuota, eval_time: 4m}
      - alertname: TenantNearQuota
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", tenant: "x", severity: "info"}
            exp_annotations:
              summary: Tenant x of a has nearly all of its quota

  - interval: 1m
    input_series:
      - series: 'gpukit_tenant_quota_refusals_total{instance="a", tenant="x"}'
        values: '0x10 2x20'
      - series: 'gpukit_tenant_quota_refusals_total{instance="a", tenant="y"}'
        values: '3x30'
    alert_rule_test:
      - {alertname: TenantRefusedByQuota, eval_time: 4m}
      - alertname: TenantRefusedByQuota
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", tenant: "x", severity: "info"}
            exp_annotations:
              summary: Tenant x of a ran into a limit

  - interval: 1m
    input_series:
      - series: 'gpukit_tenant_degraded{instance="a", tenant="x"}'
        values: '1x30'
      - series: 'gpukit_tenant_degraded{instance="a", tenant="y"}'
        values: '0x30'
    alert_rule_test:
      - {alertname: TenantDegraded, eval_time: 4m}
      - alertname: TenantDegraded
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", tenant: "x", severity: "warning"}
            exp_annotations:
              summary: Tenant x of a lacks a GPU or a user

  - interval: 1m
    input_series:
      - series: 'gpukit_tenant_worker_restarts_total{instance="a", tenant="x"}'
        values: '0x10 1x20'
      - series: 'gpukit_tenant_worker_restarts_total{instance="a", tenant="y"}'
        values: '3x30'
    alert_rule_test:
      - {alertname: TenantWorkerCrashed, eval_time: 4m}
      - alertname: TenantWorkerCrashed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", tenant: "x", severity: "warning"}
            exp_annotations:
              summary: Tenant x of a lost its jobs to a crash

  - interval: 1m
    input_series:
      - series: 'gpukit_tenant_job_connected{instance="a", tenant="x"}'
        values: '0x30'
      - series: 'gpukit_tenant_job_connected{instance="a", tenant="y"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: TenantMemoryNotFreed, eval_time: 4m}
      - alertname: TenantMemoryNotFreed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", tenant: "x", severity: "warning"}
            exp_annotations:
              summary: An ended job of x on a holds memory

  - interval: 1m
    input_series:
      - series: 'gpukit_broker_last_reload_successful{instance="a"}'
        values: '0x30'
      - series: 'gpukit_broker_last_reload_successful{instance="b"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: BrokerReloadFailed, eval_time: 4m}
      - alertname: BrokerReloadFailed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: "a", severity: "warning"}
            exp_annotations:
              summary: The broker of a has refused its configuration
