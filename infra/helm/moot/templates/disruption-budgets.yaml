{{- range include "moot.workloads" . | fromJsonArray }}
{{- if ne .service "cli" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "moot.metadata" (list $ .) | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .maxUnavailable }}
  # Or an outage of NATS, which makes every pod unready, would also hold up the draining of nodes.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "moot.selector" (list $ .service .release) | nindent 6 }}
{{- end }}
{{- end }}
