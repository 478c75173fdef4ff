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
      <!-- A client neither compiles, nor simulates, nor talks to ZooKeeper. -->
      <exclusions>
        <exclusion>
          <groupId>org.bytedeco</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.ow2.asm</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.curator</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
