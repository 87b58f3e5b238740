{{- $engine := list . "engine" }}
{{- $annotations := dict }}
{{- if .Values.metrics.annotations }}
{{- $annotations = dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090" }}
{{- end }}
{{- $env := dict "ROLLWRIGHT_METRICS_PORT" 9090 "ROLLWRIGHT_DRAIN_SECONDS" .Values.engine.drainSeconds }}
{{- $secrets := dict }}
{{- with .Values.secrets.apiKeys }}
{{- $_ := set $secrets "api-keys" . }}
{{- $_ := set $env "ROLLWRIGHT_API_KEYS_FILE" "/secrets/api-keys/api-keys" }}
{{- end }}
{{- $ownKey := print (include "rollwright.name" .) "-token-key" }}
{{- $_ := set $secrets "token-keys" (.Values.secrets.tokenKeys | default $ownKey) }}
{{- $_ := set $env "ROLLWRIGHT_TOKEN_KEY_FILE" "/secrets/token-keys/token-keys" }}
{{- if not .Values.secrets.tokenKeys }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "rollwright.metadata" (list . "token-key") | nindent 2 }}
  annotations:
    # Stored tokens outlive the release, and open only with this.
    helm.sh/resource-policy: keep
# Where the chart cannot look it up, as under `helm template`, a second apply fails and loses no game.
immutable: true
data:
  token-keys: {{ lookup "v1" "Secret" .Release.Namespace $ownKey | dig "data" "token-keys" (randBytes 32 | sha256sum | b64enc) }}
---
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollwright.metadata" $engine | nindent 2 }}
spec:
  replicas: {{ .Values.engine.replicas }}
  minReadySeconds: {{ .Values.engine.minReadySeconds }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "rollwright.selector" $engine | nindent 6 }}
  template:
    {{- include "rollwright.pod" (list . $annotations "engine") | nindent 4 }}
      terminationGracePeriodSeconds: {{ add .Values.engine.drainSeconds 7 }}
      containers:
        - {{- include "rollwright.container" $engine | nindent 10 }}
          args: [serve]
          env:
            {{- include "rollwright.env" (list . $env "engine") | indent 12 }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          # /healthz is the health of the rules, which need neither Redis nor a worker.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # As whole folders: a file that is mounted alone never follows its Secret.
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: redis, mountPath: /secrets/redis, readOnly: true}
            {{- range $name, $_ := $secrets }}
            - {name: {{ $name }}, mountPath: /secrets/{{ $name }}, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: redis, secret: {secretName: {{ include "rollwright.redisSecret" . }}}}
        {{- range $name, $secret := $secrets }}
        - {name: {{ $name }}, secret: {secretName: {{ quote $secret }}}}
        {{- end }}
---
# Lists the engines for the proxy, which checks their health sooner than DNS could say.
apiVersion: v1
kind: Service
metadata:
  {{- include "rollwright.metadata" $engine | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "rollwright.selector" $engine | nindent 4 }}
  ports:
    - {name: grpc, port: 50051}
    - {name: http, port: 8080}
