# Headless: the name resolves to every ready pod, and clients spread their calls over them.
# Behind a cluster IP, each client's one connection would reach only one.
apiVersion: v1
kind: Service
metadata:
  name: separability-oracle
  labels:
    app.kubernetes.io/name: separability-oracle
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: separability-oracle
    app.kubernetes.io/component: server
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: grpc
    - name: metrics
      port: 9090
      targetPort: metrics
