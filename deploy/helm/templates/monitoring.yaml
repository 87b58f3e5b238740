{{- if .Values.metrics.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "rollwright.metadata" (list . "engine") | nindent 2 }}
    {{- with .Values.metrics.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # The alerts know the job as `rollwright`, and the autoscaler selects by instance.
  jobLabel: app.kubernetes.io/name
  podTargetLabels: [app.kubernetes.io/instance]
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
  selector:
    matchLabels:
      {{- include "rollwright.selector" (list . "engine") | nindent 6 }}
{{- end }}
{{- if .Values.metrics.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "rollwright.metadata" (list . "alerts") | nindent 2 }}
    {{- with .Values.metrics.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Values.metrics.rules | nindent 2 }}
{{- end }}
