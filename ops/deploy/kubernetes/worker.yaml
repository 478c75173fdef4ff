apiVersion: apps/v1
kind: Deployment
metadata:
  name: convoy-worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: convoy-worker}
  template:
    metadata:
      labels: {app: convoy-worker}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: convoy
          args:
            - worker
            - --cluster=$(KAFKA)
            - --zookeeper=$(ZOOKEEPER)
            - --kafka-config=/etc/convoy/kafka.properties
            - --zookeeper-config=/etc/convoy/zookeeper.properties
            - --http=0.0.0.0:8080
            - --slots=4
            - --memory=2048
          envFrom:
            - configMapRef: {name: convoy}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /health, port: http}
            failureThreshold: 12
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 15
          readinessProbe:
            httpGet: {path: /ready, port: http}
            timeoutSeconds: 15
          resources:
            requests: {cpu: "4", memory: 13Gi}
            limits: {memory: 13Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/convoy, readOnly: true}
      volumes:
        - name: settings
          secret: {secretName: convoy-worker}
