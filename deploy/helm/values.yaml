# docs/operations.md is the guide. Each of engine, worker, proxy, redis and load also takes
# nodeSelector, affinity, tolerations, priorityClassName and podAnnotations.

# Built from deploy/Dockerfile. No public registry has it.
image: rollwright:local
imagePullPolicy: IfNotPresent
imagePullSecrets: []
clusterDomain: cluster.local

# The names of Secrets that you have made in the release's namespace.
secrets:
  # `api-keys`, as for --api-keys-file. With none, anyone who can reach the Service may call.
  apiKeys: ""
  # `token-keys`, as for --token-key-file. With none, the chart makes a key and keeps it, even past
  # an uninstall.
  tokenKeys: ""
  # `url` of a Redis of your own, in place of the chart's. Its other files are in /secrets/redis/.
  redisUrl: ""
  # `password` for the chart's Redis. With none, the chart makes one and keeps it over upgrades.
  redisPassword: ""

# Variables for engines and workers, such as ROLLWRIGHT_LOG_LEVEL or OTEL_EXPORTER_OTLP_ENDPOINT.
# A value that is a map is a `valueFrom`.
env: {}

engine:
  replicas: 2
  # The proxy finds engines through DNS, so a rollout waits as long as CoreDNS caches an answer.
  minReadySeconds: 30
  drainSeconds: 8
  env: {}
  resources:
    requests: {cpu: 500m, memory: 384Mi}
    limits: {memory: 1Gi}

worker:
  # Null leaves the count to an autoscaler of your own. An update runs twice as many for a while.
  replicas: 2
  # Jobs at once in each pod. Request a core for each.
  concurrency: 1
  env: {}
  resources:
    requests: {cpu: 1, memory: 512Mi}
    limits: {memory: 2Gi}
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 10
    # How much of the workers' time the demand should fill.
    targetPercent: 70
    # The name under which a metrics adapter serves the demand.
    metric: rollwright_ai_demand

proxy:
  # Its stop signal must be SIGUSR1, as the official image's is.
  image: haproxy:3.0
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}

redis:
  image: redis:7.4-alpine
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}

service:
  type: ClusterIP
  annotations: {}

# Each host that is named gets an Ingress. gRPC has its own, as controllers need it annotated.
ingress:
  className: ""
  http: {host: "", tlsSecret: "", annotations: {}}
  grpc: {host: "", tlsSecret: "", annotations: {}}

metrics:
  # Puts the prometheus.io/ annotations on the engines.
  annotations: false
  # For the Prometheus Operator: a PodMonitor, and the labels by which your Prometheus selects it.
  podMonitor: false
  labels: {}
  # The text of a PrometheusRule: --set-file metrics.rules=deploy/prometheus/alerts.yml
  rules: ""

# The Job that `helm test` runs, with these flags of `rollwright load`.
load:
  args: [--rate=100, --duration=30]
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
