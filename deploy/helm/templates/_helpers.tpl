{{/* Starts every object's name, with room left for the longest ending. */}}
{{- define "rollwright.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-rollwright") (contains "rollwright" .Release.Name) -}}
{{- $name | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{/* Those that take a list take the root context, and a component such as "engine". */}}
{{- define "rollwright.selector" -}}
app.kubernetes.io/name: rollwright
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "rollwright.metadata" -}}
name: {{ include "rollwright.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "rollwright.selector" . | nindent 2 }}
{{- end }}

{{/* A pod template, up to its containers. The middle of the list is the chart's own annotations. */}}
{{- define "rollwright.pod" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
metadata:
  labels:
    {{- include "rollwright.selector" . | nindent 4 }}
  annotations:
    {{- merge (index . 1) (default dict $values.podAnnotations) | toYaml | nindent 4 }}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  imagePullSecrets: {{ toJson $root.Values.imagePullSecrets }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "rollwright.selector" . | nindent 10 }}
  {{- with pick $values "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "rollwright.container" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
name: {{ last . }}
image: {{ $values.image | default $root.Values.image | quote }}
imagePullPolicy: {{ $root.Values.imagePullPolicy }}
resources: {{ toJson $values.resources }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "rollwright.redisSecret" -}}
{{- .Values.secrets.redisUrl | default .Values.secrets.redisPassword | default (print (include "rollwright.name" .) "-redis") | quote -}}
{{- end }}

{{/* The variables of an engine or a worker. The middle of the list is the chart's own. */}}
{{- define "rollwright.env" -}}
{{- $root := first . -}}
{{- $env := merge (index . 1) (dict "ROLLWRIGHT_START_WITHOUT_REDIS" "true") -}}
{{- if $root.Values.secrets.redisUrl -}}
{{- $_ := set $env "ROLLWRIGHT_REDIS_URL_FILE" "/secrets/redis/url" -}}
{{- else -}}
{{- $_ := set $env "ROLLWRIGHT_REDIS_URL" (printf "redis://%s-redis:6379" (include "rollwright.name" $root)) -}}
{{- $_ := set $env "ROLLWRIGHT_REDIS_PASSWORD_FILE" "/secrets/redis/password" -}}
{{- end -}}
{{- range $name, $value := mergeOverwrite $env (deepCopy $root.Values.env) (get $root.Values (last .)).env }}
- name: {{ $name }}
  {{- if kindIs "map" $value }}
  valueFrom: {{ toJson $value }}
  {{- else }}
  {{- /* A number is read as a float, and only JSON writes a large one without an exponent. */}}
  value: {{ ternary (toJson $value) $value (kindIs "float64" $value) | quote }}
  {{- end }}
{{- end }}
{{- end }}
