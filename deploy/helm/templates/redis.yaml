{{- if not .Values.secrets.redisUrl }}
{{- $redis := list . "redis" }}
{{- $name := print (include "rollwright.name" .) "-redis" }}
{{- $config := .Files.Get "files/redis.conf" }}
{{- if not .Values.secrets.redisPassword }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "rollwright.metadata" $redis | nindent 2 }}
data:
  password: {{ lookup "v1" "Secret" .Release.Namespace $name | dig "data" "password" (randAlphaNum 48 | b64enc) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollwright.metadata" $redis | nindent 2 }}
data:
  redis.conf: |
    {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollwright.metadata" $redis | nindent 2 }}
spec:
  replicas: 1
  # Two at once would be two queues.
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "rollwright.selector" $redis | nindent 6 }}
  template:
    {{- include "rollwright.pod" (list . (dict "checksum/config" (sha256sum $config)) "redis") | nindent 4 }}
      containers:
        - {{- include "rollwright.container" $redis | nindent 10 }}
          command:
            - sh
            - -ec
            - |
              password=$(cat /secrets/redis/password)
              exec redis-server /config/redis.conf - <<END
              requirepass '${password:?is empty}'
              END
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 1
          livenessProbe:
            exec:
              command: [sh, -c, "REDISCLI_AUTH=$(cat /secrets/redis/password) redis-cli ping | grep -q PONG"]
            timeoutSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
            - {name: redis, mountPath: /secrets/redis, readOnly: true}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        - {name: redis, secret: {secretName: {{ include "rollwright.redisSecret" . }}}}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rollwright.metadata" $redis | nindent 2 }}
spec:
  selector:
    {{- include "rollwright.selector" $redis | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rollwright.metadata" $redis | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rollwright.selector" $redis | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        {{- range list "engine" "worker" }}
        - podSelector:
            matchLabels:
              {{- include "rollwright.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
