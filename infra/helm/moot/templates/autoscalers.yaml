{{- range include "moot.workloads" . | fromJsonArray }}
{{- if .scales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "moot.metadata" (list $ .) | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ .name }} }
  minReplicas: {{ .autoscaling.minReplicas }}
  maxReplicas: {{ .autoscaling.maxReplicas }}
  # The larger wins. Orders that wait add pods; all orders keep a pod from being removed while its slots are needed.
  metrics:
    {{- $selector := dict "matchLabels" (dict "service" .service "release" .release) }}
    {{- if eq .release "stable" }}
      {{- /* Its workers also serve the releases that a team declares, such as `solo`. */}}
      {{- $selector = dict "matchLabels" (dict "service" .service) }}
      {{- with keys $.Values.releases | sortAlpha }}
        {{- $_ := set $selector "matchExpressions" (list (dict "key" "release" "operator" "NotIn" "values" .)) }}
      {{- end }}
    {{- end }}
    {{- range $metric, $target := dict "moot_orders_waiting" .autoscaling.waitingPerPod "moot_orders" .slots }}
    - type: External
      external:
        metric:
          name: {{ $metric }}
          selector: {{ toJson $selector }}
        target: { type: AverageValue, averageValue: {{ toJson $target | quote }} }
    {{- end }}
{{- end }}
{{- end }}
