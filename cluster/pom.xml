<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>convoy</groupId>
    <artifactId>convoy</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>convoy-cluster</artifactId>
  <description>Kafka, ZooKeeper and child processes</description>

  <dependencies>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <!-- Only services talk to ZooKeeper. They name this themselves, so that a client need not exclude it. -->
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
      <version>${curator.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
  </dependencies>
</project>
