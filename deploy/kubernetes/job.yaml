# Answers every file in /data/concepts, on a volume that you provide as the claim "separability-oracle-data".
# A pod that is evicted or killed is replaced, and the new one carries on where the output ends.
apiVersion: batch/v1
kind: Job
metadata:
  name: separability-oracle-batch
  labels:
    app.kubernetes.io/name: separability-oracle
spec:
  suspend: true # so that applying the whole folder starts no work; docs/batch.md says how to start it
  backoffLimit: 6
  podReplacementPolicy: Failed # never two writers at once
  podFailurePolicy:
    rules:
      - action: FailJob # bad input, or something undecided: running it again would change nothing
        onExitCodes:
          containerName: solve
          operator: In
          values: [2, 3]
      - action: Ignore # an eviction is not the job's fault
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: separability-oracle
        app.kubernetes.io/component: batch
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1 # it is safe to kill at any moment
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: solve
          image: separability-oracle:2.0.0
          args: # to use a cluster, add --scheduler=tcp://HOST:8786
            - solve
            - /data/concepts
            - --output=/data/answers.jsonl
            - --resume
            - --detail=proof
            - --jobs=4
            - --memory-limit=1500M # for each of the jobs; a concept that passes it is undecided
          resources:
            requests:
              cpu: "4"
              memory: 8Gi
            limits:
              memory: 8Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: separability-oracle-data
        - name: tmp
          emptyDir:
            sizeLimit: 1Gi
