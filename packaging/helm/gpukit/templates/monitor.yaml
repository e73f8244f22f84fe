{{- if .Values.monitor.enabled }}
{{- $monitor := list . "monitor" }}
{{- $args := list "serve" "--root" "/host" "--listen" (printf "0.0.0.0:%v" .Values.monitor.port) }}
{{- if .Values.sharing.enabled }}
{{- $args = concat $args (list "--tenants" "/run/gpukit/status.sock") }}
{{- end }}
{{ include "gpukit.daemonSet" $monitor }}
      hostNetwork: {{ .Values.monitor.hostNetwork }}
      hostPID: true  # The driver names processes by the node's ids.
      containers:
        - name: monitor
          {{- include "gpukit.container" . | nindent 10 }}
          args: {{ concat $args .Values.monitor.flags | toJson }}
          ports:
            - {name: metrics, containerPort: {{ .Values.monitor.port }}}
          livenessProbe:
            tcpSocket: {port: metrics}
            initialDelaySeconds: 60
          volumeMounts:
            - {name: sys, mountPath: /host/sys, readOnly: true}
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: passwd, mountPath: /host/etc/passwd, readOnly: true}
            - {name: pods, mountPath: /host/var/lib/kubelet/pod-resources, readOnly: true}
            - {name: names, mountPath: /host/var/log/containers, readOnly: true}
            - {name: sockets, mountPath: /run/gpukit, readOnly: true}
      volumes:
        - name: sys
          hostPath: {path: /sys, type: Directory}
        - name: proc
          hostPath: {path: /proc, type: Directory}
        - name: passwd
          hostPath: {path: /etc/passwd, type: File}
        - name: pods
          hostPath: {path: "{{ .Values.kubeletFolder }}/pod-resources", type: Directory}
        - name: names
          hostPath: {path: /var/log/containers, type: Directory}
        - name: sockets
          hostPath: {path: /run/gpukit, type: DirectoryOrCreate}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-monitor
  labels: {{- include "gpukit.labels" $monitor | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "gpukit.labels" $monitor | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.monitor.port }}, targetPort: metrics}
{{- if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
  labels: {{ toJson .Values.monitor.prometheusLabels }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "gpukit.labels" $monitor | nindent 6 }}
  endpoints:
    - port: metrics
      honorLabels: true  # A series' pod is the one that uses the GPU, not the monitor's.
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: instance}
        - {action: labeldrop, regex: namespace|pod|container}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}
  labels: {{ toJson .Values.monitor.prometheusLabels }}
spec: {{- .Files.Get "alerts.yml" | nindent 2 }}
{{- end }}
{{- end }}
