{{- if .Values.sharing.enabled }}
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: {{ .Values.sharing.runtimeClass }}
handler: {{ .Values.sharing.runtimeClass }}
scheduling:
  nodeSelector: {{ toJson .Values.nodeSelector }}
---
{{ include "gpukit.daemonSet" (list . "broker") }}
      hostNetwork: true  # It uses none, and so need not wait for the pods' network.
      hostPID: true
      initContainers:
        - name: prepare
          {{- include "gpukit.container" . | nindent 10 }}
          args: [device-plugin, prepare]
          volumeMounts:
            - {name: sockets, mountPath: /run/gpukit}
            - {name: programs, mountPath: /opt/gpukit}
      containers:
        - name: broker
          {{- include "gpukit.container" . | nindent 10 }}
          args: {{ concat (list "broker" "--config" "/run/gpukit/broker.txtpb") .Values.sharing.driverFlags | toJson }}
          volumeMounts:
            - {name: sockets, mountPath: /run/gpukit}
      volumes:
        - name: sockets
          hostPath: {path: /run/gpukit, type: DirectoryOrCreate}
        - name: programs
          hostPath: {path: {{ quote .Values.sharing.programsFolder }}, type: DirectoryOrCreate}
---
{{ include "gpukit.daemonSet" (list . "device-plugin") }}
      hostNetwork: true
      containers:
        - name: device-plugin
          {{- include "gpukit.container" . | nindent 10 }}
          args: {{ concat (list "device-plugin" "--slice" (toString .Values.sharing.slice) "--pinned-memory" (toString .Values.sharing.pinnedMemory)) .Values.sharing.driverFlags | toJson }}
          volumeMounts:
            - {name: sockets, mountPath: /run/gpukit}
            - {name: plugins, mountPath: /var/lib/kubelet/device-plugins}
            - {name: pods, mountPath: /var/lib/kubelet/pod-resources}
      volumes:
        - name: sockets
          hostPath: {path: /run/gpukit, type: DirectoryOrCreate}
        - name: plugins
          hostPath: {path: "{{ .Values.kubeletFolder }}/device-plugins", type: Directory}
        - name: pods
          hostPath: {path: "{{ .Values.kubeletFolder }}/pod-resources", type: Directory}
{{- end }}
