<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>convoy</groupId>
    <artifactId>convoy</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>convoy-worker</artifactId>
  <description>The service that takes tasks</description>

  <dependencies>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-backend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The version that the embedded Kafka broker uses too. -->
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <version>3.2.0</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
      <version>${curator.version}</version>
    </dependency>
  </dependencies>
</project>
