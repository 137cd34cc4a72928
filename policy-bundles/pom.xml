<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.floegate</groupId>
    <artifactId>floegate</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>policy-bundles</artifactId>
  <description>The Rego rules, their compiled bundle, and the engine that evaluates a bundle</description>

  <dependencies>
    <dependency>
      <groupId>com.styra.opa</groupId>
      <artifactId>opa-java-wasm</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
  </dependencies>
</project>
