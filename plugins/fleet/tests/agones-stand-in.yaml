# The fields of Agones' Fleet that the manifest uses, as its documentation gives them. It is not Agones' own definition.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleets.agones.dev
spec:
  group: agones.dev
  scope: Namespaced
  names: {kind: Fleet, plural: fleets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [template]
              properties:
                replicas: {type: integer, minimum: 0}
                template:
                  type: object
                  required: [spec]
                  properties:
                    spec:
                      type: object
                      required: [template]
                      properties:
                        ports:
                          type: array
                          items:
                            type: object
                            properties:
                              name: {type: string}
                              portPolicy: {type: string, enum: [Dynamic, Static, Passthrough, None]}
                              protocol: {type: string, enum: [UDP, TCP, TCPUDP]}
                              containerPort: {type: integer, minimum: 1, maximum: 65535}
                        health:
                          type: object
                          properties:
                            initialDelaySeconds: {type: integer, minimum: 0}
                            periodSeconds: {type: integer, minimum: 0}
                            failureThreshold: {type: integer, minimum: 1}
                        template: {type: object, x-kubernetes-preserve-unknown-fields: true}
