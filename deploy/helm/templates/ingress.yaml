{{- range $port, $ingress := pick .Values.ingress "http" "grpc" }}
{{- if $ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "rollwright.metadata" (list $ $port) | nindent 2 }}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "rollwright.name" $ }}, port: {name: {{ $port }}}}
{{- end }}
{{- end }}
