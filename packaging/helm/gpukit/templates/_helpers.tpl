{{/* Takes the chart's context and a component's name. */}}
{{- define "gpukit.labels" -}}
app.kubernetes.io/name: gpukit
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A DaemonSet up to its pods' own settings. Takes the same. */}}
{{- define "gpukit.daemonSet" -}}
{{- $ := first . -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $.Release.Name }}-{{ last . }}
  labels: {{- include "gpukit.labels" . | nindent 4 }}
spec:
  {{- if eq (last .) "broker" }}
  # A new broker ends every CUDA context of its node, so you choose when.
  updateStrategy: {type: OnDelete}
  {{- end }}
  selector:
    matchLabels: {{- include "gpukit.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gpukit.labels" . | nindent 8 }}
    spec:
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      priorityClassName: system-node-critical
      automountServiceAccountToken: false
      {{- if and $.Values.nvidiaRuntimeClass (ne (last .) "broker") }}
      runtimeClassName: {{ $.Values.nvidiaRuntimeClass }}
      {{- end }}
{{- end }}

{{/* Each container opens the node's GPUs or writes to the node. */}}
{{- define "gpukit.container" -}}
image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {privileged: true, readOnlyRootFilesystem: true}
env:
  - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
  # Shows every GPU to NVML without claiming any from the scheduler.
  - {name: NVIDIA_VISIBLE_DEVICES, value: all}
  - {name: NVIDIA_DRIVER_CAPABILITIES, value: utility}
resources:
  requests: {cpu: 10m, memory: 64Mi}
{{- end }}
