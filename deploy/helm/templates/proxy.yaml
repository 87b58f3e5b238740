{{- $proxy := list . "proxy" }}
{{- $name := include "rollwright.name" . }}
{{- $config := .Files.Get "files/haproxy.cfg" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollwright.metadata" $proxy | nindent 2 }}
data:
  haproxy.cfg: |
    {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollwright.metadata" $proxy | nindent 2 }}
spec:
  replicas: {{ .Values.proxy.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "rollwright.selector" $proxy | nindent 6 }}
  template:
    {{- include "rollwright.pod" (list . (dict "checksum/config" (sha256sum $config)) "proxy") | nindent 4 }}
      terminationGracePeriodSeconds: 20
      containers:
        - {{- include "rollwright.container" $proxy | nindent 10 }}
          command: [haproxy, -W, -db, -f, /config/haproxy.cfg]
          env:
            # In full, as HAProxy's resolver uses no search domains.
            - {name: ENGINES, value: {{ $name }}-engine.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            tcpSocket: {port: http}
          lifecycle:
            # Nodes go on sending new connections for a moment after a pod is deleted.
            preStop: {exec: {command: [sleep, "5"]}}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - {name: config, configMap: {name: {{ $name }}-proxy}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "rollwright.selector" $proxy | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "rollwright.selector" $proxy | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 8080, appProtocol: http}
