<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.floegate</groupId>
    <artifactId>floegate</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <!-- A module of its own, so that the product's libraries stay off the compatibility kit's class path. -->
  <artifactId>in-process</artifactId>
  <description>Benchmarks and fuzz targets that use the product's own classes</description>

  <dependencies>
    <dependency>
      <groupId>io.floegate</groupId>
      <artifactId>gateway</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.floegate</groupId>
      <artifactId>load-tests</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Here, so that its agent never shares a JVM with the product's other tests. -->
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- A build runs only the fuzz targets' seeds, which need no instrumentation. -->
            <jazzer.hooks>false</jazzer.hooks>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <environmentVariables>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
          </environmentVariables>
          <systemPropertyVariables>
            <floegate.home>${project.basedir}/../..</floegate.home>
            <jqwik.database/>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
