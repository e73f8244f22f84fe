image:
  # From tools/release, or from packaging/kubernetes/Containerfile. Name your copy here.
  repository: localhost/gpukit
  tag: ""  # The chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

# The nodes that have GPUs. Add a label of yours, or the broker fails on those that have none.
nodeSelector:
  kubernetes.io/os: linux
  kubernetes.io/arch: amd64
tolerations:
  - operator: Exists
    effect: NoSchedule

# With NVIDIA's runtime, the monitor and the plugin's health check get NVML. Without, they read the
# driver itself, and less.
nvidiaRuntimeClass: ""

kubeletFolder: /var/lib/kubelet

sharing:
  enabled: true
  slice: 1GiB  # One gpukit.dev/gpu-memory. Drain a node before you change it.
  pinnedMemory: 4GiB  # For each pod.
  programsFolder: /opt/gpukit  # On the node, for gpukit-runc.
  runtimeClass: gpukit  # Also the name of containerd's handler.
  driverFlags: []  # [--sim] tries it all without a GPU.

monitor:
  enabled: true
  port: 9835
  hostNetwork: false
  flags: []  # Such as [--compat, dcgm].
  # For the ServiceMonitor and the alerts, which are installed if the cluster has their kinds.
  prometheusLabels: {}
