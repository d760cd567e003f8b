{{- define "moot.name" -}}
{{ ternary .Release.Name (printf "%s-moot" .Release.Name) (contains "moot" .Release.Name) }}
{{- end }}

{{- define "moot.labels" -}}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes (list $ SERVICE RELEASE). */}}
{{- define "moot.selector" -}}
app.kubernetes.io/name: moot
app.kubernetes.io/instance: {{ (index . 0).Release.Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
moot/release: {{ index . 2 | quote }}
{{- end }}

{{/* Takes (list $ WORKLOAD). */}}
{{- define "moot.metadata" -}}
{{- $root := first . }}{{ $workload := last . -}}
name: {{ $workload.name }}
labels:
  {{- include "moot.selector" (list $root $workload.service $workload.release) | nindent 2 }}
  {{- include "moot.labels" $root | nindent 2 }}
{{- end }}
