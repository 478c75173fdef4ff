apiVersion: apps/v1
kind: Deployment
metadata:
  name: convoy-coordinator
spec:
  replicas: 2
  selector:
    matchLabels: {app: convoy-coordinator}
  template:
    metadata:
      labels: {app: convoy-coordinator}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: convoy
          args:
            - coordinator
            - --cluster=$(KAFKA)
            - --zookeeper=$(ZOOKEEPER)
            - --kafka-config=/etc/convoy/kafka.properties
            - --zookeeper-config=/etc/convoy/zookeeper.properties
            - --http=0.0.0.0:8080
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
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/convoy, readOnly: true}
      volumes:
        - name: settings
          secret: {secretName: convoy-coordinator}
