apiVersion: v2
name: moot
description: An event-sourced runtime for teams of AI agents.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
dependencies:
  - name: nats
    version: 2.14.2
    repository: https://nats-io.github.io/k8s/helm/charts/
    condition: nats.enabled
