<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- The compatibility kit provokes errors on purpose. Set -Dlog.level=INFO to watch. -->
  <root level="${log.level:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
