{{- /* The mistakes that values.schema.json cannot put into plain words. This file makes no resource. */}}
{{- $_ := required "set image.prefix to where you pushed the images, such as registry.example.com/moot" .Values.image.prefix }}
{{- if not (include "moot.listed" (list . "shared")) }}
  {{- fail "files/settings is empty: it is a link to infra/deploy/settings, so use the chart within a checkout, or `helm package` it" }}
{{- end }}
{{- if hasKey .Values.releases "stable" }}
  {{- fail "releases.stable is what `services` describes: give this release another name" }}
{{- end }}
{{- if not .Values.nats.enabled }}
  {{- $_ := required "with nats.enabled false, set externalNats.url" .Values.externalNats.url }}
{{- end }}
{{- if .Values.ingress.enabled }}
  {{- $_ := required "set ingress.host to the name that users open" .Values.ingress.host }}
  {{- $_ := required "set settings.MOOT_TRUSTED_PROXIES to the ingress controller's network, or all visitors share one rate limit" .Values.settings.MOOT_TRUSTED_PROXIES }}
{{- end }}

{{- $known := concat (include "moot.listed" (list . "*") | splitList " ") (list "MOOT_PUBLIC_URL" "MOOT_TRUSTED_PROXIES") }}
{{- $elsewhere := dict "MOOT_RELEASE" "releases" "MOOT_LOG_PARTITIONS" "partitions" "MOOT_WORKER_SLOTS" "services.coordinator.slots` and `services.specialists.slots" }}
{{- range include "moot.workloads" . | fromJsonArray }}
  {{- range $name, $_ := .settings }}
    {{- if regexMatch "_(KEY|SECRET|PASSWORD|TOKEN|TOKEN_BEDROCK|DATABASE_URL|SMTP_URL)$" $name }}
      {{- fail (printf "%s is a secret: take it out of `settings`, and put it in the Secret %q" $name $.Values.global.secretName) }}
    {{- else if hasKey $elsewhere $name }}
      {{- fail (printf "%s does not go in `settings`: use `%s`" $name (get $elsewhere $name)) }}
    {{- else if not (has $name $known) }}
      {{- fail (printf "no service reads the setting %s: check its spelling, or give it to one with services.NAME.env" $name) }}
    {{- end }}
  {{- end }}
  {{- if and .scales (gt (int .autoscaling.minReplicas) (int .autoscaling.maxReplicas)) }}
    {{- fail (printf "%s: autoscaling.minReplicas is more than maxReplicas" .name) }}
  {{- end }}
  {{- if and (eq .service "workspace") (gt (int .replicas) 1) }}
    {{- fail "services.workspace.replicas must be 1: a running command belongs to one process" }}
  {{- end }}
{{- end }}
