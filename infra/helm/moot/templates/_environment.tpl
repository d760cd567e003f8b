{{/* Which lists of settings each service gets, besides `shared`. They are those of infra/deploy/compose.yaml. */}}
{{- define "moot.lists" -}}
gateway: [gateway, payments, notifications, channels]
coordinator: [agents, payments]
specialists: [agents, payments]
followup: [notifications, channels]
memory: [database]
audit: [database]
cli: [agents, database, notifications, channels, payments]
{{- end }}

{{/* Takes (list $ GLOB), and gives the names in those files, with spaces between. */}}
{{- define "moot.listed" }}
{{- range $file, $_ := (first .).Files.Glob (printf "files/settings/%s.txt" (last .)) }}
{{- regexFindAll "(?m)^[A-Z][A-Z0-9_]*" ((first $).Files.Get $file) -1 | join " " }} {{ end }}
{{- end }}

{{- define "moot.natsUrl" }}
{{- if .Values.nats.enabled }}
  {{- $name := printf "%s-%s" .Release.Name (.Values.nats.nameOverride | default "nats") }}
  {{- if contains (.Values.nats.nameOverride | default "nats") .Release.Name }}{{ $name = .Release.Name }}{{ end }}
  {{- $name = dig "service" "name" "" .Values.nats | default .Values.nats.fullnameOverride | default $name }}
  {{- printf "nats://%s:%d" $name (dig "nats" "port" 4222 .Values.nats.config | int) }}
{{- else }}
  {{- .Values.externalNats.url }}
{{- end }}
{{- end }}

{{/* Takes (list $ WORKLOAD), and gives its container's `env`. */}}
{{- define "moot.environment" }}
{{- $root := first . }}{{ $workload := last . }}{{ $values := $root.Values }}{{ $service := $workload.service }}
{{- $lists := get (include "moot.lists" . | fromYaml) $service | default list }}
{{- $user := ternary "operator" $service (eq $service "cli") }}

{{- $replicas := $values.externalNats.replicas }}
{{- if $values.nats.enabled }}{{ $replicas = ternary 3 1 $values.nats.config.cluster.enabled }}{{ end }}
{{- $set := dict "HOME" "/tmp" "MOOT_RELEASE" $workload.release "MOOT_LOG_PARTITIONS" $values.partitions }}
{{- $set = merge $set (dict "MOOT_NATS_URL" (include "moot.natsUrl" $root) "MOOT_NATS_REPLICAS" $replicas "MOOT_NATS_USER" $user) }}
{{- $secrets := dict "MOOT_NATS_PASSWORD" (print "NATS_PASSWORD_" (upper $user)) }}
{{- with $workload.teams }}{{ $_ := set $set "MOOT_TEAMS" "/teams" }}{{ end }}
{{- with $workload.slots }}{{ $_ := set $set "MOOT_WORKER_SLOTS" . }}{{ end }}
{{- if $values.ingress.enabled }}{{ $_ := set $set "MOOT_PUBLIC_URL" (print "https://" $values.ingress.host) }}{{ end }}
{{- with $workload.settings.MOOT_PUBLIC_URL }}{{ $_ := set $set "MOOT_PUBLIC_URL" . }}{{ end }}
{{- if has "database" $lists }}{{ $_ := set $secrets "MOOT_DATABASE_URL" "MOOT_DATABASE_URL" }}{{ end }}
{{- if has $service (list "gateway" "cli") }}{{ $_ := set $secrets "MOOT_OPERATOR_TOKEN" "MOOT_OPERATOR_TOKEN" }}{{ end }}
{{- if eq $service "gateway" }}
  {{- /* With malloc, the memory of streams that have closed is given back. */}}
  {{- $set = merge $set (dict "PYTHONMALLOC" "malloc" "MOOT_HOST_FOLLOWUP" "off") }}
  {{- with $workload.settings.MOOT_TRUSTED_PROXIES }}{{ $_ := set $set "MOOT_TRUSTED_PROXIES" . }}{{ end }}
{{- else if eq $service "cli" }}
  {{- $url := printf "http://%s-gateway:%d" (include "moot.name" $root) (int $values.service.port) }}
  {{- $set = merge $set (dict "MOOT_URL" $url "LOGNAME" "operator") }}
{{- end }}

{{- $found := dict }}
{{- range $list := append $lists "shared" }}
{{- range $name := include "moot.listed" (list $root $list) | splitList " " | compact }}
  {{- if hasKey $workload.settings $name }}
    {{- $_ := set $set $name (get $workload.settings $name) }}
  {{- else }}
    {{- $_ := set $found $name (dict "name" $name "valueFrom" (dict "secretKeyRef" (dict "name" $values.global.secretName "key" $name "optional" true))) }}
  {{- end }}
{{- end }}
{{- end }}
{{- range $name, $key := $secrets }}
  {{- $_ := set $found $name (dict "name" $name "valueFrom" (dict "secretKeyRef" (dict "name" $values.global.secretName "key" $key))) }}
{{- end }}
{{- range $name, $value := $set }}
  {{- /* toJson keeps a large number from becoming 1e+06. Kubernetes reads $(NAME) as a variable, and $$ as $. */}}
  {{- $text := ternary (toString $value) (toJson $value) (kindIs "string" $value) | replace "$" "$$" }}
  {{- $_ := set $found $name (dict "name" $name "value" $text) }}
{{- end }}
{{- range $workload.env }}{{ $_ := unset $found .name }}{{ end }}
{{- range $found }}
- {{ toJson . }}
{{- end }}
{{- range $workload.env }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{/* Patches that give a NATS server its passwords and its routes. It runs within NATS's chart, with that chart's values. */}}
{{- define "moot.natsEnvironment" }}
{{- range splitList " " "OPERATOR GATEWAY COORDINATOR SPECIALISTS FOLLOWUP CONTEXT MEMORY AUDIT WORKSPACE READER CLUSTER" }}
- op: add
  path: /env/-
  value:
    name: NATS_PASSWORD_{{ . }}
    valueFrom: { secretKeyRef: { name: {{ $.Values.global.secretName | quote }}, key: NATS_PASSWORD_{{ . }} } }
{{- end }}
{{- $cluster := .Values.config.cluster }}
{{- range until (int $cluster.replicas) }}
- op: add
  path: /env/-
  value:
    name: NATS_ROUTE_{{ . }}
    value: nats://cluster:$(NATS_PASSWORD_CLUSTER)@{{ $.Values.statefulSet.name }}-{{ . }}.{{ $.Values.headlessService.name }}:{{ $cluster.port }}
{{- end }}
{{- end }}
