# One gpukit on each node. Apply it in the namespace of your Prometheus; needs Kubernetes 1.30.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpukit
  labels:
    app.kubernetes.io/name: gpukit
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gpukit
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gpukit
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9835"
    spec:
      # On NVIDIA nodes whose default runtime is not NVIDIA's, add `runtimeClassName: nvidia`.
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64  # As the image of tools/release is.
      tolerations:
        - operator: Exists
          effect: NoSchedule
      automountServiceAccountToken: false
      # NVML names processes by the node's ids.
      hostPID: true
      containers:
        - name: gpukit
          # From tools/release, or from the Containerfile beside this file. Name your copy here.
          image: localhost/gpukit:0.1.0
          args: [serve, --root, /host, --processes, --listen, "0.0.0.0:9835"]
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            # Shows every GPU to NVML without claiming any from the scheduler.
            - name: NVIDIA_VISIBLE_DEVICES
              value: all
            - name: NVIDIA_DRIVER_CAPABILITIES
              value: utility
          ports:
            - name: metrics
              containerPort: 9835
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            # Added capabilities take effect only for root.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              # To read the fdinfo of other pods' processes. Without --processes, drop them.
              add: [SYS_PTRACE, DAC_READ_SEARCH]
            seccompProfile: {type: RuntimeDefault}
            # The default profile hides the descriptors of processes outside containers.
            appArmorProfile: {type: Unconfined}
          volumeMounts:
            - {name: sys, mountPath: /host/sys, readOnly: true}
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: passwd, mountPath: /host/etc/passwd, readOnly: true}
            - {name: names, mountPath: /host/var/log/containers, readOnly: true}
            - {name: pods, mountPath: /host/var/lib/kubelet/pod-resources, readOnly: true}
      volumes:
        - name: names
          hostPath: {path: /var/log/containers, type: Directory}
        - name: pods
          hostPath: {path: /var/lib/kubelet/pod-resources, type: DirectoryOrCreate}
        - name: passwd
          hostPath: {path: /etc/passwd, type: File}
        - name: sys
          hostPath: {path: /sys, type: Directory}
        - name: proc
          hostPath: {path: /proc, type: Directory}
---
# With --processes, the series name processes and users, so only this namespace may ask.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gpukit
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: gpukit
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {}
      ports:
        - port: metrics
