apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: separability-oracle
  labels:
    app.kubernetes.io/name: separability-oracle
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: separability-oracle
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
