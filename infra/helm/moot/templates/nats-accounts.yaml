{{- if .Values.nats.enabled }}
# Each service's NATS user and its permissions. The passwords are variables, which a server reads from the Secret.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-nats-accounts
  labels:
    {{- include "moot.labels" . | nindent 4 }}
data:
  nats-accounts.conf: |
    {{- .Files.Get "files/nats-accounts.conf" | nindent 4 }}
{{- end }}
