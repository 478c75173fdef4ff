<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>convoy</groupId>
    <artifactId>convoy</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>convoy-hardware</artifactId>
  <description>Instruction encoding, memory images, Verilog and costs</description>

  <dependencies>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>convoy</groupId>
      <artifactId>convoy-common</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.freemarker</groupId>
      <artifactId>freemarker</artifactId>
      <version>2.3.34</version>
    </dependency>
  </dependencies>
</project>
