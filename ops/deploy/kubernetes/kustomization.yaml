# Coordinators and workers for a Kafka and a ZooKeeper that already run. Set the image and the addresses below, and
# create the secrets convoy-coordinator and convoy-worker, each with kafka.properties, zookeeper.properties and the
# files that those name under /etc/convoy. Then: kubectl apply -k ops/deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - coordinator.yaml
  - worker.yaml
images:
  - name: convoy
    newName: registry.example.com/convoy
    newTag: 0.1.0
configMapGenerator:
  - name: convoy
    literals:
      - KAFKA=kafka:9092
      - ZOOKEEPER=zookeeper:2181
