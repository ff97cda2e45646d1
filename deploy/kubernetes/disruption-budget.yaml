apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: separability-oracle
  labels:
    app.kubernetes.io/name: separability-oracle
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: separability-oracle
      app.kubernetes.io/component: server
