{{- range include "moot.workloads" . | fromJsonArray }}
{{- $selector := include "moot.selector" (list $ .service .release) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "moot.metadata" (list $ .) | nindent 2 }}
spec:
  {{- if not .scales }}
  replicas: {{ .replicas }}
  {{- end }}
  strategy:
    {{- if eq .service "workspace" }}
    type: Recreate
    {{- else }}
    # The new pod is ready before the old one stops, so no turn waits or goes without a service.
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- end }}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (fromYaml $selector) .podLabels | toYaml | nindent 8 }}
      annotations: {{ toJson .podAnnotations }}
    spec:
      # Or a Service called `moot` would set MOOT_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pod's first process then collects the processes that tools leave behind.
      shareProcessNamespace: true
      terminationGracePeriodSeconds: {{ .settings.MOOT_STOP_GRACE | default 5 | float64 | mulf 2 | ceil | add 20 }}
      securityContext: {{ toJson .podSecurityContext }}
      {{- range $key, $value := pick . "serviceAccountName" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- $selector | nindent 14 }}
      containers:
        - name: {{ .service }}
          image: {{ printf "%s-%s:%s" $.Values.image.prefix .service (.tag | default $.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          {{- if eq .service "cli" }}
          command: [sleep, infinity]
          {{- else }}
          command: [serve, {{ .service }}, --probe-port, "8001"]
          ports:
            - { name: probes, containerPort: 8001 }
            {{- if eq .service "gateway" }}
            - { name: http, containerPort: 8000 }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: probes }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          # A minute, since loading teams and documents can keep a new process busy. Others take a stuck one's work in 4 s.
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          {{- end }}
          {{- if eq .service "gateway" }}
          # Requests still arrive for a moment after the pod has left its Service.
          lifecycle:
            preStop: { exec: { command: [sleep, "5"] } }
          {{- end }}
          env:
            {{- include "moot.environment" (list $ .) | trim | nindent 12 }}
          resources: {{ toJson .resources }}
          securityContext: {{ toJson .securityContext }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- if .teams }}
            - { name: teams, mountPath: /teams, readOnly: true }
            {{- end }}
            {{- range .volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- /* One of the user's own with the same name wins: the workspace can so keep its journal in /data. */}}
        {{- $volumes := dict "data" (dict "emptyDir" dict) "tmp" (dict "emptyDir" dict) }}
        {{- with .teams }}{{ $_ := set $volumes "teams" . }}{{ end }}
        {{- range .volumes }}{{ $_ := set $volumes .name . }}{{ end }}
        {{- range $name, $volume := $volumes }}
        - {{ set (deepCopy $volume) "name" $name | toJson }}
        {{- end }}
{{- end }}
