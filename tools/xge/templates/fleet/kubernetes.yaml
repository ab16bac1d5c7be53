# Three of @NAME@ on Kubernetes:
#
#   kubectl create secret generic @NAME@ --from-file=secret=secret.txt
#   kubectl apply -f kubernetes.yaml
#
# Each has a node to itself, and players connect to that node's address. Behind a Service, they would be spread over
# different games, and cut off as soon as a pod began to drain.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: @NAME@
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1} # a new pod needs the port of the old one
  selector:
    matchLabels: {app: @NAME@}
  template:
    metadata:
      labels: {app: @NAME@}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "@STATUS_PORT@"}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 35 # longer than --drain-seconds
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: localhost/@NAME@:latest # push image.tar to your registry, and name it here
          imagePullPolicy: IfNotPresent
          args: [--status-listen, 0.0.0.0, --drain-seconds, "25", --secret-file, /join/secret]
          ports:
            - {name: game, protocol: UDP, containerPort: @PORT@, hostPort: @PORT@}
            - {name: status, containerPort: @STATUS_PORT@}
          livenessProbe:
            httpGet: {path: /healthz, port: status}
            initialDelaySeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: status}
            periodSeconds: 2
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: join, mountPath: /join, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: join, secret: {secretName: @NAME@}}
