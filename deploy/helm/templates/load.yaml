apiVersion: batch/v1
kind: Job
metadata:
  {{- include "rollwright.metadata" (list . "load") | nindent 2 }}
  annotations:
    helm.sh/hook: test
spec:
  backoffLimit: 0
  # Helm leaves a hook behind when it uninstalls.
  ttlSecondsAfterFinished: 86400
  template:
    {{- include "rollwright.pod" (list . dict "load") | nindent 4 }}
      restartPolicy: Never
      containers:
        - {{- include "rollwright.container" (list . "load") | nindent 10 }}
          args: {{ prepend .Values.load.args "load" | toStrings | toJson }}
          env:
            - {name: ROLLWRIGHT_ADDRESS, value: "{{ include "rollwright.name" . }}:50051"}
            {{- if .Values.secrets.apiKeys }}
            - {name: ROLLWRIGHT_API_KEY_FILE, value: /secrets/api-keys/api-keys}
            {{- end }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.secrets.apiKeys }}
            - {name: api-keys, mountPath: /secrets/api-keys, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- with .Values.secrets.apiKeys }}
        - {name: api-keys, secret: {secretName: {{ quote . }}}}
        {{- end }}
