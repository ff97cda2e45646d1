apiVersion: apps/v1
kind: Deployment
metadata:
  name: separability-oracle
  labels:
    app.kubernetes.io/name: separability-oracle
spec: # no replicas: the autoscaler sets them
  selector:
    matchLabels:
      app.kubernetes.io/name: separability-oracle
      app.kubernetes.io/component: server
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: separability-oracle
        app.kubernetes.io/component: server
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named "oracle" would otherwise set ORACLE_PORT
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: separability-oracle:2.0.0
          args: [serve]
          env:
            - name: ORACLE_WORKERS
              value: "2"
            - name: ORACLE_MEMORY_LIMIT # MB for each worker and a guest; the rest is for the gRPC process
              value: "2048"
            - name: ORACLE_GRACE # long enough for an item with the default time limit
              value: "70"
            - name: ORACLE_HEALTH_PORT # probes cannot use TLS
              value: "50052"
            - name: ORACLE_METRICS_PORT
              value: "9090"
            - name: ORACLE_TOKEN_FILE # a file, so that a change to the Secret needs no restart
              value: /etc/oracle/token
          ports:
            - name: grpc
              containerPort: 50051
            - name: health
              containerPort: 50052
            - name: metrics
              containerPort: 9090
          startupProbe:
            grpc:
              port: 50052
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            grpc:
              port: 50052
              service: oracle.v1.OracleService
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc:
              port: 50052
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests:
              cpu: "2"
              memory: 8Gi
            limits: # none on CPU: throttling would delay health checks and small calls
              memory: 8Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: credentials
              mountPath: /etc/oracle
              readOnly: true
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 1Gi
        - name: credentials
          secret:
            secretName: separability-oracle
