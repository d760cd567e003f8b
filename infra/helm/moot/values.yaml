global:
  # A Secret that you create. infra/deploy/new-secrets.sh writes the NATS passwords and MOOT_OPERATOR_TOKEN to a file;
  # add MOOT_DATABASE_URL and your providers' keys, and run `kubectl create secret generic moot --from-env-file=FILE`.
  # kubectl keeps quotes as part of a value, so write none. Each pod is given only the keys that it needs. After a
  # change, restart the pods.
  secretName: moot

image:
  # Required. With registry.example.com/moot, the gateway's image is registry.example.com/moot-gateway.
  # Build each from its target in infra/deploy/Dockerfile.
  prefix: ""
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The streams that the log is spread over. You can raise it on a running stack, and never lower it.
partitions: 1

# Any setting of the lists in infra/deploy/settings that is no secret, such as MOOT_FIRM_NAME. It goes to the services
# that read it. One that is not here is taken from the Secret, if it is there.
settings: {}

# A volume with your own teams, such as {persistentVolumeClaim: {claimName: teams}}. It is mounted at /teams.
teams: {}

# What every service has, unless its own entry in `services` says otherwise.
defaults:
  enabled: true
  replicas: 2
  # In place of image.tag.
  tag: ""
  resources:
    requests: { cpu: 100m, memory: 256Mi }
  # How many of its pods a node's maintenance may take at once.
  maxUnavailable: 1
  # Further variables, as Kubernetes writes them: for what is in no list, such as the key of a provider that you added.
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  serviceAccountName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 10001
    fsGroup: 10001
    seccompProfile: { type: RuntimeDefault }
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: { drop: [ALL] }

services:
  gateway: {}
  coordinator: &worker
    resources:
      requests: { cpu: 500m, memory: 512Mi }
    # The orders that one pod takes at once. Only further ones wait, so set it to what a pod can carry.
    slots: 200
    # It needs the external metrics moot_orders_waiting and moot_orders. Have Prometheus scrape /metrics of the gateway's
    # Service with an auditor's token, keeping the label `service` (honor_labels). Every gateway reports the whole
    # stack, so give prometheus-adapter this query, which counts each order once:
    #   sum(max by (service, release, team) (<<.Series>>{<<.LabelMatchers>>}))
    autoscaling:
      enabled: false
      minReplicas: 2
      maxReplicas: 10
      waitingPerPod: 10
  specialists: *worker
  followup: {}
  context:
    resources:
      requests: { cpu: 100m, memory: 512Mi }
  memory: {}
  audit: {}
  # Files and commands for a crew. Give it its folders with `volumes`, and their settings with `env`. Its sandbox needs
  # user namespaces, which the default seccomp profile forbids.
  workspace:
    enabled: false
    replicas: 1
  # An idle pod with the operator's rights: kubectl exec deploy/moot-cli -- moot status
  cli:
    replicas: 1
    resources:
      requests: { cpu: 10m, memory: 64Mi }

# Further releases, which run beside `stable` and get work when a route says so. Each has only the services that it lists.
#   v2:
#     tag: 0.3.0
#     teams: {persistentVolumeClaim: {claimName: teams-v2}}
#     settings: {MOOT_MODEL_SONNET: "openai:another"}
#     services: {coordinator: {replicas: 1}, specialists: {}}
releases: {}

service:
  type: ClusterIP
  port: 80
  annotations: {}

# It needs settings.MOOT_TRUSTED_PROXIES, and a controller that passes WebSockets and does not buffer streams. Raise the
# controller's limit on a request's size: an attachment may have 10 MB, and a document for the knowledge 100 MB.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}

# With nats.enabled false. It needs the users of infra/deploy/nats-accounts.conf, and `sync_interval: always`.
externalNats:
  url: ""
  replicas: 3

# The values of NATS's own chart. It fills in each $tplYaml.
nats:
  enabled: true
  natsBox:
    enabled: false
  config:
    cluster:
      enabled: true
      replicas: 3
      # The password comes from the environment, so that it is in no ConfigMap.
      merge:
        authorization:
          user: cluster
          password: << $NATS_PASSWORD_CLUSTER >>
        routes:
          $tplYaml: |
            {{- range until (int .Values.config.cluster.replicas) }}
            - << $NATS_ROUTE_{{ . }} >>
            {{- end }}
    jetstream:
      enabled: true
      fileStore:
        pvc:
          size: 20Gi
      merge:
        # With the default, a power cut can lose writes that were acknowledged.
        sync_interval: always
        # Less than the disk: after one failed write, a server must be restarted.
        max_file_store:
          $tplYaml: |
            {{- with .Values.config.jetstream.fileStore }}
            << {{ .maxSize | default (printf "%dMi" (mul (trimSuffix "Gi" .pvc.size) 920)) }} >>
            {{- end }}
    merge:
      accounts$include: ../nats-accounts/nats-accounts.conf
  container:
    image:
      tag: 2.15-alpine
    patch:
      - op: add
        path: /volumeMounts/-
        value: { name: accounts, mountPath: /etc/nats-accounts }
      - $tplYamlSpread: '{{ include "moot.natsEnvironment" . }}'
  podTemplate:
    topologySpreadConstraints:
      kubernetes.io/hostname: { maxSkew: 1, whenUnsatisfiable: DoNotSchedule }
    patch:
      - op: add
        path: /spec/volumes/-
        value:
          name: accounts
          configMap:
            name:
              $tplYaml: "{{ .Release.Name }}-nats-accounts"
