# The service on a KubeRay cluster. Bring your own Neo4j, Redis and Qdrant, a second Redis for Ray's head, the image,
# and the Secret `experience-memory`; docs/deployment.md says what it holds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: experience-memory
data:
  config.yaml: |
    actors:
      shards: 2
      extractors: 2
      writers: 1
    storage:
      neo4j:
        uri: bolt://neo4j:7687
        password_env: NEO4J_PASSWORD
      queue:
        provider: redis
        uri: redis://redis:6379
      vector_store:
        provider: qdrant
        uri: http://qdrant:6333
        api_key_env: QDRANT_API_KEY
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: experience-memory
  annotations:
    # The nodes are started by `em node`, not by the `ray start` that KubeRay would write.
    ray.io/overwrite-container-cmd: "true"
spec:
  rayVersion: "2.61.0"
  # With its state here, a new head carries on, and the other nodes serve meanwhile.
  gcsFaultToleranceOptions:
    redisAddress: ray-redis:6379
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
          - name: ray-head
            image: experience-memory:0.1.0
            command: [em, node, --head, --ray-address, "$(POD_IP):6379", --num-cpus=0]
            env:
              - name: POD_IP
                valueFrom: {fieldRef: {fieldPath: status.podIP}}
            envFrom:
              - secretRef: {name: experience-memory}
            ports:
              - {name: gcs-server, containerPort: 6379}
            # KubeRay's own probes ask Ray's dashboard agent, which is not run.
            readinessProbe:
              tcpSocket: {port: 6379}
              periodSeconds: 2
            livenessProbe:
              tcpSocket: {port: 6379}
              initialDelaySeconds: 60
            resources:
              requests: {cpu: 500m, memory: 2Gi}
              limits: {memory: 2Gi}
            securityContext: &unprivileged
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
  workerGroupSpecs:
    - groupName: gateways
      replicas: 2
      minReplicas: 1
      maxReplicas: 8
      rayStartParams: {}
      template:
        metadata:
          labels: &gateway
            app.kubernetes.io/component: gateway
            app.kubernetes.io/instance: experience-memory
        spec:
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: ScheduleAnyway
              labelSelector: {matchLabels: *gateway}
          containers:
            - name: ray-worker
              image: experience-memory:0.1.0
              command: [em-gateway, "experience-memory-head-svc:6379", --host, 0.0.0.0]
              env:
                # KubeRay's init container needs the token too, and is given `env` but not `envFrom`.
                - name: RAY_AUTH_TOKEN
                  valueFrom: {secretKeyRef: {name: experience-memory, key: RAY_AUTH_TOKEN}}
                # How long a node goes on without the head.
                - name: RAY_gcs_rpc_server_reconnect_timeout_s
                  value: "600"
                - name: EM_CONFIG
                  value: /etc/em/config.yaml
              envFrom:
                - secretRef: {name: experience-memory}
              ports:
                - {name: http, containerPort: 8420}
              volumeMounts:
                - {name: config, mountPath: /etc/em, readOnly: true}
              # /healthz is no probe: it fails on every gateway while the queue or a shard is away, when the other
              # requests should still be routed.
              startupProbe:
                tcpSocket: {port: 8420}
                periodSeconds: 5
                failureThreshold: 60
              readinessProbe:
                tcpSocket: {port: 8420}
                periodSeconds: 2
              # The script ends when the node or the service fails, so a container that runs is one that works.
              livenessProbe:
                exec: {command: ["true"]}
              resources:
                requests: {cpu: "2", memory: 4Gi}
                limits: {memory: 4Gi}
              securityContext: *unprivileged
          volumes:
            - name: config
              configMap: {name: experience-memory}
---
apiVersion: v1
kind: Service
metadata:
  name: experience-memory
spec:
  selector:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: experience-memory
  ports:
    - {name: http, port: 8420, targetPort: 8420}
