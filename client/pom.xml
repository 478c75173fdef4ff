<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>convoy</groupId>
    <artifactId>convoy</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>convoy-client</artifactId>
  <description>Submits jobs to a Convoy cluster and fetches their results</description>

  <dependencies>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
