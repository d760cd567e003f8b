{{/* A JSON list with each service of each release: its `name`, `service` and `release`, and all its values. */}}
{{- define "moot.workloads" }}
{{- $stable := dict "services" .Values.services }}
{{- $found := list }}
{{- range $release, $given := merge (dict "stable" $stable) .Values.releases }}
{{- range $service, $own := $given.services }}
  {{- $each := mergeOverwrite (deepCopy $.Values.defaults) (deepCopy (get $.Values.services $service | default dict)) }}
  {{- if ne $release "stable" }}
    {{- $each = mergeOverwrite $each (dict "enabled" true "tag" ($given.tag | default $each.tag)) (deepCopy $own) }}
  {{- end }}
  {{- $name := printf "%s-%s%s" (include "moot.name" $) $service (ternary "" (print "-" $release) (eq $release "stable")) }}
  {{- if gt (len $name) 63 }}
    {{- fail (printf "the name %s has more than 63 characters: shorten the Helm release's name, or the one in `releases`" $name) }}
  {{- end }}
  {{- $each = merge (dict "name" $name "service" $service "release" $release) $each }}
  {{- $_ := set $each "teams" ($given.teams | default $.Values.teams) }}
  {{- $_ := set $each "settings" (mergeOverwrite (deepCopy $.Values.settings) ($given.settings | default dict)) }}
  {{- $_ := set $each "scales" (dig "autoscaling" "enabled" false $each) }}
  {{- if $each.enabled }}{{ $found = append $found $each }}{{ end }}
{{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}
