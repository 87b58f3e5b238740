{{- $worker := list . "worker" }}
{{- $scaling := .Values.worker.autoscaling }}
{{- $env := dict "ROLLWRIGHT_CONCURRENCY" .Values.worker.concurrency "ROLLWRIGHT_HEALTH_FILE" "/tmp/healthy" }}
{{- $check := list "sh" "-c" "find /tmp/healthy -newermt '5 seconds ago' | grep -q ." | toJson }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollwright.metadata" $worker | nindent 2 }}
spec:
  {{- if not (or $scaling.enabled (kindIs "invalid" .Values.worker.replicas)) }}
  replicas: {{ .Values.worker.replicas }}
  {{- end }}
  # An engine uses only workers of its own release. So the new ones all start at once, and the old
  # ones stay until the engines, which take up to four steps, have been replaced.
  {{- $overlap := min .Values.engine.replicas 4 | add1 | mul .Values.engine.minReadySeconds }}
  minReadySeconds: {{ $overlap }}
  progressDeadlineSeconds: {{ add $overlap 600 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 100%}
  selector:
    matchLabels:
      {{- include "rollwright.selector" $worker | nindent 6 }}
  template:
    {{- include "rollwright.pod" (list . dict "worker") | nindent 4 }}
      terminationGracePeriodSeconds: 15
      containers:
        - {{- include "rollwright.container" $worker | nindent 10 }}
          args: [worker]
          env:
            {{- include "rollwright.env" (list . $env "worker") | indent 12 }}
          readinessProbe:
            exec: {command: {{ $check }}}
            periodSeconds: 5
            timeoutSeconds: 3
          # Slow, as the file also goes stale while Redis is down, and restarts would then back off.
          livenessProbe:
            exec: {command: {{ $check }}}
            periodSeconds: 60
            timeoutSeconds: 10
            failureThreshold: 15
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: redis, mountPath: /secrets/redis, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: redis, secret: {secretName: {{ include "rollwright.redisSecret" . }}}}
{{- if $scaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "rollwright.metadata" $worker | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "rollwright.name" . }}-worker}
  minReplicas: {{ $scaling.minReplicas }}
  maxReplicas: {{ $scaling.maxReplicas }}
  metrics:
    - type: External
      external:
        metric:
          name: {{ $scaling.metric }}
          selector:
            matchLabels: {app_kubernetes_io_instance: {{ quote .Release.Name }}}
        # The demand is seconds of work a second, and a pod can do `concurrency` of them.
        target: {type: AverageValue, averageValue: {{ mul .Values.worker.concurrency $scaling.targetPercent 10 }}m}
{{- end }}
