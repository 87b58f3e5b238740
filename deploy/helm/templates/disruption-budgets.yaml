{{- /* Redis has none: with one pod, a budget would either do nothing or block every drain. */}}
{{- range list "engine" "worker" "proxy" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rollwright.metadata" (list $ .) | nindent 2 }}
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "rollwright.selector" (list $ .) | nindent 6 }}
{{- end }}
