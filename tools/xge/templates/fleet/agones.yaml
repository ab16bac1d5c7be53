# Three of @NAME@ on Agones, each on a port that Agones chooses:
#
#   kubectl create secret generic @NAME@ --from-file=secret=secret.txt
#   kubectl apply -f agones.yaml
#   kubectl get gameservers
#
# Allocate a server before you send players to it, or Agones may take it away when the fleet shrinks.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: @NAME@
spec:
  replicas: 3
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, protocol: UDP, containerPort: @PORT@}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      template:
        metadata:
          annotations: {prometheus.io/scrape: "true", prometheus.io/port: "@STATUS_PORT@"}
        spec:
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
